package gitrepo

import (
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

var ignoreRounds = flag.Int("ignore-rounds", 100, "how many sets of random ignore rules to hold against git")

func ignoredByGit(r *gittest.Repo, paths []string) []string {
	cmd := r.Command("check-ignore", "-z", "--stdin")
	cmd.Stdin = strings.NewReader("./" + strings.Join(paths, "\x00./"))
	out, _ := cmd.Output() // it fails when there are none
	return strings.Split(strings.ReplaceAll("\x00"+string(out), "\x00./", "\x00"), "\x00")
}

func TestIgnoredAgreesWithGit(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		init, index string
		needsGit    bool
	}{
		{"--object-format=sha1", "--index-version=2", false},
		{"--object-format=sha1", "--index-version=4", false},
		{"--object-format=sha256", "--index-version=3", false},
		{"--object-format=sha1", "--split-index", true},
	} {
		r := gittest.New(t, c.init)
		r.Write(".gitignore", "\ufeff*.log\r\n!keep.log\n/build/\n# comment\n\\#hash\nspace\\ \ntrail  \ndocs/**\n!docs/a\n*.py[co]\nvendor")
		r.Write("sub/.gitignore", "!*.log\n/only\n")
		r.Write("build/.gitignore", "!*\n")
		r.Write(".git/info/exclude", "info\n!global-but\n")
		r.Write("global", "global*\n")
		r.Git("config", "core.excludesFile", "global")
		long := strings.Repeat("long/", 40) + "x.log"
		for _, path := range []string{"tracked.log", "build/tracked", "vendor/x", long, "a.txt"} {
			r.Write(path, "x")
			r.Git("add", "--force", path)
		}
		r.Git("update-index", "--skip-worktree", "a.txt")
		r.Git("update-index", c.index)
		paths := []string{
			"a.log", "A.LOG", "keep.log", "tracked.log", "tracked.log.log", long, "z.log", "build", "build/x", "build/tracked", "sub/build/x", "#hash",
			"space ", "space", "trail", "docs", "docs/a", "docs/b", "x.pyc", "sub/a.log", "sub/only", "only", "info", "global1", "global-but", "vendor", "vendor/y", ":a.log",
		}
		for _, fold := range []string{"false", "true"} {
			r.Git("config", "core.ignoreCase", fold)
			repo, want := findWithoutGit(t, r), ignoredByGit(r, paths)
			if c.needsGit {
				repo = find(t, r)
			}
			for _, path := range paths {
				if got, err := repo.Ignored(t.Context(), path); err != nil || got != slices.Contains(want, path) {
					t.Errorf("%v, ignoreCase %s: Ignored(%q) = %v, %v", c, fold, path, got, err)
				}
			}
		}
	}
}

func TestRandomRulesAgreeWithGit(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	repo := findWithoutGit(t, r)
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "b", "é", "*", "*", "**", "?", "/", "/", "**/", "[ab]", "[!a]", "[+-b]", `\a`, "{a,b}", "[", "]", " "}
	var paths []string
	for _, dir := range []string{"", "a/", "b/", "ab/", "a/b/", "a/a/b/"} {
		for _, name := range []string{"a", "b", "ab", "ba", "aab", "é", "{a,b}"} {
			paths = append(paths, dir+name)
		}
	}
	answered := 0
	for range *ignoreRounds {
		var rules string
		for i := range 2 {
			rules += strings.Repeat("!", i*random.IntN(2))
			for range 1 + random.IntN(4) {
				rules += pieces[random.IntN(len(pieces))]
			}
			rules += "\n"
		}
		r.Write(".gitignore", rules)
		want := ignoredByGit(r, paths)
		for _, path := range paths {
			got, err := repo.excluded(path)
			if errors.Is(err, errAskGit) {
				continue
			}
			if answered++; err != nil || got != slices.Contains(want, path) {
				t.Errorf("rules %q: excluded(%q) = %v, %v", rules, path, got, err)
				break
			}
		}
	}
	if asked := *ignoreRounds * len(paths); answered < asked/3 {
		t.Errorf("answered only %d of %d without git", answered, asked)
	}
}
