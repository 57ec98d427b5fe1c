package faults

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestKilledWritersLoseNothing(t *testing.T) {
	t.Parallel()
	repo, random := rig.New(t), rand.New(rand.NewPCG(1, 9))
	done := make(chan struct{})
	var gc sync.WaitGroup
	gc.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(10 * time.Millisecond):
				// It can trip over what it has itself just pruned from under a writer.
				_ = repo.Command("gc", "--quiet", "--prune=now").Run()
			}
		}
	})
	stop := sync.OnceFunc(func() { close(done); gc.Wait() })
	defer stop()

	var acknowledged []string
	write := func(i int) []string {
		return []string{[]string{"claim", "note"}[i/2%2], fmt.Sprintf("%d.go", i), "--agent", "writer"}
	}
	took := 10 * time.Millisecond
	for i, kills := 0, 0; kills < rig.Scale(60, 1000); i += 2 {
		cmd := repo.Dibs(write(i)...)
		rig.Check(t, cmd.Start())
		time.Sleep(time.Duration(random.Int64N(int64(took))))
		_ = cmd.Process.Kill()
		switch _ = cmd.Wait(); cmd.ProcessState.ExitCode() {
		case 0:
			acknowledged = append(acknowledged, write(i)[1])
		case -1:
			kills++
		default:
			t.Fatalf("git dibs %v: %v", write(i), cmd.ProcessState)
		}
		start := time.Now()
		repo.Must(0, write(i+1)...)
		took, acknowledged = time.Since(start), append(acknowledged, write(i + 1)[1])
	}
	stop()

	var stored []string
	for _, l := range rig.JSON[[]lease.Lease](repo, "list") {
		stored = append(stored, l.Patterns...)
	}
	for _, n := range rig.JSON[board.Inbox](repo, "notes").All {
		stored = append(stored, n.Message)
	}
	for _, text := range acknowledged {
		if !slices.Contains(stored, text) {
			t.Errorf("%s was acknowledged, and is lost", text)
		}
	}
	repo.Must(0, "log", "-n", "100000")
	repo.Fsck()
}
