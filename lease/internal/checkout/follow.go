package checkout

import (
	"context"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/lines"
	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

// follow brings a file's record up to date, and tells anyone whose changes have gone. The
// change is by the given call, or if that is nil, by whichever was running at the time.
func (t *Tracker) follow(ctx context.Context, path saved.Path, by *call) *record {
	old := t.record(path)
	stamp, at := t.stamp(path)
	if stamp == old.Stamp {
		return old
	}
	r := *old
	r.File, r.content = saved.Read(t.repo.Root, path)
	suspects := []*call{by}
	if by == nil {
		suspects = t.suspects(path, at)
	}
	// A program that is still running may have emptied the file only to write it again.
	if len(r.content) == 0 && by == nil && time.Since(time.Unix(0, at)) < rewriteTime && slices.ContainsFunc(suspects, func(c *call) bool { return c.End == 0 }) {
		time.Sleep(rewriteTime)
		stamp, _ = t.stamp(path)
		r.File, r.content = saved.Read(t.repo.Root, path)
	}
	if r.Stamp = stamp; old.Stamp == "" || r.File != old.File || r.LeftOut != "" {
		r.fresh = true
		t.blame(ctx, old, &r, suspects)
	}
	t.keep(&r)
	return &r
}

const rewriteTime = 20 * time.Millisecond

// blame gives the lines that differ between two records of a file to whoever changed them.
func (t *Tracker) blame(ctx context.Context, old, r *record, suspects []*call) {
	var by author
	if c := culprit(suspects); c != nil {
		if by = c.By; c.Command != nil && len(c.Wrote) < maxWatched {
			c.Wrote = append(c.Wrote, r.Path)
		}
	}
	_, head := t.head(ctx)
	if len(old.Blame.Marks) == 0 {
		r.Head = head
	}
	text := r.text()
	if old.Stamp == "" {
		r.Blame = lines.NewBlame(text, string(by)) // only the lines that differ from HEAD will count
		return
	}
	var near []string
	r.Blame, near = old.Blame.Follow(text, string(by))
	bystander := func(a string) bool { return author(a).session() != onlySession(suspects) }
	if !slices.ContainsFunc(near, bystander) {
		return
	}
	// Only git knows which of the marks are of changes that have not been committed.
	base, uncommitted := t.committed(ctx, head, r.Path), old.Blame
	for _, commit := range append(t.visitedSince(ctx, old.Head, head), old.Head) {
		if commit != head {
			uncommitted = uncommitted.Since(t.committed(ctx, commit, r.Path))
		}
	}
	uncommitted = uncommitted.Since(base)
	r.Blame, _ = uncommitted.Follow(text, string(by))
	for _, a := range uncommitted.Undone(r.Blame, base) {
		if bystander(a) {
			name, _ := t.view.SessionName(by.session())
			t.tell(author(a), lease.Incident{Kind: lease.ChangesGone, Agent: name, Paths: []string{string(r.Path)}, Subject: t.saveGone(old)})
		}
	}
	r.Blame, r.Head = r.Blame.Since(base), head
}

func (t *Tracker) visitedSince(ctx context.Context, commit, head string) []string {
	if _, known := t.visited[commit]; !known {
		if _, from := git.LastMove(ctx, t.repo); commit != head || from != "" && from != head {
			t.visited[commit] = slices.Clip(git.Visited(ctx, t.repo, commit))
		}
	}
	return t.visited[commit]
}

// CatchUp looks whether the files that have someone's changes are still as they were.
// It starts no process unless one has been changed near another session's lines.
func (t *Tracker) CatchUp(ctx context.Context) {
	var changed []saved.Path
	for _, w := range t.Watched {
		if stamp, _ := t.stamp(w.Path); stamp != w.Stamp {
			changed = append(changed, w.Path)
		}
	}
	if len(changed) > 0 && len(t.Watched) == maxWatched {
		changed = t.recorded()
	}
	t.State.Warn(t.saveUnlessStaged(saved.Changed, t.followAll(ctx, changed)))
}
