package gitrepo

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func committed(t testing.TB, initArgs ...string) *gittest.Repo {
	r := gittest.New(t, initArgs...)
	r.Write("sub/dir/file", "one\n")
	r.Commit("first")
	return r
}

func find(t testing.TB, r *gittest.Repo) *Repo {
	t.Helper()
	repo, err := Find(r.Dir, r.Env)
	check(t, err)
	return repo
}

// findWithoutGit returns a Repo for which any subprocess fails.
func findWithoutGit(t testing.TB, r *gittest.Repo) *Repo {
	t.Helper()
	repo := find(t, r)
	repo.git = func() string { return filepath.Join(r.Dir, "no-git") }
	return repo
}

func with(r *gittest.Repo, env ...string) *gittest.Repo {
	r = r.At(".")
	r.Env = append(r.Env, env...)
	return r
}

func TestFindAgreesWithGit(t *testing.T) {
	t.Parallel()
	r := committed(t)
	linked := r.Worktree("linked")
	r.Git("worktree", "add", "--quiet", "sub/nested")
	relative := r.Worktree("relative")
	relative.Write(".git", "gitdir: ../repo/.git/worktrees/relative\r\n")
	r.Git("clone", "--quiet", "--bare", ".", "../bare.git")
	ofBare := r.At("../bare.git").Worktree("of-bare")
	r.Git("clone", "--quiet", "--separate-git-dir=../separate.git", ".", "../separate")
	r.Git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", "../bare.git", "module")
	r.Git("clone", "--quiet", "--bare", ".", "../hidden/.bare")
	r.Write("../hidden/.git", "gitdir: ./.bare\n")
	r.Write("sub/decoy/.git/HEAD", "ref: refs/heads/main\n")
	check(t, os.Symlink(filepath.Join(r.Dir, "sub"), r.At("../symlink").Dir))

	for name, at := range map[string]*gittest.Repo{
		"root":               r,
		"subfolder":          r.At("sub/dir"),
		"symlink":            r.At("../symlink/dir"),
		"decoy":              r.At("sub/decoy"),
		"linked":             linked.At("sub"),
		"nested":             r.At("sub/nested/sub"),
		"relative":           relative,
		"bare":               r.At("../bare.git/refs"),
		"worktree of bare":   ofBare,
		"gitfile to bare":    r.At("../hidden"),
		"separate git dir":   r.At("../separate/sub"),
		"submodule":          r.At("module/sub"),
		"submodule git dir":  r.At(".git/modules/module"),
		"GIT_DIR":            with(r.At("sub"), "GIT_DIR=../.git"),
		"GIT_DIR gitfile":    with(linked, "GIT_DIR=.git"),
		"GIT_WORK_TREE":      with(r.At("sub/dir"), "GIT_DIR=../../../bare.git", "GIT_WORK_TREE=.."),
		"GIT_COMMON_DIR":     with(linked, "GIT_COMMON_DIR="+r.At("../bare.git").Dir),
		"ceiling":            with(r.At("sub/dir"), "GIT_CEILING_DIRECTORIES="+r.Dir),
		"ceiling is here":    with(r, "GIT_CEILING_DIRECTORIES="+r.Dir),
		"outside":            with(r.At(".."), "GIT_CEILING_DIRECTORIES="+r.At("../..").Dir),
		"GIT_DIR is nothing": with(r, "GIT_DIR=sub"),
	} {
		repo, err := Find(at.Dir, at.Env)
		out, _ := at.Command("rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--show-toplevel").Output()
		if len(out) == 0 {
			if !errors.Is(err, ErrNotRepository) {
				t.Errorf("%s: git finds nothing, and we say %v", name, err)
			}
			continue
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		got := strings.Fields(fmt.Sprintln(repo.GitDir, repo.CommonDir, repo.Root))
		if want := strings.Fields(string(out)); !slices.Equal(got, want) {
			t.Errorf("%s: found %v, and git %v", name, got, want)
		}
	}
}

func TestFindLeavesAStrangersRepositoryToGit(t *testing.T) {
	t.Parallel()
	r := committed(t)
	s := search{start: r.Dir, env: r.Env, ownedByUser: ownedByUser}
	if os.Chown(r.Dir, os.Getuid()+1, -1) != nil {
		// Only root can give a folder away. For others, both git and the search pretend.
		s.env = append(s.env, "GIT_TEST_ASSUME_DIFFERENT_OWNER=1")
		s.ownedByUser = func(string) bool { return false }
	}
	if _, err := s.discover(); err == nil || !strings.Contains(err.Error(), "safe.directory") {
		t.Errorf("without safe.directory: %v", err)
	}
	r.Git("config", "--global", "safe.directory", filepath.ToSlash(r.Dir))
	_, err := s.discover()
	check(t, err)
}

func TestFindHonoursSafeBareRepository(t *testing.T) {
	t.Parallel()
	r := gittest.New(t, "--bare")
	r.Git("config", "--global", "safe.bareRepository", "explicit")
	if _, err := Find(r.Dir, r.Env); err == nil {
		t.Error("found a bare repository that git refuses")
	}
}

func TestWorktrees(t *testing.T) {
	t.Parallel()
	r := committed(t)
	r.Worktree("kept")
	r.Write(".git/worktrees/kept/gitdir", "../../../../kept/.git\n")
	check(t, os.RemoveAll(r.Worktree("removed").Dir))
	moved := r.At("../elsewhere")
	check(t, os.Rename(r.Worktree("moved").Dir, moved.Dir))
	r.Git("clone", "--quiet", "--bare", ".", "../bare.git")
	ofBare := r.At("../bare.git").Worktree("of-bare")

	for at, want := range map[*gittest.Repo]string{
		r:            "[=repo kept=kept]",
		r.At(".git"): "[=repo kept=kept]",
		moved:        "[=repo kept=kept moved=elsewhere]",
		ofBare:       "[of-bare=of-bare]",
	} {
		worktrees, err := findWithoutGit(t, at).Worktrees()
		check(t, err)
		var got []string
		for _, w := range worktrees {
			got = append(got, w.ID+"="+strings.TrimPrefix(w.Root, r.At("..").Dir+string(filepath.Separator)))
		}
		if fmt.Sprint(got) != want {
			t.Errorf("from %s: %v, want %s", at.Dir, got, want)
		}
	}
}

func TestIndexFileStaysInItsWorktree(t *testing.T) {
	t.Parallel()
	r := committed(t)
	r.Worktree("linked")
	repo := find(t, with(r, "GIT_INDEX_FILE=.git/empty-index"))
	worktrees, err := repo.Worktrees()
	check(t, err)
	for in, want := range map[*Repo]string{repo: "", repo.In(worktrees[1]): "sub/dir/file\n"} {
		if out, err := in.Git(t.Context(), "ls-files"); err != nil || string(out) != want {
			t.Errorf("in %s: %q, %v", in.Root, out, err)
		}
	}
	if _, err := repo.Git(t.Context(), "cat-file", "-p", "nothing"); !exited(err, 128) || !strings.Contains(err.Error(), "git cat-file: fatal") {
		t.Errorf("a failure gave %v", err)
	}
}

// BenchmarkHook is what a hook asks of this package.
func BenchmarkHook(b *testing.B) {
	r := committed(b)
	r.Write(".gitignore", "*.o\n/build/\nnode_modules\n")
	r.Commit("ignore")
	for i := range 6 {
		r.Worktree(fmt.Sprint("other", i))
	}
	at := r.Worktree("linked")
	for b.Loop() {
		repo := find(b, at)
		_, err := repo.Worktrees()
		check(b, err)
		_, _, err = repo.Head(b.Context())
		check(b, err)
		_, err = repo.Ignored(b.Context(), "sub/dir/file")
		check(b, err)
	}
}
