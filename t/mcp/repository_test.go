package mcp

import (
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func fileURL(dir string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/")}).String()
}

// rooted returns a client that has roots, and a way to swap the last for another.
//
//nolint:staticcheck // clients still send roots
func rooted(dirs ...string) (*sdk.Client, func(dir string)) {
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	for _, dir := range dirs {
		client.AddRoots(&sdk.Root{URI: fileURL(dir)})
	}
	return client, func(dir string) {
		client.RemoveRoots(fileURL(dirs[len(dirs)-1]))
		client.AddRoots(&sdk.Root{URI: fileURL(dir)})
	}
}

func TestOutsideARepository(t *testing.T) {
	t.Parallel()
	nowhere := rig.New(t).At(t.TempDir())
	a := serve(t, nowhere.Dibs("mcp"))
	a.want("dibs_status", nil, "error: ", "not a git repository", "--repo")
	nowhere.Git("init")
	a.want("dibs_claim", claiming("a.go"), "GRANTED")
}

func TestRootsChooseTheWorktree(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	spaced := filepath.Join(t.TempDir(), "my wörk")
	r.Git("worktree", "add", "-b", "spaced", spaced)
	client, move := rooted(t.TempDir(), spaced)
	a := connect(t, client, &sdk.CommandTransport{Command: r.At(t.TempDir()).Dibs("mcp")})
	if got := a.want("dibs_claim", claiming("a.go"), "GRANTED").Lease; got.Branch != "spaced" {
		t.Errorf("claimed in %s", got.Worktree)
	}
	move(r.Dir)
	await(t, "the new root", func() bool { return a.call("dibs_claim", claiming(rand.Text())).Lease.Worktree == r.Dir })
}

func TestRepoFlagBeatsRoots(t *testing.T) {
	t.Parallel()
	r, elsewhere := rig.New(t), rig.New(t)
	if err := os.Mkdir(filepath.Join(r.Dir, "src"), 0o777); err != nil {
		t.Fatal(err)
	}
	client, _ := rooted(elsewhere.Dir)
	a := connect(t, client, &sdk.CommandTransport{Command: elsewhere.Dibs("mcp", "--repo", filepath.Join(r.Dir, "src"))})
	a.want("dibs_claim", claiming("a.go"), "GRANTED", "src/a.go")
	if len(leases(r)) != 1 || len(leases(elsewhere)) != 0 {
		t.Error("the claim went to the wrong repository")
	}
}

func TestBadFlags(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Must(1, "mcp", "--tools", "others")
	r.Must(1, "mcp", "--http", "0", "--agent", "bob")
	r.Must(1, "mcp", "--http", "99999")
	r.Must(1, "mcp", "--allow-host", "dibs")
}
