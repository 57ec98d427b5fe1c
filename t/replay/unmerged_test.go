package replay

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// TestUnmerged has agents release their files before their branches land, which
// is where leases alone stop helping. The agents take turns, so that what each
// one lacks at its claim is known exactly, and the seed makes both runs alike.
func TestUnmerged(t *testing.T) {
	tasks := history(t)
	for _, setting := range []string{"warn", "off"} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			r := newRelay(t, tasks)
			r.trunk.Git("config", "dibs.unmerged", setting)
			for turn, task := range tasks {
				r.landDue(turn)
				r.work(turn, task)
			}
			t.Logf("%d tasks, %d merges, %d squashes, %d edits, of which %d on top of an unmerged change",
				len(tasks), r.merges, r.squashes, r.edits, r.exposed)
			t.Logf("dibs.unmerged=%s: edits on top of an unmerged change without a warning: %d", setting, len(r.unwarned))
			t.Logf("dibs.unmerged=%s: warnings about a change that had already arrived: %d of %d", setting, len(r.stale), r.warnings)
			switch {
			case r.exposed == 0:
				t.Error("no edit met an unmerged change, so the replay shows nothing")
			case setting == "off" && r.warnings > 0:
				t.Errorf("there were %d warnings", r.warnings)
			case setting == "warn" && len(r.unwarned)+len(r.stale) > 0:
				t.Error(strings.Join(slices.Concat(r.unwarned, r.stale), "\n"))
			}
		})
	}
}

// A relay is a fleet that takes turns, and the oracle's record of it. Every edit
// writes a line that names its task, so a file shows whose changes it holds.
type relay struct {
	t       *testing.T
	random  *rand.Rand
	trunk   checkout
	landed  map[string]bool // by the task's line
	workers []*worker

	merges, squashes, edits, exposed, warnings int
	unwarned, stale                            []string
}

type worker struct {
	checkout
	has      map[string]bool // the tasks that have reached it, even if since overwritten
	dirty    bool
	due      int // the turn at which its branch lands; 0 with nothing to land
	squashed bool
}

func newRelay(t *testing.T, tasks []task) *relay {
	trunk, agents := newFleet(t, tasks, blank)
	r := &relay{t: t, random: rand.New(rand.NewPCG(1, 1)), trunk: trunk, landed: map[string]bool{}}
	for _, agent := range agents {
		r.workers = append(r.workers, &worker{checkout: agent, has: map[string]bool{}})
	}
	return r
}

// An edit replaces the first line of one of a file's sections. Edits to the same
// section conflict, and those to different ones merge.
const (
	sections      = 4
	sectionLength = 6
	taskPrefix    = "# task "
)

func blank(file string) string {
	var text strings.Builder
	for i := range sections * sectionLength {
		fmt.Fprintf(&text, "# %s, line %d\n", file, i+1)
	}
	return text.String()
}

func (r *relay) work(turn int, task task) {
	w := r.workers[turn%len(r.workers)]
	r.prepare(w)
	g, err := w.claim(task)
	rig.Check(r.t, err)
	if !g.Granted {
		r.t.Fatalf("task %s was denied, though no one holds anything: %v", task.Merge, g.Conflicts)
	}
	line := taskPrefix + task.Merge + "\n"
	for _, file := range task.Files {
		r.judge(w, task, file, slices.DeleteFunc(slices.Clone(g.Unmerged), func(u lease.Unmerged) bool { return u.Path != file }))
		lines := slices.Collect(strings.Lines(cmp.Or(w.read(file), blank(file))))
		lines[r.random.IntN(sections)*sectionLength] = line
		rig.Check(r.t, w.write(file, strings.Join(lines, "")))
	}
	for _, u := range g.Unmerged {
		if !slices.Contains(task.Files, u.Path) {
			r.t.Errorf("task %s was warned of a file that it did not claim: %v", task.Merge, u)
		}
	}
	time.Sleep(*pace)
	w.has[line], w.dirty = true, true
	if r.random.IntN(4) > 0 { // or else it commits only when it must
		r.commit(w)
	}
	rig.Check(r.t, w.release())
	if w.due == 0 { // some are so late that the agent's next task joins the branch
		w.due = turn + 2 + r.random.IntN(10)
	}
}

// prepare brings main into a worktree before a task, or now and then does not.
// The agent's own lines win a conflict.
func (r *relay) prepare(w *worker) {
	r.commit(w)
	switch choice := r.random.IntN(3); {
	case w.squashed:
		rig.Check(r.t, w.git("reset --quiet --hard main"))
	case choice == 0:
		rig.Check(r.t, w.git("merge --quiet --no-edit -X ours main"))
	case choice == 1:
		rig.Check(r.t, w.git("rebase --quiet -X theirs main"))
	default:
		return
	}
	w.squashed = false
	maps.Copy(w.has, r.landed)
}

func (r *relay) commit(w *worker) {
	if w.dirty {
		rig.Check(r.t, w.git("add --all", "commit --quiet -m work"))
		w.dirty = false
	}
}

// landDue lands the branches whose turn has come. Their worktrees stay as they
// are, and a squash's message does not say what it squashed.
func (r *relay) landDue(turn int) {
	for _, w := range r.workers {
		if w.due == 0 || w.due > turn {
			continue
		}
		r.commit(w)
		if w.due, w.squashed = 0, r.random.IntN(2) == 0; w.squashed {
			r.squashes++
			rig.Check(r.t, r.trunk.git("merge --quiet --squash -X theirs "+w.name, "commit --quiet -m squash"))
		} else {
			r.merges++
			rig.Check(r.t, r.trunk.git("merge --quiet --no-ff --no-edit -X theirs "+w.name))
		}
		maps.Copy(r.landed, w.has)
	}
}

// judge holds the warnings about a file to what w lacks: a warning must name each
// branch that has such a change, and no other.
func (r *relay) judge(w *worker, task task, file string, warnings []lease.Unmerged) {
	lacked := map[string]bool{}
	look := func(in checkout, landed bool) {
		for line := range strings.Lines(in.read(file)) {
			if strings.HasPrefix(line, taskPrefix) && !w.has[line] && r.landed[line] == landed {
				lacked[in.name] = true
			}
		}
	}
	look(r.trunk, true)
	for _, other := range r.workers {
		look(other.checkout, false)
	}
	r.edits++
	r.warnings += len(warnings)
	if len(lacked) > 0 {
		r.exposed++
	}
	for _, u := range warnings {
		if !lacked[u.Branch] {
			r.stale = append(r.stale, fmt.Sprintf("task %s: %s was warned needlessly: %+v", task.Merge, w.name, u))
		}
		delete(lacked, u.Branch)
	}
	if len(lacked) > 0 {
		r.unwarned = append(r.unwarned, fmt.Sprintf("task %s: %s was not warned of %s on %v", task.Merge, w.name, file, slices.Sorted(maps.Keys(lacked))))
	}
}
