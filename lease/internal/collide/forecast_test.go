package collide_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/collide"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

const file = "src/a.txt"

// A fleet is a repository with main checked out and a worktree each for alice and bob.
type fleet struct {
	*testing.T
	main, alice, bob *gittest.Repo
}

// edited returns the file's content with some of its lines, counted from 1, replaced.
func edited(with map[int]string) string {
	var text strings.Builder
	for i := range 20 {
		line, replaced := with[i+1]
		if !replaced {
			line = fmt.Sprint("line ", i+1)
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

func commit(r *gittest.Repo, with map[int]string) {
	r.Write(file, edited(with))
	r.Commit("edit")
}

// clashes checks the forecast that bob gets.
func (f fleet) clashes(all bool, want ...string) {
	f.Helper()
	repo, err := gitrepo.Find(f.bob.Dir, f.bob.Env)
	if err != nil {
		f.Fatal(err)
	}
	finder := &work.Finder{Repo: repo, Now: time.Now}
	pieces, err := finder.Active(f.Context(), all)
	if err != nil {
		f.Fatal(err)
	}
	conflicts, _, err := collide.Forecast{Finder: finder, AllPairs: all, Name: func(p work.Piece) string { return p.Branch }}.Of(f.Context(), pieces)
	var got []string
	for _, c := range conflicts {
		got = append(got, fmt.Sprintf("%s %s %s %s", c.Path, c.Kind, c.Between[0], c.Between[1]))
	}
	if err != nil || !slices.Equal(got, want) {
		f.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func TestForecast(t *testing.T) {
	t.Parallel()
	for name, run := range map[string]func(fleet){
		"only the same lines conflict": func(f fleet) {
			commit(f.alice, map[int]string{3: "x"})
			f.bob.Write(file, edited(map[int]string{9: "y"}))
			f.clashes(false)
			f.bob.Write(file, edited(map[int]string{3: "y", 9: "y"}))
			f.clashes(false, file+" content bob alice")
		},
		"trunk, and other pairs with all": func(f fleet) {
			commit(f.main, map[int]string{3: "x"})
			f.alice.Git("rm", file)
			f.alice.Write("new/x", "hers\n")
			f.bob.Write("new/x", "ours\n")
			f.clashes(false, "new/x add/add bob alice")
			f.clashes(true, "new/x add/add bob alice", file+" modify/delete alice main")
		},
		"a file against a folder": func(f fleet) {
			f.alice.Write("new", "x\n")
			f.bob.Write("new/x", "x\n")
			f.clashes(false, "new file/directory bob alice")
		},
		"a new file in a moved folder": func(f fleet) {
			f.alice.Git("mv", "src", "lib")
			f.bob.Write("src/new", "x\n")
			f.clashes(false, "lib/new file location bob alice")
		},
		"a merge that is resolved but not committed": func(f fleet) {
			commit(f.alice, map[int]string{3: "x"})
			commit(f.bob, map[int]string{3: "y"})
			f.bob.Git("merge", "--no-commit", "-Xours", "alice")
			f.bob.Write(file, edited(map[int]string{3: "x and y"}))
			f.clashes(false)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			main := gittest.New(t)
			commit(main, nil)
			run(fleet{t, main, main.Worktree("alice"), main.Worktree("bob")})
		})
	}
}
