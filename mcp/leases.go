package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/lessons"
)

func claim(ctx context.Context, c *call) (result, error) {
	progress := c.progress(ctx)
	g, err := c.board.Claim(ctx, board.ClaimRequest{
		Patterns: c.Patterns, Resources: c.Resources, Reason: c.Reason, TTL: time.Duration(c.TTL),
		Wait: time.Duration(c.Wait), Waiting: func(conflicts []lease.Conflict) { progress("waiting: " + c.conflict(conflicts[0])) },
	})
	cycle, deadlock := errors.AsType[*lease.CycleError](err)
	if deadlock { // a wait that could never end is a denial, not an error
		g = board.Grant{Conflicts: cycle.Conflicts, Unmerged: []lease.Unmerged{}, Lessons: []lessons.Lesson{}}
	} else if err != nil {
		return nil, err
	}
	r := &struct {
		reply
		board.Grant
	}{Grant: g}
	switch {
	case deadlock:
		r.say("DENIED: %s. Release what they wait for, then claim again.", prose.Line(cycle.Error()))
	case g.Paused:
		r.say("GRANTED, but not recorded: git-dibs is paused in this worktree")
	case g.Granted:
		r.say("GRANTED to %s for %s: %s", prose.Line(g.Lease.Agent), c.left(*g.Lease), prose.Patterns(g.Lease.Patterns))
		for _, resource := range capped(g.Resources) {
			if resource.Member != "" {
				r.say("Your %s is %s.", prose.Line(resource.Name), prose.Line(resource.Member))
			}
		}
	case g.Offline:
		r.say("DENIED: the shared remote cannot be reached, and dibs.offline is deny. Try again later.")
	case g.Editable:
		r.say("DENIED: another agent is editing it in another worktree. You may edit it here without a claim.")
	case len(g.Conflicts) == 0:
		r.say("DENIED: others have unmerged changes there. Bring them into this worktree first, or do other work.")
	default:
		r.say("DENIED: nothing was claimed. Do other work, claim again with wait, or ask the holder with dibs_note.")
	}
	r.Conflicts = list(&r.reply, g.Conflicts, c.conflict)
	r.Unmerged = list(&r.reply, g.Unmerged, voice.Unmerged)
	list(&r.reply, g.Lessons, func(l lessons.Lesson) string { return "lesson " + lesson(l) })
	return r, nil
}

func (c *call) conflict(conflict lease.Conflict) string { return voice.Conflict(conflict, c.now()) }

func (c *call) left(l lease.Lease) string { return prose.Span(l.ExpiresAt.Sub(c.now())) }

func check(ctx context.Context, c *call) (result, error) {
	if len(c.Paths)+len(c.Resources) == 0 {
		return nil, errors.New("paths is empty: name the files to check")
	}
	report, err := c.board.CheckClaim(ctx, board.ClaimRequest{Patterns: c.Paths, Resources: c.Resources})
	if err != nil {
		return nil, err
	}
	r := &struct {
		reply
		board.Report
	}{Report: report}
	if report.Free {
		r.say("FREE: no other agent holds %s", prose.List(slices.Concat(c.Paths, c.Resources)))
	} else {
		r.say("HELD: a claim would be denied")
	}
	r.Conflicts = list(&r.reply, report.Conflicts, c.conflict)
	r.Unmerged = list(&r.reply, report.Unmerged, voice.Unmerged)
	return r, nil
}

func release(ctx context.Context, c *call) (result, error) {
	named := len(c.Patterns)+len(c.Resources) > 0
	switch all := c.All != nil && *c.All; {
	case all && named:
		return nil, errors.New("give either patterns or all, not both")
	case !all && !named && (c.Patterns != nil || c.Resources != nil || c.All != nil):
		return nil, errors.New("nothing was named: give patterns, or set all to true")
	}
	done, err := c.board.Release(ctx, board.ReleaseRequest{Targets: c.Patterns, Resources: c.Resources, To: c.To})
	if held, ok := errors.AsType[*lease.HeldError](err); ok {
		return nil, fmt.Errorf("nothing was released: %s is held by %s, whom you can ask with dibs_note",
			prose.Patterns(held.Holder.Patterns), voice.Holder(held.Holder))
	}
	if err != nil {
		return nil, err
	}
	r := &struct {
		reply
		board.Release
	}{Release: done}
	switch {
	case len(done.Kept) > 0:
		r.say("Handed to %s: %s", prose.Line(c.To), prose.Patterns(patterns(done.Kept)))
	case len(done.Released) > 0:
		r.say("Released %s", prose.Patterns(patterns(done.Released)))
	case len(done.Ended)+len(done.Left) == 0:
		r.say("You hold nothing.")
	}
	if len(done.Left) > 0 {
		r.say("Left to the command or session that holds it: %s", prose.Patterns(patterns(done.Left)))
	}
	if len(done.Ended) > 0 {
		r.say("Already ended: %s", prose.List(done.Ended))
	}
	r.Released, r.Kept = capped(done.Released), capped(done.Kept)
	return r, nil
}

func patterns(leases []lease.Lease) (all []string) {
	for _, l := range leases {
		all = append(all, l.Patterns...)
	}
	return all
}
