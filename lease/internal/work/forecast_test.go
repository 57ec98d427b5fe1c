package work_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

func TestLookingChangesNothing(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	tmp := f.TempDir()
	f.bob.Env = append(slices.Clone(f.bob.Env), "TMPDIR="+tmp)
	f.set(f.alice, file, 3, "x")
	f.set(f.bob, file, 3, "y")
	f.bob.Write(other, numbered("b", 40)) // which a plain git status would note in the index
	before := f.contents(filepath.Dir(f.main.Dir))
	f.clashes(f.bob, true, file+" content bob alice")
	f.warns(f.bob, file, "alice uncommitted: 3")
	f.finds(f.bob, f.pending(f.alice, file), false, false)
	if !maps.Equal(before, f.contents(filepath.Dir(f.main.Dir))) || len(f.contents(tmp)) != 1 {
		f.Error("files were changed or left behind")
	}
}

// contents returns all that is under a folder, other than dibs's own memos.
func (f *fleet) contents(dir string) map[string]string {
	all := map[string]string{}
	f.must(filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if path == filepath.Dir(f.cache()) {
			return fs.SkipDir
		}
		data, _ := os.ReadFile(path)
		all[path] = string(data)
		return err
	}))
	return all
}

// TestForecastAgreesWithMerge holds the forecast, and the warnings that came
// before it, to what git then does with two randomly changed worktrees.
func TestForecastAgreesWithMerge(t *testing.T) {
	t.Parallel()
	for seed := range rounds(12, 600) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			f, random := newFleet(t), rand.New(rand.NewPCG(uint64(seed), 0))
			f.main.Write("lib/c.txt", numbered("c", 8))
			f.main.Write("logo.bin", "\x00start")
			f.main.Commit("more")
			f.alice.Git("merge", "main")
			f.bob.Git("merge", "main")

			f.scramble(f.alice, random)
			warned := map[string]bool{}
			for _, c := range f.changes(f.bob, "**") {
				warned[c.Path] = len(f.changes(f.bob, c.Path)) == 1
			}
			f.scramble(f.bob, random)
			var forecast []string
			for _, c := range f.forecast(f.bob, false) {
				forecast = append(forecast, c.Path)
			}

			f.alice.Commit("the rest")
			f.bob.Commit("the rest")
			changed := strings.Fields(f.alice.Git("diff", "--name-only", "--no-renames", "main"))
			slices.Sort(changed)
			f.equal("files warned of", slices.Sorted(maps.Keys(warned)), changed)
			if slices.Contains(slices.Collect(maps.Values(warned)), false) {
				t.Errorf("not warned of by name: %v", warned)
			}
			out, err := f.bob.Command("merge", "alice").CombinedOutput()
			var conflicted []string
			for line := range strings.Lines(f.bob.Git("ls-files", "--unmerged")) {
				path, _, _ := strings.Cut(strings.Fields(line)[3], "~")
				conflicted = append(conflicted, path)
			}
			slices.Sort(conflicted)
			if (err != nil) != (len(forecast) > 0) {
				t.Errorf("forecast %q, but git merge said:\n%s", forecast, out)
			}
			// A folder that was moved to two places stops a merge without a conflicted file.
			if !strings.Contains(string(out), "directory rename split") && !strings.Contains(string(out), "implicit dir rename") {
				f.equal(string(out), forecast, slices.Compact(conflicted))
			}
		})
	}
}

// scramble makes a few changes, and stages or commits some of them.
func (f *fleet) scramble(r *gittest.Repo, random *rand.Rand) {
	names := []string{"new.txt", "src/new.txt", "lib/new.txt", "etc", "etc/new.txt"}
	for range 2 + random.IntN(4) {
		var files []string
		for path := range f.contents(r.Dir) {
			if info, err := os.Stat(path); err == nil && !info.IsDir() && !strings.HasPrefix(info.Name(), ".") {
				files = append(files, filepath.ToSlash(path[len(r.Dir)+1:]))
			}
		}
		if slices.Sort(files); len(files) == 0 {
			return
		}
		path, name := files[random.IntN(len(files))], names[random.IntN(len(names))]
		from, to := filepath.Join(r.Dir, path), filepath.Join(r.Dir, name)
		_, taken := os.Lstat(to)
		free := taken != nil && os.MkdirAll(filepath.Dir(to), 0o777) == nil
		word := fmt.Sprint("word ", random.IntN(4))
		line := 1 + random.IntN(min(6, strings.Count(f.read(r, path), "\n")+1))
		switch choice := random.IntN(10); {
		case choice == 0:
			f.must(os.Remove(from))
		case choice == 1 && free:
			f.must(os.Rename(from, to))
		case choice == 2 && free:
			r.Write(name, numbered(word, 5))
		case choice == 3:
			r.Write("logo.bin", "\x00"+word)
		case choice == 4:
			f.set(r, path, line)
		default:
			f.set(r, path, line, word)
		}
		switch random.IntN(5) {
		case 0:
			r.Git("add", "--all")
		case 1:
			r.Commit("part")
		}
	}
}
