package guard

import (
	"context"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A HeadMove is described by board.HeadMove.
type HeadMove struct {
	Dir    string
	Switch bool
	Branch string
	Onto   string
}

// MoveHead judges a command that leaves a checkout's branch, or takes commits off it. It is
// stopped only by another session in that checkout.
func (g *Guard) MoveHead(ctx context.Context, repo *gitrepo.Repo, m HeadMove) (Verdict, error) {
	return g.judge(ctx, repo, func(_ *state.View, t *checkout.Tracker) (verdict Verdict, err error) {
		if !t.Shared() {
			return verdict, nil
		}
		current, _, err := repo.Head(ctx)
		if m.Branch == "-" {
			m.Branch = git.PreviousBranch(ctx, repo)
		}
		i := lease.Incident{Kind: lease.RewritesCommit}
		switch stays := m.Branch == current && current != "" || m.Branch == "HEAD"; {
		case m.Switch && !stays:
			i = lease.Incident{Kind: lease.SwitchesBranch, Subject: current, Instead: m.Branch}
			i.Agent, err = t.AtWork(ctx, m.Branch)
		case m.Onto != "" && (stays || m.Branch == ""):
			i.Agent, i.Subject = t.Rewritten(ctx, m.Onto)
		}
		if i.Agent != "" {
			verdict.Incidents = append(verdict.Incidents, i)
		}
		return verdict, err
	})
}
