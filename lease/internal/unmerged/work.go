package unmerged

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/pattern"
)

// Work is a worktree's changes to some paths, in a form that lets any clone
// recognise them when they arrive. It holds none of their contents.
type Work struct {
	Branch string   `json:"branch,omitempty"`
	Commit string   `json:"commit,omitempty"`
	Paths  []string `json:"paths,omitempty"`
	Dirty  bool     `json:"dirty,omitempty"` // some of it was not committed

	Fork     string           `json:"fork,omitempty"`  // the commit of trunk that it starts from
	Clone    string           `json:"clone,omitempty"` // in any other, a branch of that name is another branch
	Worktree string           `json:"worktree,omitempty"`
	Traces   map[string]Trace `json:"traces,omitempty"` // by path

	// Landing is a commit of the remote's trunk that has the work. Only the
	// clone that it came from can tell, if the work was rewritten on its way.
	Landing string `json:"landing,omitempty"`
}

// A Trace identifies the change to one file. It is empty for a deletion.
type Trace struct {
	Mode string `json:"mode,omitempty"`
	Blob string `json:"blob,omitempty"`
	Base string `json:"base,omitempty"`        // the blob that was changed
	Edit uint64 `json:"edit,omitempty,string"` // the same wherever the change is replayed
}

// Pending returns this worktree's changes to the given paths that are not on
// trunk. It has no Paths if there are none. Commits to the local trunk are
// pending until they are pushed, if it has a remote-tracking branch.
func (s *Survey) Pending(ctx context.Context, patterns []pattern.Pattern) (Work, error) {
	v, err := s.open(ctx)
	if err != nil {
		return Work{}, err
	}
	defer v.close()
	if len(v.trunks) == 0 {
		return Work{}, ErrNoTrunk
	}
	j := v.judge()
	edits, err := j.pending(ctx, v.here, target{known: tips(v.destinations(v.here.branch)...)}, newScope(patterns))
	if err != nil {
		return Work{}, err
	}
	w := Work{Branch: v.here.branch, Commit: v.here.tip}
	if len(edits) > 0 {
		w.Fork, w.Clone, w.Worktree, w.Traces = edits[0].fork, s.clone(), s.Repo.ID, map[string]Trace{}
	}
	for _, e := range edits {
		var trace Trace
		if e.now.exists() {
			trace = Trace{Mode: e.now.mode, Blob: e.now.id, Base: e.base.id}
			if before, after := j.text(ctx, e.base), j.text(ctx, e.now); before != nil && after != nil {
				trace.Edit = after.sum - before.sum
			}
		}
		w.Paths, w.Traces[e.path], w.Dirty = append(w.Paths, e.path), trace, w.Dirty || e.now != e.tip
	}
	return w, nil
}

// Landed reports whether the work is on trunk now. In the clone that it came
// from, the work is whatever its branch has since made of those paths, so work
// that was taken back has nothing left to land. If the branch is gone, or in
// another clone, it is the work as recorded.
func (s *Survey) Landed(ctx context.Context, w Work) (bool, error) {
	j, err := s.openFor(ctx, w)
	if err != nil {
		return false, err
	}
	defer j.close()
	return j.landed(ctx, w, target{known: tips(j.destinations(w.Branch)...)})
}

// Upstream returns the tip of the remote-tracking trunk, or "" if there is none.
func (s *Survey) Upstream(ctx context.Context) (string, error) {
	trunks, err := findTrunks(ctx, s.Repo, s.Trunk)
	if i := slices.IndexFunc(trunks, func(t *site) bool { return t.remote }); i >= 0 {
		return trunks[i].tip, nil
	}
	return "", err
}

// LandedIn is Landed for one commit of trunk.
func (s *Survey) LandedIn(ctx context.Context, w Work, commit string) (bool, error) {
	j, err := s.openFor(ctx, w)
	if err != nil {
		return false, err
	}
	defer j.close()
	return j.landed(ctx, w, target{known: []string{commit}})
}

func (j *judge) landed(ctx context.Context, w Work, trunk target) (bool, error) {
	if len(w.Paths) == 0 || len(trunk.known) == 0 {
		return len(w.Paths) == 0, nil
	}
	homes, err := j.homes(ctx, w)
	if err != nil {
		return false, err
	}
	if homes == nil {
		return j.reached(ctx, w, trunk)
	}
	for _, home := range homes {
		left, err := j.pending(ctx, home, trunk, only(w.Paths))
		switch {
		case err != nil, len(left) > 0 && home == homes[0]:
			return false, err
		case len(left) > 0: // which may be the worktree's next task
			return j.reached(ctx, w, trunk)
		}
	}
	if j.stashed(ctx, w.Paths, w.Branch, homes[0].branch) {
		return j.reached(ctx, w, trunk)
	}
	return true, nil
}

// Has reports whether this worktree already has the work, as it was recorded
// or as its branch has it now.
func (s *Survey) Has(ctx context.Context, w Work) (bool, error) {
	j, err := s.openFor(ctx, w)
	if err != nil {
		return false, err
	}
	defer j.close()
	here := target{known: tips(j.here), here: true}
	if ok, err := j.reached(ctx, w, here); ok || err != nil {
		return ok, err
	}
	homes, err := j.homes(ctx, w)
	if len(homes) == 0 {
		return false, err
	}
	// A branch that holds none of the work proves nothing by being contained in ours.
	trunk := target{known: tips(j.destinations(w.Branch)...)}
	if left, err := j.pending(ctx, homes[0], trunk, only(w.Paths)); len(left) == 0 {
		return false, err
	}
	return j.covers(ctx, here, homes[0], w.Paths)
}

func (j *judge) pending(ctx context.Context, s *site, t target, sc scope) ([]edit, error) {
	edits, err := j.edits(ctx, s, t.known, sc)
	if err != nil {
		return nil, err
	}
	return j.lacking(ctx, edits, t)
}

// covers reports whether a target has all that a site did to the paths.
func (j *judge) covers(ctx context.Context, t target, s *site, paths []string) (bool, error) {
	if _, related, err := j.forkPoint(ctx, s.tip, t.known); !related {
		return false, err
	}
	left, err := j.pending(ctx, s, t, only(paths))
	return len(left) == 0 && err == nil, err
}

// reached reports whether the work, as it was recorded, has arrived in t.
func (j *judge) reached(ctx context.Context, w Work, t target) (bool, error) {
	if w.Landing != "" && j.objects.hasCommit(ctx, w.Landing) {
		if base, err := j.mergeBase(ctx, w.Landing, t.known); base == w.Landing || err != nil {
			return err == nil, err
		}
	}
	if !w.Dirty && w.Commit != "" && j.objects.hasCommit(ctx, w.Commit) {
		return j.covers(ctx, t, &site{tip: w.Commit}, w.Paths)
	}
	var since []string
	if w.Fork != "" && j.objects.hasCommit(ctx, w.Fork) {
		since = []string{w.Fork}
	}
	steps, err := j.steps(ctx, t.known, since, w.Paths)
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
			// With no telling which steps are older than the work, one that
			// it merely went back to must not pass for its arrival.
			newest := steps[path][len(steps[path])-1]
			steps[path] = slices.DeleteFunc(steps[path], func(s step) bool {
				return s != newest && s.to.id == trace.Blob && s.from.id != trace.Base
			})
		}
		now := version{trace.Mode, trace.Blob}
		e := edit{path: path, tip: now, now: now, theirs: steps[path]}
		if e.base = (version{trace.Mode, trace.Base}); trace.Base == "" || e.base == now {
			e.base = version{}
		}
		edits = append(edits, e)
	}
	if t.here {
		if err := j.addUncommitted(ctx, edits); err != nil {
			return false, err
		}
	}
	return !slices.ContainsFunc(edits, func(e edit) bool { return !j.traced(ctx, e, w.Traces[e.path].Edit) }), ctx.Err()
}

// traced reports whether an edit that is known only by its trace has arrived.
func (j *judge) traced(ctx context.Context, e edit, fingerprint uint64) bool {
	return slices.ContainsFunc(e.theirs, func(s step) bool { return s.to == e.now }) ||
		j.replayed(ctx, fingerprint, e.theirs) ||
		e.base.exists() && j.arrived(ctx, e.base, e.now, e.theirs)
}

// openFor checks work that may have come from another machine, before any of it reaches git.
func (s *Survey) openFor(ctx context.Context, w Work) (*judge, error) {
	ids := []string{w.Commit, w.Fork, w.Landing}
	for _, trace := range w.Traces {
		ids = append(ids, trace.Blob, trace.Base)
	}
	for _, id := range ids {
		if id != "" && !s.Repo.Format.IsID(id) {
			return nil, fmt.Errorf("unmerged work names %.80q, which is not an object id", id)
		}
	}
	for _, path := range w.Paths {
		if !fs.ValidPath(strings.ToValidUTF8(path, "_")) || path == "." || strings.Contains(path, "\x00") ||
			os.PathSeparator == '\\' && strings.ContainsAny(path, `\:`) {
			return nil, fmt.Errorf("unmerged work names %.80q, which is not a path in a repository", path)
		}
	}
	v, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	return v.judge(), nil
}
