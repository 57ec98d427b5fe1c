package refstore

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"
)

// fix expects exactly one problem, and fixes it.
func (f fixture) fix(what string) {
	f.t.Helper()
	problems := f.store.Diagnose(f.t.Context())
	if len(problems) != 1 || !strings.Contains(problems[0].What, what) || problems[0].Fix == nil {
		f.t.Fatalf("Diagnose = %v, want a fix for %q", problems, what)
	}
	check(f.t, problems[0].Fix(f.t.Context()))
	if problems := f.store.Diagnose(f.t.Context()); len(problems) > 0 {
		f.t.Fatalf("after the fix: %v", problems)
	}
	f.fsck()
}

func TestLostObjects(t *testing.T) {
	eachKind(t, func(t *testing.T, f fixture) {
		f.put("leases", "one")
		id := f.put("leases", "two")
		object := f.store.objectPath(id)

		check(t, os.Remove(object))
		f.want("leases", "two")
		f.fsck() // reading has healed it

		check(t, os.Remove(object))
		_, err := f.store.Resolve(t.Context(), "leases")
		check(t, err)
		f.fsck() // and so has resolving

		check(t, os.Remove(object))
		check(t, os.WriteFile(object, nil, 0o444))
		f.fix("corrupt")
		f.want("leases", "two")

		check(t, os.Remove(object))
		check(t, os.Remove(f.store.copyPath(id)))
		if _, err := f.store.Read(t.Context(), "leases"); err == nil {
			t.Fatal("a dangling ref was read")
		}
		f.fix("missing")
		f.want("leases", "one")

		check(t, os.Remove(f.store.objectPath(f.put("leases", "three"))))
		check(t, os.RemoveAll(f.store.Dir()))
		f.fix("missing")
		f.want("leases", "")
	})
}

func TestDamagedRefIsAnErrorUntilMended(t *testing.T) {
	f := newFixture(t)
	f.put("leases", "packed")
	f.Git("pack-refs", "--all")
	f.put("leases", "newest")
	for _, content := range []string{"", "garbage\n", strings.Repeat("0", 40) + "\n"} {
		f.Write(".git/refs/dibs/leases", content)
		if _, err := f.store.Read(t.Context(), "leases"); err == nil {
			t.Fatalf("%q was read", content)
		}
		f.fix("damaged ref")
		f.want("leases", "newest")
	}
}

func TestARepairThatFailsLosesNothing(t *testing.T) {
	f := newFixture(t)
	f.put("leases", "newest")
	f.Write(".git/refs/dibs/leases", "garbage\n")
	problems := f.store.Diagnose(t.Context())
	check(t, os.RemoveAll(f.store.stateDir(pending)))
	check(t, os.WriteFile(f.store.stateDir(pending), nil, 0o666)) // so that nothing can be written
	if err := problems[0].Fix(t.Context()); err == nil {
		t.Fatal("the fix has not failed")
	}
	check(t, os.Remove(f.store.stateDir(pending)))
	f.fix("damaged ref")
	f.want("leases", "newest")
}

func TestTheSameBytesCanBeStoredAgain(t *testing.T) {
	f := newFixture(t)
	for _, text := range []string{"one", "two", "one"} {
		f.put("leases", text)
		f.want("leases", text)
	}
}

func TestGitsLockIsNeverRemoved(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	old := f.put("leases", "one")
	f.Write(".git/refs/dibs/leases.lock", string(old)+"\n")
	// A killed writer of ours was waiting for it.
	check(t, f.store.files.write(f.store.markerPath(version{"leases", ID(strings.Repeat("a", 40))}, prepared), 0o666, fillRef("a")))
	if problems := f.store.Diagnose(t.Context()); len(problems) != 1 || problems[0].Fix != nil {
		t.Errorf("Diagnose = %v", problems)
	}
	w, err := f.store.Lock(t.Context())
	check(t, err)
	defer w.Unlock()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := w.Swap(ctx, "leases", old, []byte("two")); err == nil || !strings.Contains(err.Error(), "leases.lock") {
		t.Errorf("Swap: %v", err)
	}
	check(t, os.Remove(f.store.refPath("leases.lock")))
	_, err = w.Swap(t.Context(), "leases", old, []byte("two"))
	check(t, err)
}

func TestOurOwnLockIsRecovered(t *testing.T) {
	t.Parallel()
	for _, link := range []func(string, string) error{os.Link, noLink} {
		f := newFixture(t)
		f.store.files.link = link
		abandon := func() {
			w, err := f.store.Lock(t.Context())
			check(t, err)
			defer w.Unlock()
			v := version{"journal/1", ID(strings.Repeat("a", 40))}
			check(t, w.prepareLock(v))
			check(t, w.lockRef(t.Context(), f.store.refPath("journal/1.lock"), v))
		}
		abandon()
		f.fix("killed")
		abandon()
		f.put("leases", "any write will do")
		if left := f.filesUnder("refs/dibs/journal", "dibs/intent"); len(left) > 0 {
			t.Errorf("left %v", left)
		}
	}
}
