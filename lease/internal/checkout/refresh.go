package checkout

import (
	"context"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/lines"
	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

// rewriteTime is how long a file may be empty because a program is writing it anew.
const rewriteTime = 20 * time.Millisecond

// refresh brings a file's record up to date, and tells anyone whose changes have gone. The
// change is by the given call, or if that is nil, by whichever was running at the time.
func (t *Tracker) refresh(ctx context.Context, path saved.Path, by *call) *record {
	r := t.records.get(path)
	stamp, at := t.stamp(path)
	if stamp == r.Stamp {
		return r
	}
	old, suspects := *r, calls{by}
	if by == nil {
		suspects = t.Calls.suspects(path, at)
	}
	t.records.read(t.repo.Root, r)
	if len(r.content) == 0 && by == nil && time.Since(time.Unix(0, at)) < rewriteTime && slices.ContainsFunc(suspects, (*call).running) {
		time.Sleep(rewriteTime)
		stamp, _ = t.stamp(path)
		t.records.read(t.repo.Root, r)
	}
	r.Stamp = stamp
	if old.Stamp == "" || r.File != old.File || r.LeftOut != "" {
		r.fresh = true
		t.applyChange(ctx, change{old: &old, now: r, text: r.text(), suspects: suspects, by: suspects.author(at)})
	}
	t.store(r)
	return r
}

// A change is what has been found to have happened to one file.
type change struct {
	old, now *record
	text     string // as it is now
	suspects calls
	by       author
}

// applyChange gives the changed lines to their author.
func (t *Tracker) applyChange(ctx context.Context, c change) {
	if culprit := c.suspects.culprit(); culprit != nil && culprit.Command != nil && len(culprit.Wrote) < maxWatched {
		culprit.Wrote = append(culprit.Wrote, c.now.Path)
	}
	_, c.now.Base = t.head(ctx)
	if len(c.old.Blame.Marks) == 0 {
		c.now.Head = c.now.Base
	}
	if c.old.Stamp == "" {
		c.now.Blame = lines.NewBlame(c.text, string(c.by)) // only the lines that differ from HEAD will count
		return
	}
	var near []string
	c.now.Blame, near = c.old.Blame.Follow(c.text, string(c.by))
	if slices.ContainsFunc(near, c.isBystander) || t.revertedUnasked(c) {
		t.tellOfLosses(ctx, c)
	}
}

// Refresh brings up to date what is known of a file, if any session may have changed it.
func (t *Tracker) Refresh(ctx context.Context, file string) {
	path := saved.Path(file)
	if _, at := t.stamp(path); t.records.has(path) || t.Calls.suspects(path, at).culprit() != nil {
		t.refresh(ctx, path, nil)
	}
}

// catchUp looks whether the files that have someone's changes are still as they were.
// It starts no process unless some of those changes may have gone.
func (t *Tracker) catchUp(ctx context.Context) {
	var changed []saved.Path
	for _, w := range t.Watched {
		if stamp, _ := t.stamp(w.Path); stamp != w.Stamp {
			changed = append(changed, w.Path)
		}
	}
	if len(changed) > 0 && len(t.Watched) == maxWatched {
		changed = t.records.stored()
	}
	t.State.Warn(t.saveUnlessStaged(ctx, saved.Changed, changed))
}
