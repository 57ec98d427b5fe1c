package mcp

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// The Go client shares its code with the server, so it would share a misreading
// of the protocol too.
func TestTypeScriptClient(t *testing.T) {
	cache := os.Getenv("DIBS_TEST_MCP_SDK")
	if cache == "" {
		t.Skip("run .ci/mcp, which installs the client from npm")
	}
	for _, pkg := range []string{"sdk", "client"} {
		for _, tools := range []string{"dibs", "agnt-lock"} {
			for _, transport := range []string{"stdio", "http"} {
				t.Run(pkg+"/"+tools+"/"+transport, func(t *testing.T) {
					r := rig.New(t)
					server := r.Bin
					if transport == "http" {
						server = listen(t, r, "--tools", tools).url
					}
					ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
					defer cancel()
					script := filepath.Join(rig.Root(), "t", "mcp", "testdata", "client.cjs")
					node := exec.CommandContext(ctx, "node", script, "@modelcontextprotocol/"+pkg, tools, server)
					node.Dir, node.Env, node.WaitDelay = r.Dir, r.Env, time.Second
					node.Env = append(node.Env, "DIBS_MCP_TOKEN="+token, "NODE_PATH="+filepath.Join(cache, "node_modules"))
					if result := rig.Run(node); result.Code != 0 || !strings.HasPrefix(result.Stdout, "called") {
						t.Fatal(result)
					}
				})
			}
		}
	}
}
