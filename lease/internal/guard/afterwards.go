package guard

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// TellOfHeld is for the files that have changed during the caller's command, which no guard
// could foresee. For each that another agent holds, both are told.
func (g *Guard) TellOfHeld(ctx context.Context, files []string) error {
	if files = slices.DeleteFunc(files, g.Work.Exempt); len(files) == 0 || g.Off {
		return nil
	}
	patterns := ledger.Literals(files)
	v, err := g.Work.WithHolds(g.State, patterns).Read(ctx)
	if err != nil {
		return err
	}
	for _, c := range v.EditConflicts(v.Actor, patterns, v.Now) {
		if g.State.Memos.File(memo.Told, "wrote", v.Actor.Listener(), c.Holder.ID, c.Pattern).First() {
			checkout.Tell(g.State, v.Actor, lease.Incident{Kind: lease.WroteHeld, Agent: c.Holder.Agent, Paths: []string{c.Example}})
			if holder := holderOf(v, c.Holder); holder.Session != v.Actor.Session {
				checkout.Tell(g.State, holder, lease.Incident{Kind: lease.HeldWritten, Agent: v.Actor.Name, Paths: []string{c.Example}, Subject: g.State.Repo.Root})
			}
		}
	}
	return nil
}

// holderOf returns the session that goes by a lease's name, or else just that name.
func holderOf(v *state.View, l lease.Lease) ledger.Actor {
	holder := ledger.Actor{Name: l.Agent}
	if i := slices.IndexFunc(v.Sessions, func(s *ledger.Session) bool { return s.Name == l.Agent }); i >= 0 {
		holder.Session = v.Sessions[i].IDs[0]
	}
	return holder
}
