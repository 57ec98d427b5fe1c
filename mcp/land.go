package mcp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func verify(ctx context.Context, c *call) (result, error) {
	progress, stop := c.steadyProgress(ctx)
	defer stop()
	v, err := c.board.Verify(ctx, board.VerifyRequest{With: c.Branches, All: c.All != nil && *c.All, Again: c.Again, LocalOnly: true, Progress: progress})
	if err != nil {
		return nil, err
	}
	r := &struct {
		reply
		board.Verification
	}{Verification: v}
	if v.Passed {
		r.say("PASSED")
	} else {
		r.say("FAILED")
	}
	r.Failures = list(&r.reply, v.Failures, func(f lease.Failure) string { return strings.Join(voice.Failure(f), "\n") })
	return r, nil
}

func land(ctx context.Context, c *call) (result, error) {
	progress, stop := c.steadyProgress(ctx)
	defer stop()
	l, err := c.board.Land(ctx, board.LandRequest{Branches: c.Branches, Again: c.Again, LocalOnly: true, Progress: progress})
	if err != nil && len(l.Landed) > 0 {
		return nil, fmt.Errorf("%s landed, but then: %w", strings.Join(l.Landed, ", "), err)
	} else if err != nil {
		return nil, err
	}
	r := &struct {
		reply
		board.Landing
	}{Landing: l}
	switch {
	case len(l.Landed) > len(l.Already):
		r.say("LANDED on %s: %s", prose.Line(l.Onto), prose.List(l.Landed))
	case len(l.Refused) == 0:
		r.say("UNCHANGED: there is no commit that %s lacks", prose.Line(l.Onto))
	default:
		r.say("REFUSED: nothing landed")
	}
	r.Refused = list(&r.reply, l.Refused, func(refusal lease.Refusal) string {
		return strings.Join(voice.Refusal(refusal), "\n")
	})
	list(&r.reply, slices.Sorted(maps.Keys(l.Uncommitted)), func(branch string) string {
		l.Uncommitted[branch] = capped(l.Uncommitted[branch])
		return prose.LeftOut(branch, l.Uncommitted[branch])
	})
	return r, nil
}
