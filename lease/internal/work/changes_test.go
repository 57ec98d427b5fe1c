package work_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

func TestWarnings(t *testing.T) {
	scenarios(t, map[string]func(*fleet){
		"from edit to merge": func(f *fleet) {
			f.warns(f.bob, file)
			f.set(f.alice, file, 12, "x", "y")
			f.set(f.alice, file, 30, "z")
			f.warns(f.bob, file, "alice uncommitted: 12-13, 30")
			f.alice.Git("add", ".")
			f.warns(f.bob, file, "alice uncommitted: 12-13, 30")
			f.alice.Git("commit", "-m", "edit", "--author", "Alice <alice@example.com>")
			f.warns(f.bob, file, "alice committed: 12-13, 30")
			f.stands("alice", work.Active)
			f.main.Git("merge", "--no-ff", "alice")
			f.warns(f.bob, file, "main trunk: 12-13, 30")
			if c := f.changes(f.bob, file)[0]; c.Author != "Alice" || c.Command != "git merge main" {
				f.Errorf("got %+v", c)
			}
			f.stands("alice", work.Landed)
			f.stands("main", work.Current)
			f.stands("bob", work.Behind)
			f.bob.Git("merge", "main")
			f.warns(f.bob, file)
			f.stands("bob", work.Current)
		},
		"too many files to look at one by one": func(f *fleet) {
			f.bob.Write(".gitignore", "many/7.txt\n")
			for i := range 120 {
				f.alice.Write(fmt.Sprintf("many/%d.txt", i), "new\n")
			}
			f.set(f.alice, file, 12, "x")
			f.set(f.alice, other, 3, "both")
			f.set(f.bob, other, 3, "both")
			found := map[string]string{}
			for _, c := range f.changes(f.bob, "**") {
				found[c.Path] = c.Lines
			}
			if len(found) != 120 || found["many/7.txt"] != "" || found[other] != "" || found[file] != "12" {
				f.Errorf("got %v", found)
			}
		},
		"kinds of change": func(f *fleet) {
			f.main.Write("logo", "\x00one")
			f.main.Commit("logo")
			f.alice.Git("merge", "main")
			f.bob.Git("merge", "main")
			f.alice.Write("logo", "\x00two")
			f.alice.Git("mv", other, "src/c.txt")
			for n := 2; n < 16; n += 2 {
				f.set(f.alice, file, n, "x")
			}
			f.warns(f.bob, "logo", "alice uncommitted: binary")
			f.warns(f.bob, other, "alice uncommitted: deleted")
			f.warns(f.bob, "src/c.txt", "alice uncommitted: new file")
			f.warns(f.bob, file, "alice uncommitted: 2, 4, 6, 8, 10 and 2 more")
		},
		"file mode": func(f *fleet) {
			if runtime.GOOS == "windows" {
				f.Skip("no executable bit")
			}
			f.must(os.Chmod(filepath.Join(f.alice.Dir, file), 0o755))
			f.warns(f.bob, file, "alice uncommitted: file mode")
			f.main.Git("config", "core.fileMode", "false")
			f.warns(f.bob, file)
		},
		"links and submodules": func(f *fleet) {
			if runtime.GOOS == "windows" {
				f.Skip("symlinks need a privilege")
			}
			f.alice.Git("-c", "protocol.file.allow=always", "submodule", "add", f.main.Dir, "sub")
			f.alice.Commit("add a submodule")
			f.main.Git("merge", "alice")
			f.bob.Git("merge", "alice")
			f.commit(f.alice.At("sub"), 3, "x")
			f.alice.Git("add", "sub")
			f.warns(f.bob, "sub", "alice uncommitted: submodule")
			f.clashes(f.bob, false)
			f.alice.Commit("move the submodule")
			f.must(os.Symlink("src", filepath.Join(f.alice.Dir, "link")))
			f.warns(f.bob, "sub", "alice committed: submodule")
			f.warns(f.bob, "sub/"+file)
			f.warns(f.bob, "link/a.txt")
			f.warns(f.bob, "link", "alice uncommitted: new file")
			f.must(os.Symlink("docs", filepath.Join(f.bob.Dir, "link")))
			f.clashes(f.bob, false, "link add/add bob alice")
		},
		"a large edit": func(f *fleet) {
			f.set(f.alice, file, 20, numbered("new", 500))
			f.set(f.alice, file, 3)
			f.warns(f.bob, file, "alice uncommitted: 3, 19-519")
		},
		"trunk's worktree and a detached one": func(f *fleet) {
			f.set(f.main, file, 3, "x")
			f.alice.Git("checkout", "--detach")
			f.commit(f.alice, 9, "y")
			f.warns(f.bob, file, " committed: 9", "main uncommitted: 3")
		},
		"only the part that has not arrived": func(f *fleet) {
			f.commit(f.alice, 3, "x")
			squash(f.bob, "alice")
			f.commit(f.bob, 3, "rewritten")
			f.commit(f.alice, 20, "y")
			f.warns(f.bob, file, "alice committed: 20")
		},
		"once, for the worktree that made it": func(f *fleet) {
			carol := f.main.Worktree("carol")
			f.commit(carol, 3, "x")
			f.alice.Git("merge", "carol")
			f.warns(f.bob, file, "carol committed: 3")
			f.commit(f.alice, 20, "y")
			f.warns(f.bob, file, "carol committed: 3", "alice committed: 20")
		},
		"a worktree that has merged trunk answers for its own lines": func(f *fleet) {
			f.commit(f.alice, 3, "x")
			f.commit(f.main, 20, "y")
			f.alice.Git("merge", "main")
			f.warns(f.bob, file, "main trunk: 20", "alice committed: 3")
		},
		"a deletion of lines that we rewrote": func(f *fleet) {
			f.commit(f.alice, 3)
			f.commit(f.bob, 3, "x")
			f.warns(f.bob, file, "alice committed: 3")
		},
		"the same line in another place": func(f *fleet) {
			f.commit(f.alice, 3, "a line 3", "return err")
			f.commit(f.bob, 20, "a line 20", "return err")
			f.warns(f.bob, file, "alice committed: 4")
		},
		"a revert of what we have merged": func(f *fleet) {
			f.commit(f.bob, 30, "ours")
			f.commit(f.main, 3, "a line 3", "added")
			f.bob.Git("merge", "main")
			f.main.Git("revert", "HEAD")
			f.warns(f.bob, file, "main trunk: 4")
		},
		"under the name that we gave the file": func(f *fleet) {
			f.bob.Git("mv", file, "moved.txt")
			f.bob.Commit("move")
			f.commit(f.alice, 3, "x")
			if c := f.changes(f.bob, "moved.txt"); len(c) != 1 || c[0].Path != "moved.txt" || c[0].Lines != "3" {
				f.Errorf("got %+v", c)
			}
			squash(f.bob, "alice")
			f.warns(f.bob, "moved.txt")
			f.warns(f.bob, file)
		},
		"either trunk may be ahead": func(f *fleet) {
			clone := f.clone()
			carol := clone.Worktree("carol")
			f.commit(f.main, 3, "x")
			clone.Git("fetch")
			f.warns(carol, file, "origin/main trunk: 3")
			f.commit(clone, 9, "y")
			f.warns(carol, file, "main trunk: 9", "origin/main trunk: 3")
			clone.Git("rebase", "origin/main")
			f.warns(carol, file, "main trunk: 3, 9")
		},
		"a trunk by another name, or none": func(f *fleet) {
			f.main.Git("branch", "-m", "release/1")
			f.commit(f.main, 3, "x")
			f.warns(f.bob, file, "release/1 committed: 3")
			f.stands("alice", work.Behind)
			f.adjust = func(s *work.Finder) { s.Trunk = "release/1" }
			f.warns(f.bob, file, "release/1 trunk: 3")
		},
		"a shallow clone": func(f *fleet) {
			clone := f.clone("--depth=1")
			f.commit(f.main, 3, "x")
			f.main.Env = append(f.main.Env, fmt.Sprintf("GIT_COMMITTER_DATE=%d +0000", time.Now().Unix()+60))
			f.commit(f.main, 9, "y")
			clone.Git("fetch", "--depth=1")
			f.warns(clone, file, "origin/main trunk: 3, 9")
		},
		"a partial clone fetches nothing": func(f *fleet) {
			f.main.Git("config", "uploadpack.allowFilter", "true")
			clone := f.clone("--filter=blob:none")
			f.commit(f.main, 3, "x")
			clone.Git("fetch")
			f.commit(clone, 3, "y")
			before := clone.Git("count-objects", "-v")
			f.warns(clone, file, "origin/main trunk: changed")
			f.clashes(clone, false, file+" unknown main origin/main")
			f.equal("objects", []string{clone.Git("count-objects", "-v")}, []string{before})
		},
		"sparse checkouts": func(f *fleet) {
			f.alice.Git("sparse-checkout", "set", "docs")
			f.warns(f.bob, file)
			f.alice.Git("sparse-checkout", "set", "src")
			f.commit(f.alice, 3, "x")
			f.alice.Git("sparse-checkout", "set", "docs")
			f.bob.Git("sparse-checkout", "set", "docs")
			f.warns(f.bob, file, "alice committed: 3")
		},
		"an unborn branch": func(f *fleet) {
			f.alice.Git("switch", "--orphan", "fresh")
			f.alice.Write("new.txt", "x\n")
			f.warns(f.bob, file)
			f.warns(f.bob, "new.txt", "fresh uncommitted: new file")
			f.warns(f.alice, file, "main trunk: new file")
			f.stands("fresh", work.Active)
			f.clashes(f.alice, true)
		},
		"settings that change git's output": func(f *fleet) {
			for _, setting := range []string{"log.follow", "log.showSignature", "diff.relative", "diff.renames", "status.branch", "status.showStash"} {
				f.main.Git("config", setting, "true")
			}
			f.main.Git("config", "color.ui", "always")
			f.main.Git("config", "status.showUntrackedFiles", "no")
			f.commit(f.alice, 3, "x")
			squash(f.bob, "alice")
			f.commit(f.bob, 3, "y")
			f.alice.Write("new.txt", "x\n")
			f.warns(f.bob, file)
			f.warns(f.bob, "new.txt", "alice uncommitted: new file")
		},
	})
}

func TestSilences(t *testing.T) {
	cases := map[string]func(*fleet){
		"ignored and exempt": func(f *fleet) {
			f.alice.Write("run.log", "x\n")
			f.warns(f.bob, "run.log")
			f.alice.Git("add", "--force", "run.log")
			f.warns(f.bob, "run.log")
			f.commit(f.alice, 3, "x")
			f.adjust = func(s *work.Finder) { s.Exempt = func(path string) bool { return path == file } }
			f.warns(f.bob, file)
		},
		"behind": func(f *fleet) {
			f.commit(f.main, 3, "x")
			f.bob.Git("merge", "main")
			f.commit(f.bob, 3, "y")
			f.warns(f.bob, file)
			f.stands("alice", work.Behind)
		},
		"paused": func(f *fleet) {
			f.commit(f.alice, 3, "x")
			f.commit(f.bob, 3, "y")
			f.must(memo.Pause(f.finder(f.alice).Repo.Worktree, 0, time.Now()))
			f.warns(f.bob, file)
			f.stands("alice", work.Paused)
			f.clashes(f.bob, true)
		},
		"dormant until any file is touched": func(f *fleet) {
			f.commit(f.alice, 3, "x")
			f.commit(f.bob, 3, "y")
			later := time.Now().Add(100 * time.Hour)
			f.adjust = func(s *work.Finder) { s.Now = func() time.Time { return later } }
			f.warns(f.bob, file)
			f.stands("alice", work.Dormant)
			f.clashes(f.bob, true)
			f.set(f.alice, other, 1, "x")
			f.must(os.Chtimes(filepath.Join(f.alice.Dir, other), later, later))
			f.warns(f.bob, file, "alice committed: 3")
		},
		"landed, and trunk has rewritten the lines": func(f *fleet) {
			f.commit(f.alice, 3, "x")
			f.commit(f.alice, 9)
			f.commit(f.main, 30, "y")
			squash(f.main, "alice")
			f.commit(f.main, 3, "rewritten")
			f.warns(f.bob, file, "main trunk: 3, 9, 29")
			f.bob.Git("merge", "main")
			f.set(f.bob, file, 3, "again")
			f.warns(f.bob, file)
			f.stands("alice", work.Landed)
			f.clashes(f.bob, true)
			f.set(f.alice, file, 20, "more")
			f.warns(f.bob, file, "alice uncommitted: 20")
			f.stands("alice", work.Active)
		},
		"landed with a conflict that kept both": func(f *fleet) {
			f.commit(f.alice, 3, "a line 3", "hers")
			f.commit(f.main, 3, "a line 3", "trunk's")
			f.set(f.main, file, 4, "trunk's", "hers")
			f.main.Commit("squash")
			f.bob.Git("merge", "main")
			f.warns(f.bob, file)
			f.stands("alice", work.Landed)
		},
		"landed with a conflict that kept neither": func(f *fleet) {
			f.commit(f.alice, 3, "hers")
			f.commit(f.main, 3, "trunk's")
			if f.main.Command("merge", "--squash", "alice").Run() == nil {
				f.Fatal("no conflict")
			}
			f.main.Git("checkout", "--ours", file)
			f.set(f.main, file, 3, "a blend")
			f.main.Git("commit", "--all", "--no-edit")
			f.bob.Git("merge", "main")
			f.warns(f.bob, file)
		},
		"a squash that is staged, then edited over": func(f *fleet) {
			f.commit(f.alice, 3, "x")
			f.bob.Git("merge", "--squash", "alice")
			f.set(f.bob, file, 3, "y")
			f.warns(f.bob, file)
		},
		"our own work, squashed onto trunk": func(f *fleet) {
			f.commit(f.bob, 3, "x")
			squash(f.main, "bob")
			f.commit(f.bob, 3, "y")
			f.warns(f.bob, file)
		},
		"a branch stacked on ours": func(f *fleet) {
			f.commit(f.bob, 3, "x")
			f.alice.Git("merge", "bob")
			f.commit(f.main, 20, "y")
			f.alice.Git("merge", "main")
			f.commit(f.bob, 3, "z")
			f.warns(f.bob, file, "main trunk: 20")
		},
		"an unrelated history": func(f *fleet) {
			f.alice.Git("switch", "--orphan", "pages")
			f.alice.Write(file, "x\n")
			f.alice.Commit("pages")
			f.commit(f.bob, 3, "y")
			f.warns(f.bob, file)
			f.warns(f.alice, file)
			f.clashes(f.bob, true)
		},
		"line ends that git converts": func(f *fleet) {
			f.main.Git("config", "core.autocrlf", "true")
			f.alice.Write(file, strings.ReplaceAll(numbered("a", 40), "\n", "\r\n"))
			f.warns(f.bob, file)
			f.set(f.alice, file, 3, "x\r")
			f.warns(f.bob, file, "alice uncommitted: 3")
		},
		"a worktree that is gone, or not checked out": func(f *fleet) {
			f.commit(f.alice, 3, "x")
			f.must(os.RemoveAll(f.alice.Dir))
			f.main.Git("worktree", "add", "--no-checkout", "../carol")
			f.warns(f.bob, file)
		},
	}
	for name, fetch := range map[string][]string{
		"merge":       {"merge", "alice"},
		"rebase":      {"rebase", "alice"},
		"cherry-pick": {"cherry-pick", "main..alice"},
		"squash":      {"merge", "--squash", "alice"},
	} {
		cases["arrived by "+name] = func(f *fleet) {
			f.commit(f.alice, 3, "x")
			f.commit(f.alice, 9)
			f.commit(f.bob, 30, "ours")
			f.warns(f.bob, file, "alice committed: 3, 9")
			f.bob.Git(fetch...)
			f.warns(f.bob, file)
			f.bob.Commit("go on")
			f.set(f.bob, file, 3, "rewritten")
			f.warns(f.bob, file)
		}
	}
	scenarios(t, cases)
}

func TestOtherRepositoryFormats(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"--object-format=sha256", "--ref-format=reftable"} {
		t.Run(format, func(t *testing.T) {
			f := newFleet(t, format)
			f.commit(f.alice, 3, "x")
			f.set(f.bob, file, 3, "y")
			f.warns(f.bob, file, "alice committed: 3")
			f.clashes(f.bob, false, file+" content bob alice")
			f.main.Git("merge", "alice")
			f.stands("alice", work.Landed)
		})
	}
}

func TestCommandShowsTheChange(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell and file names")
	}
	f := newFleet(t)
	const odd = "-it's \"$(odd)\"\n[*].txt"
	shows := func(path, want string) {
		t.Helper()
		changes := f.changes(f.bob, pattern.Escape(path))
		if len(changes) != 1 {
			t.Fatalf("got %+v", changes)
		}
		cmd := exec.Command("sh", "-c", changes[0].Command)
		cmd.Dir, cmd.Env = filepath.Join(f.bob.Dir, "src"), f.bob.Env
		if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), want) {
			t.Errorf("%s printed %s", changes[0].Command, out)
		}
	}
	f.alice.Write(odd, "untracked\n")
	shows(odd, "\n+untracked\n")
	f.commit(f.alice, 3, "committed")
	shows(odd, "\n+untracked\n")
	shows(file, "\n+committed\n")
	f.set(f.alice, file, 9, "edited")
	shows(file, "\n+edited\n")
}

func TestUnchangedFileNeedsNoGit(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	for i, r := range []*gittest.Repo{f.main, f.alice, f.bob} {
		f.commit(r, 3+10*i, "x")
	}
	trace := filepath.Join(t.TempDir(), "trace")
	f.bob.Env = append(slices.Clone(f.bob.Env), "GIT_TRACE="+trace)
	f.changes(f.bob, ".gitignore")
	f.must(os.Remove(trace)) // which shows that tracing works
	f.changes(f.bob, other, "not/made/yet.txt")
	if ran, err := os.ReadFile(trace); err == nil {
		t.Errorf("git ran:\n%s", ran)
	}
}

func TestCacheIsDisposable(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	f.commit(f.main, 3, "x")
	f.warns(f.bob, file, "main trunk: 3")
	entries, _ := filepath.Glob(filepath.Join(f.cache(), "*", "*"))
	if len(entries) == 0 {
		t.Fatal("nothing was cached")
	}
	for _, entry := range entries {
		f.must(os.Truncate(entry, 9))
	}
	f.warns(f.bob, file, "main trunk: 3")
	f.must(os.RemoveAll(f.cache()))
	f.must(os.WriteFile(f.cache(), nil, 0o666)) // a file, so nothing can be made in it
	f.warns(f.bob, file, "main trunk: 3")
}
