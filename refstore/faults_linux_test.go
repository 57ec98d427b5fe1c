package refstore

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// dropOverride makes file modes bind the calling goroutine even as root. Its
// thread is never unlocked, so it ends with the test.
func dropOverride(t *testing.T) {
	runtime.LockOSThread()
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	check(t, unix.Capset(&header, &make([]unix.CapUserData, 2)[0]))
}

func TestReadOnlyRepository(t *testing.T) {
	f := newFixture(t)
	id := f.put("leases", "one")
	check(t, os.RemoveAll(f.store.Dir()))
	f.Git("gc", "--quiet")
	check(t, os.Chmod(f.store.gitPath(), 0o555))
	t.Cleanup(func() { check(t, os.Chmod(f.store.gitPath(), 0o755)) })
	dropOverride(t)

	f.want("leases", "one")
	if _, err := f.swap("leases", id, "two"); !errors.Is(err, ErrReadOnly) {
		t.Errorf("Swap: %v", err)
	}
}

// A limit on the size of files fails a write part of the way, as a full disk does.
func TestFailedWriteChangesNothing(t *testing.T) {
	f := newFixture(t)
	id := f.put("leases", "one")
	before := fmt.Sprint(f.filesUnder("."))

	var limit syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 4 << 20, Max: limit.Max}))
	_, err := f.swap("leases", id, strings.Repeat("x", 5<<20))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	if !errors.Is(err, syscall.EFBIG) {
		t.Errorf("Swap: %v", err)
	}
	if after := fmt.Sprint(f.filesUnder(".")); after != before {
		t.Errorf("files changed from %s to %s", before, after)
	}
	f.want("leases", "one")
	f.put("leases", "two")
}
