package work

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// Recorded is work as a hold or a publication has it.
type Recorded struct {
	ledger.Work
	Ours bool // it was done in this clone; in any other, a branch of that name is another branch
}

// Pending returns this worktree's changes to the given paths that are not on
// trunk. It has no Paths if there are none. Commits to the local trunk are
// pending until they are pushed, if it has a remote-tracking branch.
func (f *Finder) Pending(ctx context.Context, patterns []pattern.Pattern) (ledger.Work, error) {
	return f.pendingWork(ctx, newScope(patterns), func(c *comparer, edits []edit) ledger.Work { return c.record(ctx, edits) })
}

func (f *Finder) pendingWork(ctx context.Context, sc scope, record func(*comparer, []edit) ledger.Work) (ledger.Work, error) {
	if f.Repo.Jujutsu() {
		return ledger.Work{}, errJujutsu
	}
	r, err := f.open(ctx)
	if err != nil {
		return ledger.Work{}, err
	}
	defer r.close()
	if len(r.trunks) == 0 {
		return ledger.Work{}, ErrNoTrunk
	}
	c := r.comparer()
	edits, err := c.pending(ctx, r.here, destination{known: tips(r.destinations(r.here.branch)...)}, sc)
	if err != nil {
		return ledger.Work{}, err
	}
	return record(c, edits), ctx.Err()
}

// record returns this worktree's edits as the ledger keeps them.
func (c *comparer) record(ctx context.Context, edits []edit) ledger.Work {
	w := ledger.Work{Branch: c.here.branch, Commit: c.here.tip}
	if len(edits) > 0 {
		w.Fork, w.Worktree, w.Traces = edits[0].fork, c.Repo.ID, map[string]ledger.Trace{}
	}
	for _, e := range edits {
		var trace ledger.Trace
		if e.now.Exists() {
			trace = ledger.Trace{Mode: e.now.Mode, Blob: e.now.ID, Base: e.base.ID}
			if before, after := c.text(ctx, e.base), c.text(ctx, e.now); before != nil && after != nil {
				trace.Edit = after.Sum - before.Sum
			}
		}
		w.Paths, w.Traces[e.path], w.Dirty = append(w.Paths, e.path), trace, w.Dirty || e.now != e.tip
	}
	return w
}

// Landed reports whether the work is on trunk now, or in a given commit of trunk.
//
// In the clone that it came from, it follows the work's branch: after an amend it
// is the amended change that must land, and a change that was undone counts as
// landed. If the branch is gone, or in another clone, it goes by the record.
func (f *Finder) Landed(ctx context.Context, w Recorded, in ...string) (bool, error) {
	c, err := f.openFor(ctx, w)
	if err != nil {
		return false, err
	}
	defer c.close()
	if in == nil {
		in = tips(c.destinations(w.Branch)...)
	}
	return c.landed(ctx, w, destination{known: in})
}

func (c *comparer) landed(ctx context.Context, w Recorded, trunk destination) (bool, error) {
	if len(w.Paths) == 0 || len(trunk.known) == 0 {
		return len(w.Paths) == 0, nil
	}
	whereabouts, err := c.whereabouts(ctx, w)
	if err != nil {
		return false, err
	}
	if whereabouts == nil {
		return c.reached(ctx, w, trunk)
	}
	for _, s := range whereabouts {
		left, err := c.pending(ctx, s, trunk, only(w.Paths))
		switch {
		case err != nil, len(left) > 0 && s == whereabouts[0]:
			return false, err
		case len(left) > 0: // these may belong to the worktree's next task, so go by the record
			return c.reached(ctx, w, trunk)
		}
	}
	if w.Dirty && c.mislaid(w.Worktree) || slices.ContainsFunc(w.Paths, c.stashed(ctx, w.Branch, whereabouts[0].branch)) {
		return c.reached(ctx, w, trunk)
	}
	return true, nil
}

// Has reports whether this worktree already has the work, as it was recorded
// or as its branch has it now.
func (f *Finder) Has(ctx context.Context, w Recorded) (bool, error) {
	c, err := f.openFor(ctx, w)
	if err != nil {
		return false, err
	}
	defer c.close()
	here := destination{known: tips(c.here), here: true}
	if ok, err := c.reached(ctx, w, here); ok || err != nil {
		return ok, err
	}
	whereabouts, err := c.whereabouts(ctx, w)
	if len(whereabouts) == 0 {
		return false, err
	}
	// If the branch no longer has the work, our having all of the branch proves nothing.
	trunk := destination{known: tips(c.destinations(w.Branch)...)}
	if left, err := c.pending(ctx, whereabouts[0], trunk, only(w.Paths)); len(left) == 0 {
		return false, err
	}
	return c.covers(ctx, here, whereabouts[0], w.Paths)
}

func (c *comparer) pending(ctx context.Context, s *side, t destination, sc scope) ([]edit, error) {
	edits, err := c.edits(ctx, s, t.known, sc)
	if err != nil {
		return nil, err
	}
	return c.lacking(ctx, edits, t)
}

// covers reports whether a destination has all that a side did to the paths.
func (c *comparer) covers(ctx context.Context, t destination, s *side, paths []string) (bool, error) {
	if _, related, err := c.history.ForkPoint(ctx, s.tip, t.known); !related {
		return false, err
	}
	left, err := c.pending(ctx, s, t, only(paths))
	return len(left) == 0 && err == nil, err
}

// reached reports whether the work, as it was recorded, has arrived in t.
func (c *comparer) reached(ctx context.Context, w Recorded, t destination) (bool, error) {
	if w.Landing != "" && c.objects.HasCommit(ctx, w.Landing) {
		if base, err := c.history.MergeBase(ctx, w.Landing, t.known); base == w.Landing || err != nil {
			return err == nil, err
		}
	}
	if !w.Dirty && w.Commit != "" && c.objects.HasCommit(ctx, w.Commit) {
		return c.covers(ctx, t, &side{tip: w.Commit}, w.Paths)
	}
	var since []string
	if w.Fork != "" && c.objects.HasCommit(ctx, w.Fork) {
		since = []string{w.Fork}
	}
	steps, err := c.history.Steps(ctx, t.known, since, w.Paths)
	if err != nil {
		return false, err
	}
	var edits []edit
	for _, path := range w.Paths {
		trace, ok := w.Traces[path]
		if !ok {
			return false, nil
		}
		if since == nil && len(steps[path]) > 1 {
			// We cannot tell which steps are older than the work. If the work reverts the
			// file to an old version, the step that made that version is not its arrival.
			newest := steps[path][len(steps[path])-1]
			steps[path] = slices.DeleteFunc(steps[path], func(s git.Step) bool {
				return s != newest && s.To.ID == trace.Blob && s.From.ID != trace.Base
			})
		}
		now := git.Version{Mode: trace.Mode, ID: trace.Blob}
		e := edit{path: path, tip: now, now: now, theirs: steps[path]}
		if e.base = (git.Version{Mode: trace.Mode, ID: trace.Base}); trace.Base == "" || e.base == now {
			e.base = git.Version{}
		}
		edits = append(edits, e)
	}
	if t.here {
		if err := c.addUncommitted(ctx, edits); err != nil {
			return false, err
		}
	}
	return !slices.ContainsFunc(edits, func(e edit) bool { return !c.traced(ctx, e, w.Traces[e.path].Edit) }), ctx.Err()
}

// traced reports whether an edit that is known only by its trace has arrived.
func (c *comparer) traced(ctx context.Context, e edit, fingerprint uint64) bool {
	return slices.ContainsFunc(e.theirs, func(s git.Step) bool { return s.To == e.now }) ||
		c.replayed(ctx, fingerprint, e.theirs) ||
		e.base.Exists() && c.arrived(ctx, e.base, e.now, e.theirs)
}

// openFor checks work that may have come from another machine, before any of it reaches git.
func (f *Finder) openFor(ctx context.Context, w Recorded) (*comparer, error) {
	ids := []string{w.Commit, w.Fork, w.Landing}
	for _, trace := range w.Traces {
		ids = append(ids, trace.Blob, trace.Base)
	}
	for _, id := range ids {
		if id != "" && !f.Repo.Format.IsID(id) {
			return nil, fmt.Errorf("unmerged work names %.80q, which is not an object id", id)
		}
	}
	for _, path := range w.Paths {
		if !fs.ValidPath(strings.ToValidUTF8(path, "_")) || path == "." || strings.Contains(path, "\x00") ||
			os.PathSeparator == '\\' && strings.ContainsAny(path, `\:`) {
			return nil, fmt.Errorf("unmerged work names %.80q, which is not a path in a repository", path)
		}
	}
	r, err := f.open(ctx)
	if err != nil {
		return nil, err
	}
	return r.comparer(), nil
}
