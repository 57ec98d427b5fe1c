package refstore

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// collect collects garbage now, whether or not that is due.
func (f fixture) collect() {
	f.t.Helper()
	check(f.t, f.store.underLock(func(ctx context.Context, w *Writer) error {
		return w.collect(ctx, f.store.findGarbage(false), time.Minute)
	})(f.t.Context()))
}

func TestGarbageGoesAfterItsGrace(t *testing.T) {
	eachKind(t, func(t *testing.T, f fixture) {
		f.Git("config", "core.logAllRefUpdates", "always")
		before := len(f.filesUnder("objects"))
		f.put("notes", "kept")
		for i := range 5 {
			f.put("leases", fmt.Sprint(i))
		}
		f.collect()
		if n := len(f.filesUnder("objects")) - before; n != 6 {
			t.Errorf("%d objects within the grace period, want all 6", n)
		}
		f.pass(time.Hour)
		f.put("leases", "last")
		if objects, copies := len(f.filesUnder("objects"))-before, len(f.filesUnder("dibs/blobs")); objects != 3 || copies != 3 {
			t.Errorf("%d objects and %d copies, want the 2 live ones and the 1 just superseded", objects, copies)
		}
		f.want("notes", "kept")
		f.fsck()
	})
}

func TestGarbageThatGitWantsIsSpared(t *testing.T) {
	eachKind(t, func(t *testing.T, f fixture) {
		add := func(name string) {
			f.pass(time.Minute)
			f.Write(name, name)
			f.Git("add", name)
		}
		add("earlier")
		spared := []ID{f.put("leases", "earlier"), f.put("leases", "while live")}
		add("while live")
		spared = append(spared, f.put("leases", "once superseded"), f.put("leases", "tagged"))
		add("once superseded")
		f.Git("tag", "backup", "refs/dibs/leases")
		f.Write("logged", "logged")
		logged := f.put("notes", "logged")
		f.Git("update-ref", "-d", "refs/dibs/notes")
		f.Git("update-ref", "--create-reflog", "refs/dibs/notes", string(logged))
		f.put("notes", "next")
		garbage := f.put("leases", "garbage")
		f.put("leases", "live")

		f.pass(time.Hour)
		f.put("leases", "collects")
		for i, id := range append(spared, logged) {
			if !f.has(id) {
				t.Errorf("object %d was deleted", i)
			}
		}
		if f.has(garbage) {
			t.Error("nothing was collected")
		}
		f.fsck()
	})
}

func TestHeavyWritingShortensTheGrace(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for i := range keepCount + 50 {
		v := version{"leases", object{plumbing.BlobObject, fmt.Append(nil, i)}.id(f.store.repo.Format)}
		check(t, f.store.markPending(v))
		f.store.markSuperseded(t.Context(), v)
	}
	f.pass(2 * shortGrace)
	f.collect()
	if n := len(f.filesUnder("dibs/spent")); n != keepCount {
		t.Errorf("%d versions kept, want %d", n, keepCount)
	}

	f = newFixture(t)
	for i := range 8 {
		f.put("leases", fmt.Sprint(i)+strings.Repeat("x", keepBytes/4))
	}
	f.pass(2 * shortGrace)
	f.collect()
	if n := len(f.filesUnder("dibs/spent")); n != 4 {
		t.Errorf("%d large versions kept, want 4", n)
	}
}

func TestUsersBrokenRefsDoNotStopCollection(t *testing.T) {
	f := newFixture(t)
	old := f.put("leases", "one")
	f.put("leases", "two")
	f.Write(".git/refs/heads/dangling", strings.Repeat("a", 40))
	f.Write(".git/refs/heads/empty", "")
	f.pass(time.Hour)
	if f.put("leases", "three"); f.has(old) {
		t.Error("not collected")
	}
}

func TestNothingIsCollectedUnderARunningGC(t *testing.T) {
	f := newFixture(t)
	old := f.put("leases", "one")
	f.put("leases", "two")
	f.pass(time.Hour)
	f.Write(".git/gc.pid", "1 host")
	if f.put("leases", "three"); !f.has(old) {
		t.Error("collected under gc")
	}
	check(t, os.Remove(f.store.gitPath("gc.pid")))
	if f.put("leases", "four"); f.has(old) {
		t.Error("not collected afterwards")
	}
}

func TestAFailedSwapDoesNotDoomTheLiveVersion(t *testing.T) {
	f := newFixture(t)
	id := f.put("notes", "live")
	f.store.markSuperseded(t.Context(), version{"notes", id}) // as a writer killed before the rename leaves it
	f.pass(time.Hour)
	f.put("leases", "collects")
	f.fsck()
	f.want("notes", "live")
}
