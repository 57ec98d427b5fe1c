package checkout

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

// BeginCommand notes that the caller is about to run a command.
func (t *Tracker) BeginCommand(ctx context.Context, cmd Command) {
	t.catchUp(ctx)
	t.ResolveDoubts()
	for _, c := range t.unfinishedCommands() {
		c.Unsure = true
	}
	t.begin(t.callOf(ctx, cmd))
	for _, dir := range cmd.Dirs {
		if dir == t.repo.Root {
			continue
		}
		if f, inside, _ := t.State.Paths.File(dir, false); inside {
			t.saveAtTurnEnd(t.State.Paths.Name(f.Worktree))
		}
	}
}

func (t *Tracker) callOf(ctx context.Context, cmd Command) *call {
	_, head := t.head(ctx)
	return &call{Command: &cmd, Head: head, Stash: t.makers().StashTop(ctx)}
}

// unfinishedCommands returns those of the caller's that have had no hook after them.
func (t *Tracker) unfinishedCommands() calls {
	return t.Calls.where(func(c *call) bool { return c.By == t.me && c.running() && c.Command != nil })
}

// ResolveDoubts is for a caller who has gone on to something else. A command of its own that
// has had no hook after it was declined, so what changed meanwhile was by whoever else was running.
func (t *Tracker) ResolveDoubts() {
	declined := t.unfinishedCommands().where(func(c *call) bool { return !c.Command.Background && len(t.Calls.overlapping(c)) > 0 })
	if len(declined) == 0 {
		return
	}
	ran := t.Calls.where(func(c *call) bool { return !slices.Contains(declined, c) })
	for _, w := range slices.Clone(t.Watched) {
		r := t.records.get(w.Path)
		blame := r.Blame.Renamed(func(a string) string {
			if at, ok := author(a).doubt(); ok && len(declined.suspects(r.Path, at)) > 0 {
				return string(ran.suspects(r.Path, at).author(at))
			}
			return a
		})
		if !slices.Equal(blame.Authors(), r.Blame.Authors()) {
			r.Blame = blame
			t.store(r)
		}
	}
}

// EndCommand notes that the caller's command has run. In a shared checkout it looks at what
// has changed, and returns the files that no other session can have written.
func (t *Tracker) EndCommand(ctx context.Context, cmd Command) (wrote []string, err error) {
	c := t.finish(ctx, cmd)
	others := t.Calls.overlapping(c)
	if cmd.Stashes || len(others) == 0 {
		t.makers().NoteStashes(ctx, c.Stash, cmd.Stashes)
	}
	branch, head := t.head(ctx)
	// A switch that the command does not spell may be a person's, and so is told. It may spell "origin/x" for x.
	if p := t.Present[t.me]; p != nil && cmd.Switches && (cmd.Branch == "" || strings.HasSuffix(cmd.Branch, branch)) {
		p.Branch = branch
	}
	if head != c.Head && !slices.ContainsFunc(others, func(r *call) bool { return r.Command.Commits || !cmd.Commits }) {
		for _, move := range t.makers().NoteCommits(ctx, c.Head, cmd.Commits) {
			if move.Commits() {
				t.tellOfCommit(ctx, move.From, move.To)
			}
		}
	}
	t.catchUp(ctx)
	if !t.Shared() {
		return nil, nil
	}
	if !cmd.OnlyUndoes && cmd.ID != "" {
		err = t.scanAndSave(ctx, saved.Changed)
	}
	for _, path := range c.Wrote {
		wrote = append(wrote, string(path))
	}
	c.Wrote = nil
	return wrote, err
}

// finish returns the caller's call of a command, which has just ended.
func (t *Tracker) finish(ctx context.Context, cmd Command) *call {
	now := t.now()
	for _, c := range slices.Backward(t.unfinishedCommands()) {
		if c.Command.ID == cmd.ID {
			c.Command, c.Unsure = &cmd, cmd.Background
			if !cmd.Background {
				c.End = now
			}
			return c
		}
	}
	c := t.callOf(ctx, cmd)
	t.begin(c)
	c.Start, c.End, c.Unsure = now-int64(time.Minute), now, true
	return c
}
