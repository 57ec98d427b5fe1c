package guard

import (
	"testing"

	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/share"
	"github.com/git-dibs/git-dibs/lease/internal/state/statetest"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

func guardOf(t *testing.T, r *gittest.Repo, agent string) *Guard {
	t.Helper()
	s := statetest.Open(t, r, agent)
	return &Guard{
		State: s, Trackers: &checkout.Trackers{State: s}, Share: share.Open(s, share.Address{}, share.Options{}),
		Work:   &work.Finder{Repo: s.Repo, Now: s.Now, Exempt: func(path string) bool { return path == "go.sum" }},
		Blocks: true, AutoClaim: true,
	}
}

func edit(t *testing.T, g *Guard, files ...string) Verdict {
	t.Helper()
	var writes []checkout.Write
	for _, file := range files {
		writes = append(writes, checkout.Write{Path: file})
	}
	edits, err := checkout.GroupByWorktree(t.Context(), g.State, writes)
	statetest.Check(t, err)
	verdict, err := g.Edit(t.Context(), edits)
	statetest.Check(t, err)
	return verdict
}

func TestAnEditClaimsAllOfItsFilesOrNone(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Write(".gitignore", "*.log\n")
	bob := guardOf(t, r, "bob")
	statetest.Claim(t, statetest.Open(t, r, "alice"), "held.go")
	if !edit(t, bob, "a.go", "held.go").Blocked {
		t.Error("an edit of a held file went ahead")
	}
	statetest.Want(t, statetest.Held(t, bob.State), "alice held.go")
	edit(t, bob, "a.go", "b.go", "go.sum", "out.log")
	statetest.Want(t, statetest.Held(t, bob.State), "alice held.go", "bob a.go", "bob b.go")
}

func TestAnIgnoredFileIsHeldOnlyThroughAnIgnoredPattern(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Write(".gitignore", "*.log\ndist/\n")
	alice, bob := statetest.Open(t, r, "alice"), guardOf(t, r, "bob")
	for _, glob := range []string{"src/**", "dist/**", "named.log"} {
		statetest.Claim(t, alice, glob)
	}
	for file, want := range map[string]bool{"src/out.log": false, "src/a.go": true, "dist/a.js": true, "named.log": true} {
		if got := edit(t, bob, file).Blocked; got != want {
			t.Errorf("%s: blocked is %v", file, got)
		}
	}
}

func TestAGuardThatOnlyWarnsDoesSoOnce(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	bob := guardOf(t, r, "bob")
	bob.Blocks = false
	statetest.Claim(t, statetest.Open(t, r, "alice"), "a.go")
	for _, want := range []int{1, 0} {
		if v := edit(t, bob, "a.go"); v.Blocked || len(v.Conflicts) != want {
			t.Errorf("got %+v, want %d warnings", v, want)
		}
	}
	statetest.Want(t, statetest.Held(t, bob.State), "alice a.go")
}
