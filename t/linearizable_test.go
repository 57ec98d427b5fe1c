package t

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// A call is one command on one of contestedPatterns, each of which is a set of
// three files.
type call struct {
	agent   int
	verb    string
	pattern int
}

var contestedPatterns = []struct {
	text  string
	files uint8
}{{"src/a.go", 1}, {"src/b.go", 2}, {"docs/c.md", 4}, {"src/**", 1 | 2}, {"*/[bc].*", 2 | 4}}

// holdings are the files that each agent holds.
type holdings [6]uint8

var leaseModel = porcupine.Model{
	Init: func() any { return holdings{} },
	Step: func(state, input, output any) (bool, any) {
		held, c, code := state.(holdings), input.(call), output.(int)
		if c.verb == "release" {
			held[c.agent] = 0
			return code == 0, held
		}
		wanted := contestedPatterns[c.pattern].files
		for agent, files := range held {
			if agent != c.agent && files&wanted != 0 {
				return code == 2, held
			}
		}
		if c.verb == "claim" {
			held[c.agent] |= wanted
		}
		return code == 0, held
	},
}

// race has an agent in each of several worktrees make random calls, while git
// packs and collects beside them, and returns the history.
func race(t *testing.T, repo *rig.Repo, bin string, seed uint64) []porcupine.Operation {
	var history [len(holdings{})][]porcupine.Operation
	var agents, housekeeping sync.WaitGroup
	worktrees := make([]*rig.Repo, len(history))
	for agent := range worktrees {
		worktrees[agent] = repo.Worktree(fmt.Sprint("agent", agent))
		worktrees[agent].Bin, worktrees[agent].Env = bin, repo.Env
	}
	start := time.Now()
	for agent, w := range worktrees {
		agents.Go(func() {
			random := rand.New(rand.NewPCG(seed, uint64(agent)))
			for range rig.Scale(30, 1000) {
				c := call{agent, []string{"claim", "claim", "release", "check"}[random.IntN(4)], random.IntN(len(contestedPatterns))}
				args := []string{c.verb, contestedPatterns[c.pattern].text}
				if c.verb == "release" {
					args = args[:1]
				}
				op := porcupine.Operation{ClientId: agent, Input: c, Call: int64(time.Since(start))}
				result := rig.Run(w.Dibs(args...))
				if result.Code != 0 && result.Code != 2 {
					t.Errorf("git dibs %v: %s", args, result)
				}
				op.Output, op.Return = result.Code, int64(time.Since(start))
				history[agent] = append(history[agent], op)
			}
		})
	}
	done := make(chan struct{})
	housekeeping.Go(func() {
		for i := 0; ; i++ {
			select {
			case <-done:
				return
			default:
			}
			args := [][]string{{"gc", "--quiet"}, {"pack-refs", "--all"}}[i%2]
			if result := rig.Run(repo.Command(args...)); result.Code != 0 {
				t.Errorf("git %v beside dibs: %s", args, result)
			}
		}
	})
	agents.Wait()
	close(done)
	housekeeping.Wait()
	return slices.Concat(history[:]...)
}

func TestRacingProcessesAreLinearizable(t *testing.T) {
	t.Parallel()
	// The mutant lets go of the lock between reading and writing. On request it
	// also swaps from whatever is there by then.
	unlocked := mutant(t, "lease/internal/state/update.go", "if result, err = decide(v); ", `
		w.unlock()
		_ = w.during(ctx, func() error { return nil })
		if s.Repo.Getenv("BLIND") != "" {
			v.blob, _ = s.Refs.Resolve(ctx, LeasesRef)
		}
		if result, err = decide(v); `)
	for _, build := range []struct {
		name, bin, env string
		want           bool
	}{
		{"as built", rig.Binary(t), "BLIND=", true},
		{"by compare-and-swap alone", unlocked, "BLIND=", true},
		{"without compare-and-swap", unlocked, "BLIND=1", false},
	} {
		t.Run(build.name, func(t *testing.T) {
			t.Parallel()
			// A race need not go wrong, so a mutant gets several chances to.
			linearizable := true
			for seed := uint64(1); linearizable && (seed == 1 || !build.want && seed <= 10); seed++ {
				repo := rig.New(t)
				repo.Env = append(repo.Env, build.env)
				linearizable = porcupine.CheckOperations(leaseModel, race(t, repo, build.bin, seed))
				repo.Fsck()
			}
			if linearizable != build.want {
				t.Errorf("linearizable = %v, want %v", linearizable, build.want)
			}
		})
	}
}

// mutant builds git-dibs with one piece of one file replaced.
func mutant(t *testing.T, file, old, replacement string) string {
	rig.Binary(t) // which compiles all that does not change
	dir, path := t.TempDir(), filepath.Join(rig.Root(), file)
	source, err := os.ReadFile(path)
	if err != nil || strings.Count(string(source), old) != 1 {
		t.Fatalf("%s should have %q once: %v", file, old, err)
	}
	changed := filepath.Join(dir, "mutant.go")
	overlay, _ := json.Marshal(map[string]map[string]string{"Replace": {path: changed}})
	rig.Check(t, os.WriteFile(changed, []byte(strings.Replace(string(source), old, replacement, 1)), 0o666))
	rig.Check(t, os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o666))
	rig.Check(t, rig.Build(dir, "-overlay", filepath.Join(dir, "overlay.json")))
	return filepath.Join(dir, "git-dibs")
}
