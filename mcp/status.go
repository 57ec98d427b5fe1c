package mcp

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func status(ctx context.Context, c *call) (result, error) {
	s, err := c.board.Status(ctx)
	if err != nil {
		return nil, err
	}
	r := &struct {
		reply
		board.Status
	}{Status: s}
	r.say("You are %s. %s, %d waiting, %s.", prose.Line(s.You),
		prose.Count(len(s.Leases), "lease"), len(s.Waiting), prose.Count(s.UnreadNotes, "unread note"))
	if s.Paused {
		r.say("git-dibs is paused in this worktree.")
	}
	r.Leases = list(&r.reply, ownFirst(s.Leases, s.You), func(l lease.Lease) string {
		return fmt.Sprintf("%s holds %s, %s left", voice.Holder(l), prose.List(l.Patterns), c.left(l))
	})
	r.Waiting = list(&r.reply, s.Waiting, func(l lease.Lease) string {
		return fmt.Sprintf("%s waits for %s", voice.Holder(l), prose.List(l.Patterns))
	})
	r.Agents = list(&r.reply, latestFirst(s.Agents), func(a lease.Agent) string {
		return fmt.Sprintf("%s was in %s %s ago", prose.Line(a.Name), prose.Line(a.Worktree), prose.Span(c.now().Sub(a.LastSeen)))
	})
	return r, nil
}

// ownFirst keeps an agent's own leases from being cut off a long list.
func ownFirst(leases []lease.Lease, agent string) []lease.Lease {
	own, others := []lease.Lease{}, []lease.Lease{}
	for _, l := range leases {
		if l.Agent == agent {
			own = append(own, l)
		} else {
			others = append(others, l)
		}
	}
	return append(own, others...)
}

func latestFirst(agents []lease.Agent) []lease.Agent {
	slices.SortStableFunc(agents, func(a, b lease.Agent) int { return b.LastSeen.Compare(a.LastSeen) })
	return agents
}

func conflicts(ctx context.Context, c *call) (result, error) {
	found, err := c.board.Forecast(ctx, false)
	if err != nil {
		return nil, err
	}
	r := &struct {
		reply
		Conflicts []lease.MergeConflict `json:"conflicts"`
	}{}
	r.say("%s forecast.", prose.Count(len(found), "merge conflict"))
	r.Conflicts = list(&r.reply, found, func(m lease.MergeConflict) string {
		return prose.Line(fmt.Sprintf("%s: %s and %s (%s)", m.Path, m.Between[0], m.Between[1], m.Kind))
	})
	return r, nil
}
