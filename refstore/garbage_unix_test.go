//go:build unix

package refstore

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// watchGit opens the store again, with a git that stops before each command
// until before has returned. That is given the command's arguments.
func (f fixture) watchGit(before func(args string)) fixture {
	dir := f.t.TempDir()
	pipe := func(name string) *os.File {
		check(f.t, syscall.Mkfifo(filepath.Join(dir, name), 0o600))
		file, err := os.OpenFile(filepath.Join(dir, name), os.O_RDWR, 0)
		check(f.t, err)
		return file
	}
	calls, replies := pipe("calls"), pipe("replies")
	script := fmt.Sprintf("#!/bin/sh\necho \"$*\" >'%s'\nread -r _ <'%s'\nexec '%s' \"$@\"\n", calls.Name(), replies.Name(), f.Command().Path)
	// A process forked while the script is open for writing would keep it from running.
	syscall.ForkLock.RLock()
	err := os.WriteFile(filepath.Join(dir, "git"), []byte(script), 0o755)
	syscall.ForkLock.RUnlock()
	check(f.t, err)

	var watching sync.WaitGroup
	watching.Go(func() {
		for lines := bufio.NewScanner(calls); lines.Scan(); {
			before(lines.Text())
			fmt.Fprintln(replies)
		}
	})
	f.t.Cleanup(func() {
		_ = calls.Close()
		watching.Wait()
		_ = replies.Close()
	})
	watched := f.At(f.Dir)
	watched.Env = append(watched.Env, "PATH="+dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
	store := openFixture(f.t, watched).store
	store.files = f.store.files
	return fixture{f.Repo, f.t, store}
}

func (f fixture) isLocked() bool {
	probe := flock.New(f.store.writersLock.path)
	defer probe.Close()
	free, _ := probe.TryLock()
	return !free
}

func TestCollectionAsksGitOutsideTheLock(t *testing.T) {
	eachKind(t, func(t *testing.T, f fixture) {
		old := f.put("leases", "one")
		f.put("leases", "two")
		f.pass(time.Hour)
		// These read and move our own refs. Only git can write an object of an unfamiliar repository.
		allowed := []string{"rev-parse", "show-ref", "--format=%(refname)", "update-ref", "hash-object"}
		watched := f.watchGit(func(args string) {
			if f.isLocked() && !slices.ContainsFunc(allowed, func(word string) bool { return strings.Contains(args, word) }) {
				t.Errorf("ran under the writers' lock: git %s", args)
			}
		})
		last := watched.put("leases", "three")
		if f.has(old) {
			t.Error("Unlock collected nothing")
		}
		if check(t, watched.store.Destroy(t.Context())); f.has(last) {
			t.Error("Destroy collected nothing")
		}
	})
}

func TestVersionStoredAgainDuringCollectionIsKept(t *testing.T) {
	for name, writes := range map[string][]string{"live": {"one"}, "superseded again": {"one", "four"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			revived, garbage := f.put("leases", "one"), f.put("leases", "garbage")
			f.put("leases", "two")
			f.pass(time.Hour)
			f.watchGit(func(string) {
				for _, data := range writes {
					// This writer leaves the garbage to the one that is watched.
					w, err := f.store.Lock(t.Context())
					if err == nil {
						current, _ := f.store.Resolve(t.Context(), "leases")
						_, err = w.Swap(t.Context(), "leases", current, []byte(data))
						w.release()
					}
					if err != nil {
						t.Error(err)
					}
				}
			}).put("leases", "three")
			if !f.has(revived) || !exists(f.store.copyPath(revived)) || f.has(garbage) {
				t.Errorf("the version's object is there: %v, and its copy: %v; the garbage: %v",
					f.has(revived), exists(f.store.copyPath(revived)), f.has(garbage))
			}
			f.fsck()
		})
	}
}

func TestUnlockDoesNotWaitForAWriterThatHangs(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	old := f.put("leases", "one")
	f.put("leases", "two")
	f.pass(time.Hour)
	hung := flock.New(f.store.writersLock.path)
	defer hung.Close()
	f.watchGit(func(string) { _, _ = hung.TryLock() }).put("leases", "three")
	if !hung.Locked() || !f.has(old) {
		t.Errorf("the other writer has the lock: %v; the garbage is left: %v", hung.Locked(), f.has(old))
	}
	f.want("leases", "three")
}
