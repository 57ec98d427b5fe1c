package t

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestClaimersAtOnce(t *testing.T) {
	t.Parallel()
	const claimers = 64
	for name, files := range map[string]int{"one file": 1, "eight files": 8, "a file each": claimers} {
		t.Run(name, func(t *testing.T) {
			repo := rig.New(t)
			winners := make([]string, claimers)
			var wg sync.WaitGroup
			for i := range claimers {
				wg.Go(func() {
					agent := fmt.Sprint("agent", i)
					switch result := rig.Run(repo.Dibs("claim", fmt.Sprintf("%d.go", i%files), "--agent", agent)); result.Code {
					case 0:
						winners[i] = agent
					case 2:
					default:
						t.Errorf("%s got no answer: %s", agent, result)
					}
				})
			}
			wg.Wait()
			winners = slices.DeleteFunc(winners, func(agent string) bool { return agent == "" })
			var holders []string
			for _, l := range rig.JSON[[]lease.Lease](repo, "list") {
				holders = append(holders, l.Agent)
			}
			slices.Sort(winners)
			if slices.Sort(holders); len(winners) != files || !slices.Equal(winners, holders) {
				t.Errorf("%d files were granted to %v, and are held by %v", files, winners, holders)
			}
		})
	}
}

// Each waiter holds its lease for a moment, through run. The journal then shows
// the order of the grants, and what was held at each.
func TestWaitersAreServedInOrder(t *testing.T) {
	t.Parallel()
	const waiters = 32
	repo, random := rig.New(t), rand.New(rand.NewPCG(1, 2))
	repo.Must(0, "claim", ".", "--agent", "gate")

	type waiter struct {
		cmd    *exec.Cmd
		files  uint8
		place  int
		killed bool
	}
	queue := map[string]*waiter{}
	for i := range waiters {
		name, wanted := fmt.Sprint("waiter", i), contestedPatterns[random.IntN(len(contestedPatterns))]
		w := &waiter{cmd: repo.Dibs("run", wanted.text, "--wait", "--agent", name, "--", "sleep", "0.01"), files: wanted.files, place: i}
		rig.Check(t, w.cmd.Start())
		t.Cleanup(func() { _ = w.cmd.Process.Kill() })
		queue[name] = w
		rig.Eventually(t, name+" queues", func() bool { return len(rig.JSON[board.Status](repo, "status").Waiting) == i+1 })
	}
	for i := range waiters {
		// The last few die when the queue is already moving, behind others.
		if i == waiters-4 {
			repo.Must(0, "release", "--agent", "gate")
		}
		if w := queue[fmt.Sprint("waiter", i)]; random.IntN(4) == 0 {
			w.killed = true
			_ = w.cmd.Process.Kill()
			_ = w.cmd.Wait()
			repo.Must(0, "release", "--agent", fmt.Sprint("waiter", i)) // in case it was being served
		}
	}
	for name, w := range queue {
		if !w.killed {
			timer := time.AfterFunc(2*time.Minute, func() { _ = w.cmd.Process.Kill() })
			if err := w.cmd.Wait(); !timer.Stop() || err != nil {
				t.Fatalf("%s was never served: %v", name, err)
			}
		}
	}

	served, holding := map[string]bool{}, map[string]bool{}
	for _, e := range rig.JSON[[]lease.Event](repo, "log", "-n", "1000") {
		w := queue[e.Agent]
		if e.Kind == lease.EventRelease {
			delete(holding, e.Agent)
		}
		if w == nil || e.Kind != lease.EventClaim {
			continue
		}
		for name, other := range queue {
			if other.files&w.files != 0 && holding[name] {
				t.Errorf("%s was granted what %s held", e.Agent, name)
			}
			if other.files&w.files != 0 && other.place < w.place && !other.killed && !served[name] {
				t.Errorf("%s was served before %s", e.Agent, name)
			}
		}
		served[e.Agent], holding[e.Agent] = true, true
	}
	for name, w := range queue {
		if !w.killed && !served[name] {
			t.Errorf("%s ran without a lease", name)
		}
	}
}
