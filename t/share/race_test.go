package share

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

const maxRacers = 8

// Each contested pattern is a set of three files.
var contested = []struct {
	text  string
	files uint8
}{{"src/a.go", 1}, {"src/b.go", 2}, {"docs/c.md", 4}, {"src/**", 1 | 2}, {"*/[bc].*", 2 | 4}}

// A call is an agent's claim of some files or, with none, its release of all.
type call struct {
	agent int
	files uint8
}

var leaseModel = porcupine.Model{
	Init: func() any { return [maxRacers]uint8{} },
	Step: func(state, input, granted any) (bool, any) {
		held, c := state.([maxRacers]uint8), input.(call)
		for agent, files := range held {
			if agent != c.agent && files&c.files != 0 {
				return !granted.(bool), held
			}
		}
		held[c.agent] = c.files
		return granted.(bool), held
	},
}

// A racer is one clone, which claims, writes a note and releases, over and over.
type racer struct {
	*rig.Repo
	t       *testing.T
	id      int
	history []porcupine.Operation
	notes   map[string]bool // whether each was acknowledged

	kill  atomic.Pointer[context.CancelFunc] // ends the command that is running
	kills int
}

// run runs a command. It is sure if the remote has had the last word on it.
func (r *racer) run(args ...string) (_ rig.Result, sure bool) {
	ctx, kill := context.WithCancel(r.t.Context())
	defer kill()
	r.kill.Store(&kill)
	cmd := exec.CommandContext(ctx, r.Bin, args...)
	cmd.Dir, cmd.Env = r.Dir, r.Env
	result := rig.Run(cmd)
	offline := strings.Contains(result.Stderr, "cannot reach the remote")
	switch {
	case result.Code == -1:
		r.kills++
	case result.Code == 1 && !offline:
		r.t.Errorf("clone %d: git dibs %v: %s", r.id, args, result)
	}
	return result, !offline && (result.Code == 0 || result.Code == 2)
}

// insist repeats a command until it is sure.
func (r *racer) insist(args ...string) rig.Result {
	for {
		result, sure := r.run(args...)
		if sure || r.t.Failed() {
			return result
		}
		if strings.Contains(result.Stderr, "'git dibs sync' tries again") {
			r.run("sync")
		}
	}
}

func (r *racer) record(files uint8, granted bool, start time.Time) {
	r.history = append(r.history, porcupine.Operation{
		ClientId: r.id, Input: call{r.id, files}, Output: granted,
		Call: int64(start.Sub(epoch)), Return: int64(time.Since(epoch)),
	})
}

var epoch = time.Now()

// claim reports whether the racer now holds a pattern. After a kill or an
// outage, the claim lasts until a sync has settled it.
func (r *racer) claim(pattern int) bool {
	start, name := time.Now(), fmt.Sprint("agent", r.id)
	result, sure := r.run("claim", contested[pattern].text, "--agent", name)
	granted := result.Code == 0
	if !sure {
		r.insist("sync")
		var held []lease.Lease
		if err := json.Unmarshal([]byte(r.insist("list", "--holder", name, "--json").Stdout), &held); err != nil {
			r.t.Error(err)
		}
		granted = len(held) > 0
	}
	if sure || granted {
		r.record(contested[pattern].files, granted, start)
	}
	return granted
}

func (r *racer) race(rounds int) {
	random := rand.New(rand.NewPCG(1, uint64(r.id)))
	for round := range rounds {
		granted := r.claim(random.IntN(len(contested)))
		if round%2 == 0 {
			message := fmt.Sprintf("round %d of clone %d", round, r.id)
			result, _ := r.run("note", message)
			r.notes[message] = result.Code == 0
		}
		if start := time.Now(); granted {
			r.insist("release", "--agent", fmt.Sprint("agent", r.id))
			r.record(0, true, start)
		}
	}
	r.insist("sync")
}

func newRacer(t *testing.T, id int, c *rig.Repo, shareArgs ...string) *racer {
	c.Must(0, append([]string{"share", "origin"}, shareArgs...)...)
	return &racer{Repo: c, t: t, id: id, notes: map[string]bool{}}
}

// race has the racers run at once, and checks what came of it.
func race(t *testing.T, racers []*racer, rounds int) {
	var running sync.WaitGroup
	for _, r := range racers {
		running.Go(func() { r.race(rounds) })
	}
	running.Wait()

	var history []porcupine.Operation
	for _, r := range racers {
		history = append(history, r.history...)
	}
	if !porcupine.CheckOperations(leaseModel, history) {
		t.Errorf("the history is not linearizable: %+v", history)
	}
	denials := slices.DeleteFunc(slices.Clone(history), func(op porcupine.Operation) bool { return op.Output.(bool) })
	t.Logf("%d confirmed calls, of which %d denials", len(history), len(denials))
	if len(denials) == 0 || len(denials) == len(history) {
		t.Error("that was no contest")
	}
	for _, reader := range racers {
		checkNotes(t, reader, racers)
		reader.Fsck()
	}
}

// checkNotes wants every acknowledged note once, and no other twice, both among
// a clone's notes and in its journal.
func checkNotes(t *testing.T, reader *racer, authors []*racer) {
	var inbox board.Inbox
	var events []lease.Event
	reader.insist("sync")
	rig.Check(t, json.Unmarshal([]byte(reader.insist("notes", "--all", "--json", "--agent", "reader").Stdout), &inbox))
	rig.Check(t, json.Unmarshal([]byte(reader.insist("log", "-n", "100000", "--json").Stdout), &events))
	delivered, journalled := map[string]int{}, map[string]int{}
	for _, n := range inbox.All {
		delivered[n.Message]++
	}
	for _, e := range events {
		journalled[e.Details.Message]++
	}
	for _, author := range authors {
		for message, acknowledged := range author.notes {
			if d, j := delivered[message], journalled[message]; d > 1 || j > 1 || acknowledged && d+j != 2 {
				t.Errorf("clone %d has %q %d times, and %d times in its journal", reader.id, message, d, j)
			}
		}
	}
}

// mischief returns one racer's faults. Each kind comes round every few pushes.
func mischief(r *racer) func() fault {
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(2, uint64(r.id)))
	kill := func() { (*r.kill.Load())() }
	return func() fault {
		mu.Lock()
		defer mu.Unlock()
		f := fault{delay: time.Duration(random.IntN(8)) * time.Millisecond}
		switch random.IntN(12) {
		case 0:
			f.drop = true
		case 1:
			f.dropPush = true
		case 2, 3, 4:
			f.loseReply = true
		case 5:
			f.onPush = kill
		case 6:
			f.onPush, f.dropPush = kill, random.IntN(2) == 0
		}
		return f
	}
}

func TestRacingClonesAreLinearizable(t *testing.T) {
	t.Parallel()
	for name, serve := range map[string]func(testing.TB, *rig.Repo) server{"daemon": daemon, "http-backend": httpBackend} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			remote := newRemote(t)
			s := serve(t, remote)
			var racers []*racer
			var proxies []*proxy
			for id := range maxRacers {
				p := newProxy(t, s.addr)
				r := newRacer(t, id, clone(remote, fmt.Sprint("clone", id), s.url(p.addr)))
				p.choose(mischief(r))
				racers, proxies = append(racers, r), append(proxies, p)
			}
			race(t, racers, rig.Scale(3, 40))
			remote.Fsck()

			kills, lost := 0, 0
			for id, r := range racers {
				kills, lost = kills+r.kills, lost+int(proxies[id].lostReplies.Load())
			}
			t.Logf("%d clients killed mid-push, %d replies lost", kills, lost)
			if kills == 0 || lost == 0 {
				t.Error("the proxies did too little harm")
			}
		})
	}
}

func TestBranchThatRefusesNonFastForwards(t *testing.T) {
	t.Parallel()
	remote := newRemote(t)
	remote.Git("config", "receive.denyNonFastForwards", "true")
	remote.Git("config", "receive.denyDeletes", "true")
	remote.Git("config", "receive.hideRefs", "refs/dibs") // it takes only branches
	s := daemon(t, remote)
	var racers []*racer
	for id := range 4 {
		c := clone(remote, fmt.Sprint("clone", id), s.url(s.addr))
		if id == 0 {
			rig.Want(t, rig.Run(c.Dibs("share", "origin")), 1, "--ref")
		}
		racers = append(racers, newRacer(t, id, c, "--ref", "dibs"))
	}
	race(t, racers, rig.Scale(3, 40))
	remote.Fsck()
	if roots := remote.Git("rev-list", "--max-parents=0", "--count", "dibs"); roots != "1" || remote.Git("rev-list", "--count", "dibs") == "1" {
		t.Error("the branch is not one chain of commits")
	}
}
