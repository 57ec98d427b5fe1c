package gitrepo

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

func TestRefs(t *testing.T) {
	for _, format := range []string{"--object-format=sha1", "--object-format=sha256", "--ref-format=reftable"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			ctx, r := t.Context(), gittest.New(t, format)
			repo := find(t, r)
			if !repo.Format.Reftable {
				repo = findWithoutGit(t, r)
			}
			head := func(wantBranch, wantCommit string) {
				t.Helper()
				if branch, commit, err := repo.Head(ctx); branch != wantBranch || commit != wantCommit || err != nil {
					t.Errorf("Head = %q, %q, %v; want %q, %q", branch, commit, err, wantBranch, wantCommit)
				}
			}
			head("main", "")
			r.Commit("first")
			id := r.Git("rev-parse", "HEAD")
			r.Git("checkout", "--quiet", "-b", "feature/x")
			r.Git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/heads/main")
			head("feature/x", id)
			r.Git("pack-refs", "--all")
			head("feature/x", id)
			r.Git("checkout", "--quiet", "--detach")
			head("", id)

			for ref, want := range map[string]string{
				"refs/remotes/origin/HEAD": id, "refs/heads/feature": "", "refs/heads/main/x": "", "refs/heads/main~0": "", "refs/../HEAD": "", "config": "",
			} {
				if got, err := repo.Resolve(ctx, ref); got != want || err != nil {
					t.Errorf("Resolve(%s) = %q, %v", ref, got, err)
				}
			}
			for ref, want := range map[string]string{"refs/remotes/origin/HEAD": "refs/heads/main", "refs/heads/main": "", "refs/none": ""} {
				if got, err := repo.Symref(ctx, ref); got != want || err != nil {
					t.Errorf("Symref(%s) = %q, %v", ref, got, err)
				}
			}
			r.Git("branch", "loose")
			if got, err := repo.Refs(ctx, "refs/heads/"); err != nil || !slices.Equal(got, []string{"refs/heads/feature/x", "refs/heads/loose", "refs/heads/main"}) {
				t.Errorf("Refs = %v, %v", got, err)
			}
		})
	}
}

// go-git's ReferenceName.Validate refuses the first five of these.
func TestEveryNameThatGitAcceptsResolves(t *testing.T) {
	t.Parallel()
	r := committed(t)
	repo, id := findWithoutGit(t, r), r.Git("rev-parse", "HEAD")
	for _, ref := range []string{"refs/heads/@", "refs/heads/a/@/b", "refs/heads/-x", "refs/tags/-v1", "ORIG_HEAD", "refs/heads/a@b", "refs/heads/日本"} {
		r.Git("check-ref-format", "--allow-onelevel", ref)
		r.Git("update-ref", ref, id)
		if got, err := repo.Resolve(t.Context(), ref); got != id || err != nil {
			t.Errorf("Resolve(%s) = %q, %v", ref, got, err)
		}
	}
}

func TestDamagedReftableIsNotAbsent(t *testing.T) {
	t.Parallel()
	r := committed(t, "--ref-format=reftable")
	r.Write(".git/reftable/tables.list", "lost.ref\n")
	if id, err := find(t, r).Resolve(t.Context(), "refs/heads/main"); err == nil {
		t.Errorf("Resolve = %q", id)
	}
}

func TestLargePackedRefs(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	repo := findWithoutGit(t, r)
	const count = 2000
	var records strings.Builder
	for i := 1; i < count; i += 2 {
		fmt.Fprintf(&records, "%040x refs/tags/%05d\n", i, i)
		if i%3 == 0 {
			fmt.Fprintf(&records, "^%040x\n", count)
		}
	}
	for header, step := range map[string]int{"# pack-refs with: peeled fully-peeled sorted \n": 1, "": 97} {
		r.Write(".git/packed-refs", header+records.String())
		for i := 0; i <= count; i += step {
			want := strings.Repeat(fmt.Sprintf("%040x", i), i%2)
			if got, err := repo.Resolve(t.Context(), fmt.Sprintf("refs/tags/%05d", i)); got != want || err != nil {
				t.Fatalf("tag %d: %q, %v", i, got, err)
			}
		}
	}
	r.Write(".git/packed-refs", "garbage\n")
	if _, err := repo.Resolve(t.Context(), "refs/tags/1"); err == nil {
		t.Error("a damaged packed-refs was read")
	}
}

func TestConflicted(t *testing.T) {
	for _, operation := range []string{"merge other", "merge --squash other", "rebase other", "cherry-pick other", "revert HEAD~"} {
		t.Run(operation, func(t *testing.T) {
			t.Parallel()
			r := committed(t)
			other := r.Worktree("other")
			for i, in := range []*gittest.Repo{other, r, r} {
				in.Write("sub/dir/file", fmt.Sprintln(i))
				in.Write(fmt.Sprint("clean", i), "x")
				in.Commit("change")
			}
			expect := func(repo *Repo, want ...string) {
				t.Helper()
				if got, err := repo.Conflicted(t.Context()); err != nil || !slices.Equal(got, want) {
					t.Errorf("Conflicted = %v, %v; want %v", got, err, want)
				}
			}
			expect(findWithoutGit(t, r))
			_ = r.Command(strings.Fields(operation)...).Run()
			expect(find(t, r), "sub/dir/file")
			expect(findWithoutGit(t, other))
			r.Git("add", "-A")
			expect(find(t, r), "sub/dir/file")
		})
	}
}
