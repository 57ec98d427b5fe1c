package work_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/collide"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

// The file that most tests are about, and another.
const (
	file  = "src/a.txt"
	other = "src/b.txt"
)

// A fleet is a repository with main checked out and a worktree each for alice
// and bob. Bob is the one who asks.
type fleet struct {
	testing.TB
	main, alice, bob *gittest.Repo
	adjust           func(*work.Finder)
}

func newFleet(t testing.TB, initArgs ...string) *fleet {
	main := gittest.New(t, initArgs...)
	main.Write(file, numbered("a", 40))
	main.Write(other, numbered("b", 40))
	main.Write(".gitignore", "*.log\n")
	main.Commit("start")
	return &fleet{TB: t, main: main, alice: main.Worktree("alice"), bob: main.Worktree("bob")}
}

// scenarios runs each with a fleet of its own.
func scenarios(t *testing.T, all map[string]func(f *fleet)) {
	t.Parallel()
	for name, run := range all {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(newFleet(t))
		})
	}
}

func numbered(prefix string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "%s line %d\n", prefix, i+1)
	}
	return b.String()
}

func (f *fleet) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fleet) read(r *gittest.Repo, path string) string {
	data, err := os.ReadFile(filepath.Join(r.Dir, path))
	f.must(err)
	return string(data)
}

// set replaces line n of a file with any number of lines.
func (f *fleet) set(r *gittest.Repo, path string, n int, with ...string) {
	lines := slices.Replace(strings.Split(f.read(r, path), "\n"), n-1, n, with...)
	r.Write(path, strings.Join(lines, "\n"))
}

// commit changes line n of the usual file, and commits.
func (f *fleet) commit(r *gittest.Repo, n int, with ...string) {
	f.set(r, file, n, with...)
	r.Commit(fmt.Sprint("change line ", n, " in ", filepath.Base(r.Dir)))
}

// squash leaves no word of the branch in the message, as on a forge.
func squash(r *gittest.Repo, branch string) {
	r.Git("merge", "--squash", branch)
	r.Commit("squash")
}

func (f *fleet) clone(options ...string) *gittest.Repo {
	dir, err := filepath.EvalSymlinks(f.TempDir())
	f.must(err)
	url := "file:///" + strings.TrimPrefix(filepath.ToSlash(f.main.Dir), "/")
	f.main.Git(slices.Concat([]string{"clone", "--single-branch"}, options, []string{url, filepath.Join(dir, "clone")})...)
	return f.main.At(filepath.Join(dir, "clone"))
}

// cache is where the answers of git are kept.
func (f *fleet) cache() string { return filepath.Join(f.main.Dir, ".git", "dibs", "cache") }

func (f *fleet) finder(r *gittest.Repo) *work.Finder {
	repo, err := gitrepo.Find(r.Dir, r.Env)
	f.must(err)
	s := &work.Finder{Repo: repo, Dormant: 72 * time.Hour, Now: time.Now}
	if f.adjust != nil {
		f.adjust(s)
	}
	return s
}

func patterns(texts ...string) []pattern.Pattern {
	var all []pattern.Pattern
	for _, text := range texts {
		all = append(all, pattern.MustParse(text))
	}
	return all
}

func (f *fleet) changes(r *gittest.Repo, texts ...string) []work.Change {
	f.Helper()
	changes, err := f.finder(r).Changes(f.Context(), patterns(texts...))
	f.must(err)
	return changes
}

func (f *fleet) equal(what string, got, want []string) {
	f.Helper()
	if !slices.Equal(got, want) {
		f.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

// warns checks the warnings about one file, asked for by name and through a
// glob, which take different ways.
func (f *fleet) warns(r *gittest.Repo, path string, want ...string) {
	f.Helper()
	for _, text := range []string{pattern.Escape(path), "**"} {
		var got []string
		for _, c := range f.changes(r, text) {
			state := "uncommitted"
			if c.Trunk {
				state = "trunk"
			} else if c.Committed {
				state = "committed"
			}
			if c.Path == path {
				got = append(got, fmt.Sprintf("%s %s: %s", c.Branch, state, c.Lines))
			}
		}
		f.equal("changes to "+path+" in "+text, got, want)
	}
}

func (f *fleet) stands(branch string, want work.State) {
	f.Helper()
	survey, err := f.finder(f.bob).Survey(f.Context(), func(work.Survey) {})
	f.must(err)
	standings := survey.Work
	i := slices.IndexFunc(standings, func(s work.Surveyed) bool { return s.Branch == branch })
	if i < 0 || standings[i].State != want {
		f.Errorf("want %s %s, got %+v", branch, want, standings)
	}
}

func (f *fleet) clashes(r *gittest.Repo, all bool, want ...string) {
	f.Helper()
	var got []string
	for _, c := range f.forecast(r, all) {
		got = append(got, fmt.Sprintf("%s %s %s %s", c.Path, c.Kind, c.Between[0], c.Between[1]))
	}
	f.equal("clashes", got, want)
}

// forecast merges the active work, for the tests that hold warnings and forecasts to the same case.
func (f *fleet) forecast(r *gittest.Repo, all bool) []lease.MergeConflict {
	f.Helper()
	finder := f.finder(r)
	pieces, err := finder.Active(f.Context(), all)
	f.must(err)
	conflicts, _, err := collide.Forecast{Finder: finder, AllPairs: all, Name: func(p work.Piece) string { return p.Branch }}.Of(f.Context(), pieces)
	f.must(err)
	return conflicts
}

// rounds is how many times a seeded test runs.
func rounds(quick, long int) int {
	if os.Getenv("DIBS_TEST_LONG") == "1" {
		return long
	}
	return quick
}
