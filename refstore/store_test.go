package refstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

// fixture is a store in a scratch repository. Its methods fail the test on an error.
type fixture struct {
	*gittest.Repo
	t     testing.TB
	store *Store
}

func newFixture(t testing.TB, initArgs ...string) fixture {
	t.Helper()
	repo := gittest.New(t, initArgs...)
	repo.Write("README", "hello\n")
	repo.Commit("first")
	return openFixture(t, repo)
}

func openFixture(t testing.TB, repo *gittest.Repo) fixture {
	t.Helper()
	found, err := gitrepo.Find(repo.Dir, repo.Env)
	check(t, err)
	store, err := Open(found)
	check(t, err)
	return fixture{repo, t, store}
}

// eachKind runs a test on every way of writing.
func eachKind(t *testing.T, test func(*testing.T, fixture)) {
	t.Parallel()
	for name, args := range map[string][]string{
		"direct":     nil,
		"no links":   nil,
		"sha256":     {"--object-format=sha256"},
		"reftable":   {"--ref-format=reftable"},
		"unfamiliar": {},
		"shared":     {"--shared=group"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, args...)
			if name == "unfamiliar" {
				f.Git("config", "extensions.noop", "true")
				f = openFixture(t, f.Repo)
			}
			if f.store.viaGit != (args != nil) {
				t.Fatalf("viaGit = %v", f.store.viaGit)
			}
			if name == "no links" {
				f.store.files.link = noLink
			}
			test(t, f)
		})
	}
}

func noLink(_, _ string) error { return syscall.EPERM }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f fixture) swap(name string, old ID, data string) (ID, error) {
	w, err := f.store.Lock(f.t.Context())
	if err != nil {
		return "", err
	}
	defer w.Unlock()
	return w.Swap(f.t.Context(), name, old, []byte(data))
}

func (f fixture) put(name, data string) ID {
	f.t.Helper()
	old, err := f.store.Resolve(f.t.Context(), name)
	check(f.t, err)
	id, err := f.swap(name, old, data)
	check(f.t, err)
	return id
}

func (f fixture) want(name, data string) {
	f.t.Helper()
	blob, err := f.store.Read(f.t.Context(), name)
	check(f.t, err)
	if string(blob.Data) != data {
		f.t.Fatalf("%s holds %.80q, want %.80q", name, blob.Data, data)
	}
}

func (f fixture) fsck() {
	f.t.Helper()
	if out, err := f.Command("fsck", "--strict", "--no-dangling").CombinedOutput(); err != nil || len(out) > 0 {
		f.t.Fatalf("git fsck: %v\n%s", err, out)
	}
}

func (f fixture) has(id ID) bool { return f.Command("cat-file", "-e", string(id)).Run() == nil }

// filesUnder lists the files below the given folders of the git directory.
func (f fixture) filesUnder(dirs ...string) []string {
	var paths []string
	for _, dir := range dirs {
		_ = filepath.WalkDir(f.store.gitPath(dir), func(path string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() {
				paths = append(paths, path)
			}
			return nil
		})
	}
	return paths
}

// pass makes it look as if d had gone by.
func (f fixture) pass(d time.Duration) {
	times := map[string]time.Time{} // all read first, since some are links to one file
	for _, path := range f.filesUnder("dibs", "objects") {
		info, err := os.Stat(path)
		check(f.t, err)
		times[path] = info.ModTime().Add(-d)
	}
	for path, when := range times {
		check(f.t, os.Chtimes(path, when, when))
	}
}

func TestContract(t *testing.T) {
	eachKind(t, func(t *testing.T, f fixture) {
		ctx, s := t.Context(), f.store
		log := f.Git("log", "--all", "--format=%H")
		if blob, err := s.Read(ctx, "leases"); err != nil || blob.ID != "" || blob.Data != nil || exists(s.Dir()) {
			t.Fatalf("reading nothing: %v, %v; folder made: %v", blob, err, exists(s.Dir()))
		}

		stamp := s.Stamp("leases")
		first := f.put("leases", "one")
		if s.Stamp("leases") == stamp {
			t.Error("the stamp did not change")
		}
		large := strings.Repeat("0123456789", 20_000)
		second := f.put("leases", large)
		if f.Git("cat-file", "blob", "refs/dibs/leases") != large || f.Git("rev-parse", "refs/dibs/leases") != string(second) {
			t.Error("git reads something else")
		}
		for _, old := range []ID{"", first, "refs/dibs/leases"} {
			if _, err := f.swap("leases", old, "late"); !errors.Is(err, ErrStale) {
				t.Errorf("swap from %q: %v", old, err)
			}
		}
		if _, err := f.swap("notes", first, "late"); !errors.Is(err, ErrStale) {
			t.Errorf("swap of an absent ref: %v", err)
		}
		if previous, err := s.Previous(ctx, "leases"); err != nil || len(previous) != 1 || string(previous[0].Data) != "one" {
			t.Errorf("Previous = %v, %v", previous, err)
		}

		segment := f.put("journal/1-64", "")
		f.Git("gc", "--quiet", "--prune=now")
		f.put("journal/65-99", "more")
		if names, err := s.List(ctx, "journal/"); err != nil || !slices.Equal(names, []string{"journal/1-64", "journal/65-99"}) {
			t.Errorf("List = %v, %v", names, err)
		}
		check(t, os.RemoveAll(s.Dir()))
		f.want("leases", large)
		openFixture(t, f.Worktree("linked")).put("leases", "three")
		f.want("leases", "three")

		w, err := s.Lock(ctx)
		check(t, err)
		if err := w.Delete(ctx, "journal/1-64", first); !errors.Is(err, ErrStale) {
			t.Errorf("stale delete: %v", err)
		}
		check(t, w.Delete(ctx, "journal/1-64", segment))
		w.Unlock()
		if id, err := s.Resolve(ctx, "journal/1-64"); id != "" || err != nil {
			t.Errorf("after delete: %q, %v", id, err)
		}
		if problems := s.Diagnose(ctx); len(problems) > 0 {
			t.Errorf("Diagnose = %v", problems)
		}
		if f.Git("log", "--all", "--format=%H") != log || f.Git("status", "--porcelain") != "" {
			t.Error("the repository looks different")
		}
		f.fsck()

		last := f.put("leases", "four")
		check(t, s.Destroy(ctx))
		if refs := f.Git("for-each-ref", "refs/dibs"); refs != "" || exists(s.Dir()) || f.has(last) {
			t.Errorf("Destroy left refs %q, folder %v, object %v", refs, exists(s.Dir()), f.has(last))
		}
		f.fsck()
	})
}

func TestUserHooksDoNotRun(t *testing.T) {
	eachKind(t, func(t *testing.T, f fixture) {
		check(t, os.WriteFile(f.store.gitPath("hooks", "reference-transaction"), []byte("#!/bin/sh\nexit 1\n"), 0o755))
		f.Git("config", "hook.refuse.event", "reference-transaction")
		f.Git("config", "hook.refuse.command", "false")
		f.put("leases", "one")
		f.want("leases", "one")
	})
}

func TestSharedRepositoryStaysWritableForItsGroup(t *testing.T) {
	f := newFixture(t, "--shared=0660")
	f.put("leases", "one")
	check(t, filepath.Walk(f.store.Dir(), func(path string, info fs.FileInfo, err error) error {
		if perm := info.Mode().Perm(); perm>>3&7 != perm>>6 {
			t.Errorf("%s has mode %v", path, perm)
		}
		return err
	}))
}

func TestBadInputIsRefused(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"", "../heads/main", "a//b", "a.lock", ".a", "a b", "a/", "/a", "a.", "a./b", "a..b", "a.lock/b", "a/.b", "a@b", strings.Repeat("a", 200)} {
		if _, err := f.swap(name, "", "x"); err == nil || !strings.Contains(err.Error(), "not a valid name") {
			t.Errorf("%q: %v", name, err)
		}
	}
	w, err := f.store.Lock(t.Context())
	check(t, err)
	defer w.Unlock()
	if _, err := w.Swap(t.Context(), "leases", "", make([]byte, maxBlobSize+1)); !errors.Is(err, errTooLarge) {
		t.Errorf("writing too much: %v", err)
	}
	if _, err := readContent(bytes.NewReader(nil), fmt.Sprint("blob ", maxBlobSize+1), plumbing.BlobObject); !errors.Is(err, errTooLarge) {
		t.Errorf("reading too much: %v", err)
	}
	f.Git("update-ref", "refs/dibs/leases", "HEAD")
	if _, err := f.store.Read(t.Context(), "leases"); err == nil || !strings.Contains(err.Error(), "not a blob") {
		t.Errorf("reading a commit: %v", err)
	}
}

func TestLockWaitsAndGivesUp(t *testing.T) {
	f := newFixture(t)
	f.put("leases", "one")
	w, err := f.store.Lock(t.Context())
	check(t, err)
	other := openFixture(t, f.Repo)
	for _, s := range []*Store{f.store, other.store} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		if _, err := s.Lock(ctx); !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "write.lock") {
			t.Errorf("second lock: %v", err)
		}
		cancel()
	}
	other.want("leases", "one")
	w.Unlock()
	other.put("leases", "two")
	f.put("leases", "three")
}

func TestPrivateFolderDeletedWhileLocked(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open lock cannot be deleted there")
	}
	f := newFixture(t)
	old := f.put("leases", "one")
	w, err := f.store.Lock(t.Context())
	check(t, err)
	defer w.Unlock()
	check(t, os.RemoveAll(f.store.Dir()))
	_, err = w.Swap(t.Context(), "leases", old, []byte("two"))
	check(t, err)
	f.want("leases", "two")
}

func BenchmarkSwap(b *testing.B) {
	for _, size := range []int{10 << 10, 300 << 10, 3 << 20} {
		b.Run(fmt.Sprint(size>>10, "KB"), func(b *testing.B) {
			f := newFixture(b)
			data := strings.Repeat("x", size)
			for i := 0; b.Loop(); i++ {
				f.put("leases", fmt.Sprint(i)+data)
			}
		})
	}
}

func BenchmarkRead(b *testing.B) {
	for _, size := range []int{10 << 10, 300 << 10, 3 << 20} {
		b.Run(fmt.Sprint(size>>10, "KB"), func(b *testing.B) {
			f := newFixture(b)
			f.put("leases", "")
			f.put("leases", strings.Repeat("x", size))
			for b.Loop() {
				_, err := f.store.Read(b.Context(), "leases")
				check(b, err)
			}
		})
	}
}
