package board

import (
	"cmp"
	"context"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/fleet"
	"github.com/git-dibs/git-dibs/lease/internal/identity"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/work"
)

// An OverviewRequest says how much of the fleet to show, and how soon.
type OverviewRequest struct {
	All bool // the agents that are gone and left nothing, too
	// Progress, unless it is nil, is told what is known at once, and again as each worktree
	// answers. A few that are much slower than the rest are then left unchecked.
	Progress func(Overview)
}

// An Overview answers [Board.Overview].
type Overview struct {
	Status
	Worktrees []Worktree `json:"worktrees"`
	lease.Fleet
}

// recentEvents is how far back in the journal an overview looks for denials.
const recentEvents = 200

// Overview is [Board.Status] with what each agent is doing, and how each piece of work stands.
// It runs one git status in each worktree. What git cannot tell is a warning, and shows as unchecked.
func (b *Board) Overview(ctx context.Context, req OverviewRequest) (Overview, error) {
	v, err := b.current(ctx)
	if err != nil {
		return Overview{}, err
	}
	events, err := b.state.Events(ctx, v, v.Journal.Seq-recentEvents)
	b.state.Warn(err)
	summary := b.summary(v, events)
	status, err := b.status(ctx, v)
	if err != nil {
		return Overview{}, err
	}
	overview := func(s fleet.Findings) Overview {
		summary.Found, summary.All = s, req.All
		return Overview{status, b.worktrees(v, s.Work), summary.Fleet(ctx)}
	}
	surveyor := b.surveyor()
	if req.Progress != nil {
		surveyor.Progress = func(s fleet.Findings) { req.Progress(overview(s)) }
		surveyor.Progress(fleet.Findings{})
	}
	survey, err := surveyor.Survey(ctx)
	if ctx.Err() != nil {
		return Overview{}, context.Cause(ctx)
	}
	b.state.Warn(err)
	return overview(survey), nil
}

func (b *Board) surveyor() fleet.Surveyor {
	return fleet.Surveyor{State: b.state, Finder: b.work, Pruner: b.pruner(PruneRequest{})}
}

// summary shows prompts to a person only.
func (b *Board) summary(v *state.View, events []lease.Event) fleet.Summary {
	forModel := v.Actor.Session != "" || identity.RunByClient(b.Repo().Getenv)
	return fleet.Summary{State: b.state, View: v, Agents: fleet.Agents(b.state, v, events), Prompts: !forModel && b.settings.Tasks != Off}
}

// A Worktree is a checkout, and how its work stands.
type Worktree struct {
	Path   string `json:"path"`
	Branch string `json:"branch"`
	Agent  string `json:"agent"` // who was last seen there
	// State is "active", or why it raises no warnings: "current", "behind",
	// "landed", "dormant" or "paused".
	State string `json:"state"`
}

// Worktrees returns the repository's worktrees. It runs git in each.
func (b *Board) Worktrees(ctx context.Context) ([]Worktree, error) {
	survey, err := b.work.Survey(ctx, func(work.Survey) {})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	v, err := b.state.Read(ctx)
	if err != nil {
		return nil, err
	}
	return b.worktrees(v, survey.Work), nil
}

func (b *Board) worktrees(v *state.View, all []work.Surveyed) []Worktree {
	worktrees := []Worktree{}
	for _, s := range all {
		if s.Worktree.Root != "" && s.State != "" && s.State != work.Unreadable {
			worktrees = append(worktrees, Worktree{s.Worktree.Root, s.Branch, b.state.AgentIn(v, s.Worktree), string(s.State)})
		}
	}
	return worktrees
}
