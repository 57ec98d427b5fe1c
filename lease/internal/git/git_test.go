package git

import (
	"slices"
	"testing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

func scratchRepo(t *testing.T) (*gittest.Repo, *gitrepo.Repo) {
	t.Helper()
	r := gittest.New(t)
	r.Write("src/a b.go", "one")
	r.Write("src/c.go", "one")
	r.Commit("first")
	repo, err := gitrepo.Find(r.Dir, r.Env)
	if err != nil {
		t.Fatal(err)
	}
	return r, repo
}

func TestStatusTakesPathsLiterallyAndDirtyFilesAsGlobs(t *testing.T) {
	t.Parallel()
	r, repo := scratchRepo(t)
	r.Write("src/a b.go", "staged")
	r.Git("add", ".")
	r.Write("src/c.go", "unstaged")
	r.Write("src/d.go", "untracked")

	files, err := Status(t.Context(), repo, []string{"src/*.go", "src/a b.go"})
	if err != nil || len(files) != 1 || files["src/a b.go"].ID != r.Git("rev-parse", ":src/a b.go") {
		t.Errorf("Status: got %v, %v", files, err)
	}
	dirty, err := DirtyFiles(t.Context(), repo, r.At("src").Dir, []string{"[ac]*.go"}, AllUntracked)
	if want := []Dirty{{Path: "src/a b.go", Staged: true}, {Path: "src/c.go", Unstaged: true}}; err != nil || !slices.Equal(dirty, want) {
		t.Errorf("DirtyFiles: got %v, %v; want %v", dirty, err, want)
	}
}

func TestRenamedTellsApartBranchesThatHadOneName(t *testing.T) {
	t.Parallel()
	r, repo := scratchRepo(t)
	tips := map[string]string{}
	for _, name := range []string{"one", "two"} {
		r.Git("checkout", "-b", "topic", "main")
		r.Commit(name)
		r.Git("branch", "-m", name)
		tips[name] = r.Git("rev-parse", "HEAD")
	}
	for want, tip := range tips {
		if got := Renamed(t.Context(), repo, "topic", tip); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := Renamed(t.Context(), repo, "top", tips["one"]); got != "" {
		t.Errorf("a branch that never existed became %q", got)
	}
}

func TestStashes(t *testing.T) {
	t.Parallel()
	r, repo := scratchRepo(t)
	r.Write("src/c.go", "changed")
	r.Git("stash")
	r.Git("checkout", "-b", "topic")
	r.Write("new.go", "untracked")
	r.Git("stash", "--include-untracked", "-m", "On main: a misleading message")
	head := r.Git("rev-parse", "HEAD")
	want := []Stash{
		{"topic", r.Git("rev-parse", "stash@{0}"), head, r.Git("rev-parse", "stash@{0}^3")},
		{"main", r.Git("rev-parse", "stash@{1}"), head, ""},
	}
	if got := Stashes(t.Context(), repo); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
