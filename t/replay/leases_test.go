package replay

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// TestLeases lets the agents race. Each claims a task's files, adds a line to
// each on top of main, lands that, and only then releases them.
//
// Two oracles ask nothing of dibs. One is a table of who is at work on each
// file. The other is git: two holders of a file would add their lines at the
// same place, and the second could not land.
func TestLeases(t *testing.T) {
	tasks := history(t)
	trunk, agents := newFleet(t, tasks, func(string) string { return "" })
	trunk.Must(0, "hook", "install", "pre-commit")

	r := &race{trunk: trunk, tasks: tasks}
	start := time.Now()
	group, ctx := errgroup.WithContext(t.Context())
	for _, agent := range agents {
		group.Go(func() error { return r.run(ctx, agent) })
	}
	err := group.Wait()
	t.Logf("%d agents finished %d of %d tasks in %s; %d had to wait; files held twice: %d",
		len(agents), r.done.Load(), len(tasks), time.Since(start).Round(time.Second), r.waited.Load(), r.doubled.Load())
	rig.Check(t, err)

	edits := map[string]int{}
	for _, task := range tasks {
		for _, file := range task.Files {
			edits[file]++
		}
	}
	for file, want := range edits {
		if got := strings.Count(trunk.read(file), "\n"); got != want {
			t.Errorf("main has %d of the %d edits to %s", got, want, file)
		}
	}
	if left := rig.JSON[[]lease.Lease](trunk.Repo, "list"); len(left) > 0 {
		t.Errorf("leases are left over: %v", left)
	}
	trunk.Fsck()
}

type race struct {
	trunk   checkout
	landing sync.Mutex // a checkout takes one merge at a time
	tasks   []task
	holders sync.Map // a file to the name of the agent at work on it

	taken, done, waited, doubled atomic.Int64
}

// run has an agent take tasks until none is left, or one has failed.
func (r *race) run(ctx context.Context, agent checkout) error {
	for i := r.taken.Add(1); int(i) <= len(r.tasks) && ctx.Err() == nil; i = r.taken.Add(1) {
		task := r.tasks[i-1]
		g, err := agent.claim(task)
		if err == nil && !g.Granted {
			r.waited.Add(1)
			g, err = agent.claim(task, "--wait=10m")
		}
		if err == nil && !g.Granted {
			err = fmt.Errorf("%s waited in vain for task %s: %v", agent.name, task.Merge, g.Conflicts)
		}
		if err != nil {
			return err
		}
		// Release even after a failure, so that no one is left waiting.
		if err := errors.Join(r.work(agent, task), agent.release()); err != nil {
			return err
		}
		r.done.Add(1)
	}
	return nil
}

func (r *race) work(agent checkout, task task) error {
	for _, file := range task.Files {
		if other, held := r.holders.LoadOrStore(file, agent.name); held {
			r.doubled.Add(1)
			return fmt.Errorf("%s was granted %s while %s held it", agent.name, file, other)
		}
		defer r.holders.Delete(file)
	}
	if err := agent.git("merge --quiet --ff-only main"); err != nil {
		return err
	}
	for _, file := range task.Files {
		if err := agent.write(file, agent.read(file)+"# task "+task.Merge+"\n"); err != nil {
			return err
		}
	}
	time.Sleep(*pace)
	if err := agent.git("add --all", "commit --quiet -m "+task.Merge); err != nil {
		return err
	}
	r.landing.Lock()
	defer r.landing.Unlock()
	return r.trunk.git("merge --quiet --no-edit " + agent.name)
}
