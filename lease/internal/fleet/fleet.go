// Package fleet sums up what each agent is doing and how each piece of work stands, for
// the person who runs them.
package fleet

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Summary puts the agents and the work together. It runs no git, so it can be made
// afresh while the survey is old, or has not finished.
type Summary struct {
	State  *state.Store
	View   *state.View
	Agents []Agent
	Found  Findings

	Prompts bool // a task may be the text of a prompt
	All     bool // leave nothing out
}

// Fleet returns a row for each agent, and for each piece of work that has none.
func (s Summary) Fleet(ctx context.Context) lease.Fleet {
	f := s.problems()
	add := func(row lease.Work, worthShowing bool) {
		if worthShowing || s.All {
			f.Work = append(f.Work, row)
		} else {
			f.Hidden++
		}
	}
	agents := slices.Clone(s.Agents)
	worktrees, _ := s.State.Paths.Worktrees()
	for _, w := range worktrees {
		place := s.State.Paths.Place(ctx, w)
		row := s.row(s.surveyed(w, place), place)
		hasWork := row.Stage != lease.StageEmpty && (row.Stage != lease.StageUnchecked || s.Found.Work != nil)
		here := extract(&agents, func(a Agent) bool { return a.In(place) })
		if len(here) == 0 {
			add(row, hasWork)
		}
		atWork := slices.ContainsFunc(here, Agent.atWork)
		if atWork && row.Stage == lease.StageReady {
			row.Stage = lease.StageUnfinished
		}
		abandoned := hasWork && !slices.ContainsFunc(here, Agent.present) // and then shown with the last to go
		slices.SortStableFunc(here, func(a, b Agent) int { return b.LastSeen.Compare(a.LastSeen) })
		for i, a := range here {
			add(s.withAgent(row, a), a.present() || abandoned && i == 0)
		}
	}
	for _, a := range agents {
		add(s.withAgent(lease.Work{Branch: a.Branch, Stage: lease.StageElsewhere}, a), a.present())
	}
	for _, branch := range s.branches() {
		row := s.row(branch, ledger.Place{Branch: branch.Branch})
		add(row, row.Stage != lease.StageEmpty)
	}
	slices.SortStableFunc(f.Work, func(a, b lease.Work) int { return cmp.Or(urgency(a)-urgency(b), cmp.Compare(a.Agent, b.Agent)) })
	return f
}

func (a Agent) present() bool { return a.State != lease.AgentGone || a.Leases > 0 }

// atWork reports whether more work is to be expected of a. A lease alone does not say so.
func (a Agent) atWork() bool {
	return a.State == lease.AgentWorking && a.Live || a.State == lease.AgentWaiting || a.State == lease.AgentDenied
}

// extract takes the agents that match out of a list.
func extract(agents *[]Agent, match func(Agent) bool) []Agent {
	taken := slices.DeleteFunc(slices.Clone(*agents), func(a Agent) bool { return !match(a) })
	*agents = slices.DeleteFunc(*agents, match)
	return taken
}

func urgency(w lease.Work) int {
	switch {
	case w.State == lease.AgentWaiting, w.State == lease.AgentDenied:
		return 0
	case w.Stage == lease.StageConflict, w.Stage == lease.StageFailed:
		return 1
	case w.State == lease.AgentWorking:
		return 2
	case w.State == lease.AgentIdle:
		return 3
	case w.Stage != lease.StageLanded:
		return 4
	}
	return 5
}

func (s Summary) withAgent(row lease.Work, a Agent) lease.Work {
	row.Agent, row.Task, row.State = a.Name, a.Task(s.State, s.View, s.Prompts), a.State
	row.WaitingFor, row.Obstacle, row.Client, row.Leases, row.LastSeen = a.WaitingFor, a.Obstacle, a.Client, a.Leases, a.LastSeen
	return row
}

// surveyed returns what the survey has of a worktree, unless that was of another branch.
func (s Summary) surveyed(w gitrepo.Worktree, place ledger.Place) (found work.Surveyed) {
	for _, piece := range s.Found.Work {
		if piece.Worktree.GitDir == w.GitDir && piece.Branch == place.Branch {
			found = piece
		}
	}
	found.Worktree = w
	return found
}

// branches returns the surveyed branches that no worktree has, and those that trunk has merged.
func (s Summary) branches() []work.Surveyed {
	all := slices.DeleteFunc(slices.Clone(s.Found.Work), func(w work.Surveyed) bool { return w.Worktree.Root != "" })
	for _, l := range s.Found.leftovers {
		if l.Worktree == "" && !slices.ContainsFunc(all, func(w work.Surveyed) bool { return w.Branch == l.Branch }) && l.Cause == "" {
			all = append(all, work.Surveyed{Scanned: work.Scanned{Piece: work.Piece{Branch: l.Branch}}, State: work.Landed})
		}
	}
	return all
}
