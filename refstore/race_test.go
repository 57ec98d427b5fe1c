package refstore

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	mathrand "math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

var kills = flag.Int("kills", 30, "how many writers TestKilledWriters kills")

// TestMain lets the test binary stand in for a process that writes.
func TestMain(m *testing.M) {
	if times := os.Getenv("REFSTORE_TEST_INCREMENTS"); times != "" {
		if err := incrementHere(times); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	m.Run()
}

func incrementHere(times string) error {
	repo, err := gitrepo.Find(".", os.Environ())
	if err != nil {
		return err
	}
	store, err := Open(repo)
	for i := 0; err == nil && i < count([]byte(times)); i++ {
		var n int
		if n, err = increment(context.Background(), store); err == nil {
			fmt.Println(n)
		}
	}
	return err
}

func count(data []byte) (n int) {
	_, _ = fmt.Sscan(string(data), &n) // an absent counter is 0
	return n
}

func increment(ctx context.Context, s *Store) (int, error) {
	w, err := s.Lock(ctx)
	if err != nil {
		return 0, err
	}
	defer w.Unlock()
	for {
		blob, err := s.Read(ctx, "counter")
		if err != nil {
			return 0, err
		}
		n := count(blob.Data) + 1
		if _, err = w.Swap(ctx, "counter", blob.ID, fmt.Append(nil, n, " ", rand.Text())); !errors.Is(err, ErrStale) {
			return n, err
		}
	}
}

func (f fixture) writer(increments int) *exec.Cmd {
	self, err := os.Executable()
	check(f.t, err)
	cmd := exec.Command(self)
	cmd.Dir, cmd.Stderr = f.Dir, os.Stderr
	cmd.Env = append([]string{fmt.Sprint("REFSTORE_TEST_INCREMENTS=", increments), "GORACE=atexit_sleep_ms=0"}, f.Env...)
	return cmd
}

func (f fixture) counter() int {
	f.t.Helper()
	blob, err := f.store.Read(f.t.Context(), "counter")
	check(f.t, err)
	return count(blob.Data)
}

// meanwhile repeats each job until stop is called.
func meanwhile(jobs ...func()) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var wg sync.WaitGroup
	for _, job := range jobs {
		wg.Go(func() {
			for ctx.Err() == nil {
				job()
			}
		})
	}
	return func() {
		cancel()
		wg.Wait()
	}
}

func TestSixtyFourProcessesAllGetThrough(t *testing.T) {
	f := newFixture(t)
	var writers []*exec.Cmd
	for range 64 {
		cmd := f.writer(1)
		check(t, cmd.Start())
		writers = append(writers, cmd)
	}
	for _, cmd := range writers {
		check(t, cmd.Wait())
	}
	if n := f.counter(); n != 64 {
		t.Errorf("counted %d", n)
	}
}

func TestNoUpdateIsLostBesideGit(t *testing.T) {
	eachKind(t, func(t *testing.T, f fixture) {
		f.put("counter", "0")
		var byGit atomic.Int64
		var seen int
		stop := meanwhile(func() {
			blob, err := f.store.Read(t.Context(), "counter")
			if err != nil || count(blob.Data) < seen {
				t.Errorf("read %q after %d: %v", blob.Data, seen, err)
			}
			seen = count(blob.Data)
			write := f.Command("hash-object", "-w", "--stdin")
			write.Stdin = strings.NewReader(fmt.Sprint(seen+1, " ", rand.Text()))
			id, _ := write.Output()
			// With the same care over packed-refs, or this git would lose updates by itself.
			if f.store.command(t.Context(), "update-ref", "refs/dibs/counter", strings.TrimSpace(string(id)), string(blob.ID)).Run() == nil {
				byGit.Add(1)
				time.Sleep(10 * time.Millisecond) // or it starves writers that need a subprocess too
			}
		}, func() { _ = f.Command("pack-refs", "--all").Run() })
		ours := f.race(6, &byGit)
		stop()
		if n := f.counter(); n != ours+int(byGit.Load()) {
			t.Errorf("counted %d, after %d updates of ours and %d of git's", n, ours, byGit.Load())
		}
		f.fsck()
	})
}

// Git trusts its copy of packed-refs while the file has the same inode, size
// and second, all of which two quick runs of pack-refs can preserve. So it must
// not read the file before it has the ref's lock. Here it never gets the lock,
// and would die of the file if it read it.
func TestPackedRefsAreReadOnlyOnceTheRefIsLocked(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "--shared=group")
	old := f.put("leases", "old")
	f.Git("pack-refs", "--all")
	f.Write(".git/packed-refs", "damaged\n")
	f.Write(".git/refs/dibs/leases.lock", "")
	if _, err := f.swap("leases", old, "new"); err == nil || !strings.Contains(err.Error(), "leases.lock") {
		t.Errorf("want git to give up on the lock, got %v", err)
	}
}

func TestNoUpdateIsLostBesideGC(t *testing.T) {
	eachKind(t, func(t *testing.T, f fixture) {
		var runs atomic.Int64
		stop := meanwhile(func() {
			if f.Command("gc", "--quiet", "--prune=now").Run() == nil {
				runs.Add(1)
			}
		})
		ours := f.race(8, &runs)
		stop()
		if n := f.counter(); n != ours {
			t.Errorf("counted %d of %d", n, ours)
		}
		f.fsck()
	})
}

// race increments the counter from two goroutines, and returns how often. Each
// does so at least atLeast times, and goes on until git has succeeded in between.
func (f fixture) race(atLeast int, byGit *atomic.Int64) int {
	const atMost = 500
	var ours atomic.Int64
	var wg sync.WaitGroup
	before := byGit.Load()
	// Git may have been nearly done with the first when the race began.
	gitSucceeded := func() bool { return byGit.Load() >= before+2 }
	for range 2 {
		wg.Go(func() {
			for i := 0; i < atLeast || i < atMost && !gitSucceeded(); i++ {
				if _, err := increment(f.t.Context(), f.store); err != nil {
					f.t.Error(err)
					return
				}
				ours.Add(1)
				time.Sleep(time.Duration(2+i) * time.Millisecond) // ever longer, so that even a slow git gets in
			}
		})
	}
	if wg.Wait(); !gitSucceeded() {
		f.t.Error("git never succeeded during the race, so the test shows nothing")
	}
	return int(ours.Load())
}

func TestKilledWriters(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	random := mathrand.New(mathrand.NewPCG(1, 2))
	stop := meanwhile(func() { _ = f.Command("gc", "--quiet", "--prune=now").Run() })
	defer stop()
	for range *kills {
		cmd := f.writer(1 << 30)
		stdout, err := cmd.StdoutPipe()
		check(t, err)
		check(t, cmd.Start())
		lines := bufio.NewScanner(stdout)
		if !lines.Scan() {
			t.Fatal("the writer after a killed one failed")
		}
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		check(t, cmd.Process.Kill())
		acknowledged := count(lines.Bytes())
		for lines.Scan() {
			acknowledged = count(lines.Bytes())
		}
		_ = cmd.Wait()
		if n := f.counter(); n != acknowledged && n != acknowledged+1 {
			t.Fatalf("counted %d, after %d were acknowledged", n, acknowledged)
		}
	}
	stop()
	f.pass(time.Hour)
	f.put("counter", "done")
	f.fsck()
	if left := f.filesUnder("dibs/blobs", "dibs/pending", "dibs/intent"); len(left) != 2 {
		t.Errorf("want the last two copies, and found %v", left)
	}
}
