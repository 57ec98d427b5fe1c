package checkout

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A presence is what a checkout knows of an author who has been there.
type presence struct {
	Branch  string    `json:"branch"`           // as far as it has been told
	Working time.Time `json:"working,omitzero"` // when it last showed a sign, if it is in a turn
}

// longestTool is how long a turn lasts without a sign. A client may not say that it was interrupted.
const longestTool = 10 * time.Minute

func (p *presence) inTurn(now time.Time) bool { return now.Sub(p.Working).Abs() < longestTool }

// whereabouts has the name of the checkout from which an author's last hook came.
func whereabouts(memos memo.Folder, a author) memo.File {
	return memos.File(memo.Session, "checkout", string(a))
}

// Attend notes that the caller's session is in this checkout, and with working that it is in a turn.
func (t *Tracker) Attend(ctx context.Context, working bool) {
	if t.me == "" {
		return
	}
	p, here := t.Present[t.me], whereabouts(t.State.Memos, t.me)
	if was := here.Read(); was != t.name || p == nil {
		here.Write(t.name)
		t.saveAtTurnEnd(was)
		p = new(presence)
		p.Branch, _ = t.head(ctx)
		t.Present[t.me] = p
	}
	if working && t.view.Now.Sub(p.Working).Abs() > time.Minute {
		p.Working = t.view.Now
		here.Touch(t.view.Now)
	}
}

// BeginTurn notes that the caller is at work. Its last turn may have been interrupted.
func (t *Tracker) BeginTurn(ctx context.Context) {
	t.Attend(ctx, true)
	t.abandonCalls()
}

// EndSubagents notes that none of the sub-agents of the caller's session is in a turn.
func (t *Tracker) EndSubagents() {
	isSub := func(a author) bool { return a != a.parent() && a.parent() == t.me.parent() }
	maps.DeleteFunc(t.Present, func(a author, _ *presence) bool { return isSub(a) })
	t.Calls = slices.DeleteFunc(t.Calls, func(c *call) bool { return isSub(c.By) })
}

// dropEndedSessions drops the sessions that have ended, and takes their tools as over.
func (t *Tracker) dropEndedSessions() {
	gone := func(a author) bool {
		_, live := t.view.SessionName(a.session())
		return !live && a != t.me
	}
	maps.DeleteFunc(t.Present, func(a author, _ *presence) bool { return gone(a) })
	t.Calls = slices.DeleteFunc(t.Calls, func(c *call) bool { return gone(c.By) })
}

// neighbours returns the authors of other live sessions who are in this checkout.
func (t *Tracker) neighbours() []author {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t.Present)), func(a author) bool {
		_, other := a.otherName(t.view)
		return !other || whereabouts(t.State.Memos, a).Read() != t.name
	})
}

// Neighbours returns the ids of the other live sessions in this checkout.
func (t *Tracker) Neighbours() (sessions []string) {
	for _, a := range t.neighbours() {
		sessions = append(sessions, a.session())
	}
	return sessions
}

// OtherIn returns the name of another live session that has been in a worktree, or "".
func OtherIn(v *state.View, w gitrepo.Worktree) string {
	if w.Root == "" {
		return ""
	}
	for _, a := range slices.Sorted(maps.Keys(decodeActivity(activityIn(memo.At(w.GitDir)).Bytes()).Present)) {
		if name, other := a.otherName(v); other {
			return name
		}
	}
	return ""
}

// FindAtWork returns a neighbour whom a switch to another branch would hurt: one who is in
// a turn or has uncommitted changes, unless that is the branch that it believes it is on.
func (t *Tracker) FindAtWork(ctx context.Context, branch string) (name string, _ error) {
	var idle []string
	for _, a := range t.neighbours() {
		name, _ := a.otherName(t.view)
		switch p := t.Present[a]; {
		case p.Branch == branch && branch != "":
		case p.inTurn(t.view.Now):
			return name, nil
		default:
			idle = append(idle, name)
		}
	}
	if len(idle) == 0 {
		return "", nil
	}
	dirty, err := t.Scans.Status(ctx, t.repo)
	for _, path := range slices.Sorted(maps.Keys(dirty)) {
		t.Refresh(ctx, path)
		for _, name := range t.Writers(ctx, path, false).Others {
			if slices.Contains(idle, name) {
				return name, nil
			}
		}
	}
	return "", err
}

// takeBranchChange returns the incident of a branch that has changed under the caller, once.
// Its agent is one who shares the checkout, if any does.
func (t *Tracker) takeBranchChange(ctx context.Context) (lease.Incident, bool) {
	p := t.Present[t.me]
	branch, _ := t.head(ctx)
	if p == nil || p.Branch == branch {
		return lease.Incident{}, false
	}
	was := p.Branch
	// A rebase leaves its branch only for a while.
	if branch == "" && git.Rebasing(t.repo.Worktree) {
		return lease.Incident{}, false
	}
	p.Branch = branch
	i := lease.Incident{Kind: lease.BranchChanged, Subject: branch, Instead: was}
	if others := t.neighbours(); len(others) > 0 {
		i.Agent, _ = others[0].otherName(t.view)
	}
	return i, true
}

// Shared reports whether another live session is in this checkout.
func (t *Tracker) Shared() bool { return len(t.neighbours()) > 0 }
