package checkout

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

// abandonCalls ends the caller's calls that had no hook after them.
func (t *Tracker) abandonCalls() {
	t.ResolveDoubts()
	for _, c := range t.Calls {
		if c.By == t.me && c.running() {
			c.End, c.Unsure = t.now(), c.Command != nil
		}
	}
}

// elsewhere lists the other checkouts in which a session may have written during this turn.
func elsewhere(memos memo.Folder, session string) memo.File {
	return memos.File(memo.Session, "elsewhere", session)
}

// saveAtTurnEnd notes that the caller may write in another checkout than this one.
func (t *Tracker) saveAtTurnEnd(checkout string) {
	if checkout != "" && checkout != t.name {
		t.listElsewhere(checkout)
	}
}

func (t *Tracker) listElsewhere(checkout string) {
	if t.Save {
		elsewhere(t.State.Memos, t.me.session()).Append([]byte(checkout + "\x00"))
	}
}

// EndTurn notes that none of the caller's tools is running, and saves the uncommitted work of
// each checkout in which one may have written. A sub-agent leaves that to its parent.
func (all *Trackers) EndTurn(ctx context.Context) error {
	v, err := all.Sessions.Read(ctx, all.State)
	if err != nil {
		return err
	}
	home := all.State.Repo
	err = all.Track(ctx, v, home, func(t *Tracker) error { return t.endTurn(ctx) })
	if v.Actor.Sub != "" {
		return err
	}
	listed := elsewhere(all.State.Memos, v.Actor.Session).Take()
	if len(listed) == 0 {
		return err
	}
	names := strings.Split(string(listed), "\x00")
	worktrees, _ := all.State.Paths.Worktrees()
	for _, w := range worktrees {
		if w.GitDir != home.GitDir && slices.Contains(names, all.State.Paths.Name(w)) && exists(w.Root) {
			err = errors.Join(err, all.Track(ctx, v, home.In(w), func(t *Tracker) error { return t.scanAndSave(ctx, saved.TurnEnd) }))
		}
	}
	return err
}

func (t *Tracker) endTurn(ctx context.Context) error {
	if err := t.wrote(ctx, nil, nil); err != nil {
		return err
	}
	t.abandonCalls()
	if t.me != t.me.parent() {
		if t.Unsaved {
			t.listElsewhere(t.name) // it may have a worktree of its own
		}
		delete(t.Present, t.me)
		return nil
	}
	if p := t.Present[t.me]; p != nil {
		*p = presence{Branch: p.Branch}
	}
	if !t.Unsaved {
		return nil
	}
	err := t.scanAndSave(ctx, saved.TurnEnd)
	t.Unsaved = err != nil || slices.ContainsFunc(t.Calls, (*call).running)
	return err
}
