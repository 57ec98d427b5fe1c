//go:build unix

package mcp

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// withBranch makes a repository that fails with a file called bad, and a worktree with a commit.
func withBranch(t *testing.T) (trunk, ann *rig.Repo) {
	t.Parallel()
	trunk = rig.New(t)
	trunk.Git("config", "dibs.verify", `if [ -e bad ]; then echo "it is broken"; exit 1; fi`)
	ann = trunk.Worktree("ann")
	ann.Write("a.go", "package a\n")
	ann.Commit("work")
	return trunk, ann
}

func landed(trunk *rig.Repo) bool { return trunk.Git("ls-tree", "main") != "" }

func TestVerifyAndLand(t *testing.T) {
	trunk, ann := withBranch(t)
	a := serve(t, ann.Dibs("mcp"))
	a.want("dibs_verify", nil, "PASSED")
	ann.Write("bad", "")
	a.want("dibs_verify", nil, "FAILED", "ann", "it is broken")
	if landed(trunk) {
		t.Fatal("verify has moved trunk")
	}
	a.want("dibs_land", nil, "LANDED on main: ann", "bad") // which is not committed
	good := ann.Git("rev-parse", "HEAD")
	ann.Commit("break it")
	a.want("dibs_land", object{"branches": []string{"ann"}}, "REFUSED", "it is broken")
	if got := trunk.Git("rev-parse", "main"); got != good {
		t.Errorf("trunk is at %s, want %s", got, good)
	}
	trunk.Git("config", "--unset", "dibs.verify")
	serve(t, ann.Dibs("mcp")).want("dibs_land", nil, "error: ", "git config dibs.verify")
}

func TestRunsReportProgressAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"dibs_verify", "dibs_land"} {
		t.Run(tool, func(t *testing.T) {
			trunk, ann := withBranch(t)
			// The first run and its child keep a fifo open for as long as they live.
			fifo := filepath.Join(t.TempDir(), "alive")
			rig.Check(t, syscall.Mkfifo(fifo, 0o666))
			trunk.Git("config", "dibs.verify", fmt.Sprintf(`if [ -p '%s' ]; then exec 4>'%[1]s'; sleep 600 & wait; fi`, fifo))
			w := dial(t, ann.Dibs("mcp")).greet()
			w.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":%q,"_meta":{"progressToken":"p"},"arguments":{}}}`, tool))
			for got := ""; !strings.Contains(got, "verifying main + ann"); {
				if got = w.read(); !strings.Contains(got, "notifications/progress") {
					t.Fatalf("want progress, got %s", got)
				}
			}
			alive, err := os.Open(fifo)
			rig.Check(t, err)
			defer alive.Close()

			w.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`)
			dead := make(chan error, 1)
			go func() { _, err := io.ReadAll(alive); dead <- err }()
			await(t, "the command's processes to die", func() bool { return len(dead) > 0 })
			rig.Check(t, <-dead)
			rig.Check(t, os.Remove(fifo))

			// The server lives on, and has let go of the scratch checkout.
			got := w.ask(request(8, "dibs_verify", object{}))
			if strings.Contains(got, `"id":7`) {
				got = w.next()
			}
			if !strings.Contains(got, "PASSED") || landed(trunk) {
				t.Errorf("trunk has moved: %v; the next call got %s", landed(trunk), got)
			}
			ann.Must(0, "land")
		})
	}
}

func TestToolsRunNoFetchedBranch(t *testing.T) {
	trunk, ann := withBranch(t)
	ran := filepath.Join(t.TempDir(), "ran")
	clone := trunk.At("../clone")
	trunk.Git("clone", "--quiet", "--config", "dibs.verify=echo >'"+ran+"'", ".", clone.Dir)
	a := serve(t, clone.Dibs("mcp"))
	for _, tool := range []string{"dibs_verify", "dibs_land"} {
		for _, name := range []string{"origin/ann", "remotes/origin/ann", "refs/remotes/origin/ann", "origin/ann^0", ann.Git("rev-parse", "HEAD")} {
			if got := a.call(tool, object{"branches": []string{name}}); !got.failed {
				t.Errorf("%s(%s): %s", tool, name, got.text)
			}
		}
		a.want(tool, object{"branches": []string{"origin/ann"}}, "error: ", "fetched branch")
	}
	if _, err := os.Stat(ran); err == nil || landed(clone) {
		t.Fatal("the branch was run, or has landed")
	}
	clone.Must(0, "land", "origin/ann") // a person may
}

func TestHTTPRunsCodeOnlyIfAllowed(t *testing.T) {
	trunk, ann := withBranch(t)
	a := connect(t, newClient(), listen(t, ann).transport())
	tools, err := a.ListTools(t.Context(), nil)
	rig.Check(t, err)
	for _, tool := range tools.Tools {
		if tool.Name == "dibs_verify" || tool.Name == "dibs_land" {
			t.Errorf("%s is listed", tool.Name)
		}
	}
	for _, tool := range []string{"dibs_verify", "dibs_land"} {
		if res, err := a.CallTool(t.Context(), &sdk.CallToolParams{Name: tool}); err == nil && !res.IsError || landed(trunk) {
			t.Fatalf("%s can be called", tool)
		}
	}
	a = connect(t, newClient(), listen(t, ann, "--allow-land").transport())
	a.want("dibs_verify", nil, "PASSED")
	a.want("dibs_land", nil, "LANDED")
	if !landed(trunk) {
		t.Error("trunk has not moved")
	}
}
