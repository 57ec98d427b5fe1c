package guard

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/maker"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A HeadMove is described by board.HeadMove.
type HeadMove struct {
	Dir     string
	Switch  bool
	Branch  string
	Onto    string
	Replays string
}

// MoveHead judges a command that leaves a checkout's branch, or takes commits off it. It is
// stopped only by another session in that checkout.
func (g *Guard) MoveHead(ctx context.Context, repo *gitrepo.Repo, m HeadMove) (Verdict, error) {
	return g.judge(ctx, repo, func(makers maker.Register) (found []lease.Incident, _ error) {
		err := g.Trackers.Track(ctx, makers.View, repo, func(t *checkout.Tracker) error {
			i, err := m.harm(ctx, t, makers)
			if i.Agent != "" {
				found = append(found, i)
			}
			return err
		})
		return found, err
	})
}

// harm returns what m would do to a neighbour. It has no agent if m would hurt no one.
func (m HeadMove) harm(ctx context.Context, t *checkout.Tracker, makers maker.Register) (i lease.Incident, _ error) {
	neighbours := t.Neighbours()
	if len(neighbours) == 0 {
		return i, nil
	}
	current, _, err := makers.Repo.Head(ctx)
	if m.Branch == "-" {
		m.Branch = git.PreviousBranch(ctx, makers.Repo)
	}
	switch stays := m.Branch == current && current != "" || m.Branch == "HEAD"; {
	case m.Switch && !stays:
		i = lease.Incident{Kind: lease.SwitchesBranch, Subject: current, Instead: m.Branch}
		i.Agent, err = t.FindAtWork(ctx, m.Branch)
	case m.Onto != "" && (stays || m.Branch == ""):
		commit, session := makers.FirstBy(ctx, m.dropped(ctx, makers.Repo), neighbours)
		i = lease.Incident{Kind: lease.RewritesCommit, Subject: commit}
		i.Agent, _ = makers.View.SessionName(session)
	}
	return i, err
}

// dropped returns the commits that m would take off the branch.
func (m HeadMove) dropped(ctx context.Context, repo *gitrepo.Repo) []string {
	var replayed []string
	if m.Replays != "" {
		replayed = git.After(ctx, repo, m.Replays)
	}
	return slices.DeleteFunc(git.After(ctx, repo, m.Onto), func(commit string) bool { return slices.Contains(replayed, commit) })
}
