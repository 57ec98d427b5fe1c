package refstore

import (
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestALeftoverLockIsWaitedForOnce(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	old := f.put("leases", "one")
	f.Write(".git/refs/dibs/leases.lock", "")
	synctest.Test(t, func(t *testing.T) {
		f := openFixture(t, f.Repo)
		start := time.Now()
		check(t, os.Chtimes(f.store.refPath("leases.lock"), start, start))
		for range 5 {
			if _, err := f.swap("leases", old, "two"); err == nil || !strings.Contains(err.Error(), "leases.lock") {
				t.Errorf("Swap: %v", err)
			}
		}
		if waited := time.Since(start); waited < gitLockTimeout || waited > gitLockTimeout+200*time.Millisecond {
			t.Errorf("five writes waited for %s", waited)
		}
	})
}
