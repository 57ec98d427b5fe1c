package checkout

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// inbox has a line for each incident that a listener has yet to hear of.
func inbox(s *state.Store, listener string) memo.File {
	return s.Memos.File(memo.Session, "inbox", listener)
}

// Tell leaves word of an incident for an agent's next hook.
func Tell(s *state.Store, to ledger.Actor, i lease.Incident) { post(s, to.Listener(), i) }

func post(s *state.Store, listener string, i lease.Incident) {
	line, _ := json.Marshal(i) // which cannot fail
	inbox(s, listener).Append(append(line, '\n'))
}

// tell leaves word for an author. A sub-agent that has finished will not hear it, so its parent does.
func (t *Tracker) tell(to author, i lease.Incident) {
	if t.Present[to] == nil {
		to = to.parent()
	}
	if _, live := t.view.SessionName(to.session()); live {
		post(t.State, string(to), i)
	}
}

// TakeIncidents looks for what has happened in the caller's checkout, and returns all that the
// caller has yet to hear of. Given some kinds, it leaves the others for later.
func (all *Trackers) TakeIncidents(ctx context.Context, only []lease.IncidentKind) (taken []lease.Incident, _ error) {
	v, err := all.Sessions.Read(ctx, all.State)
	if err != nil || all.State.Paused() {
		return nil, err
	}
	err = all.Track(ctx, v, all.State.Repo, func(t *Tracker) error {
		t.Attend(ctx, false)
		t.catchUp(ctx)
		if i, changed := t.takeBranchChange(ctx); changed {
			Tell(all.State, v.Actor, i)
		}
		return nil
	})
	for _, i := range emptyInbox(all.State, v.Actor) {
		if len(only) == 0 || slices.Contains(only, i.Kind) {
			taken = append(taken, i)
		} else {
			Tell(all.State, v.Actor, i)
		}
	}
	return taken, err
}

// emptyInbox returns an agent's incidents. Those that differ only in their paths become one.
func emptyInbox(s *state.Store, a ledger.Actor) (all []lease.Incident) {
	for line := range bytes.Lines(inbox(s, a.Listener()).Take()) {
		var next lease.Incident
		if json.Unmarshal(line, &next) != nil {
			continue
		}
		at := slices.IndexFunc(all, func(i lease.Incident) bool {
			return i.Kind == next.Kind && i.Agent == next.Agent && i.Subject == next.Subject
		})
		if at < 0 {
			all = append(all, next)
		} else {
			all[at].Paths = slices.Compact(slices.Sorted(slices.Values(append(all[at].Paths, next.Paths...))))
		}
	}
	return all
}
