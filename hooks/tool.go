package hooks

import (
	"context"

	"github.com/git-dibs/git-dibs/lease/board"
)

func (g *guard) beforeTool(ctx context.Context) error {
	e := g.effects(ctx)
	// Git's commands claim nothing, so they go first: a tool that is denied leaves no claim.
	g.guardGit(ctx, e)
	if g.denial != "" {
		return nil
	}
	g.includeOwners(ctx, e.writes)
	advised := true
	for _, b := range g.boards {
		g.attempt(func() error {
			verdict, err := b.Edit(ctx, e.writes...)
			g.rule(verdict, editing)
			advised = advised && verdict.Advised
			return err
		})
		if g.denial != "" {
			return nil
		}
	}
	g.warnOfIncidents(ctx, e)
	if g.denial != "" {
		return nil
	}
	g.tellCollisions(ctx, board.CollisionRequest{WillWrite: e.writes})
	if !g.event.AdviseLate && !advised {
		g.advise(ctx, e.writes)
	}
	if g.home == nil {
		return nil
	}
	return g.home.BeginTool(ctx, e.command)
}

func (g *guard) afterTool(ctx context.Context) error {
	g.setUpAfterClean(ctx)
	e := g.effects(ctx)
	g.includeOwners(ctx, e.writes)
	for _, b := range g.boards {
		command := e.command
		if b != g.home {
			command = nil
		}
		g.attempt(func() error { return b.EndTool(ctx, command, e.writes...) })
	}
	defer g.tellCollisions(ctx, board.CollisionRequest{Wrote: e.writes})
	if !g.event.AdviseLate {
		return nil
	}
	g.advise(ctx, e.writes)
	return g.recordUnhooked(ctx, e.Discards)
}

// rule acts on a verdict. Under dibs.guard=warn its findings are only mentioned.
func (g *guard) rule(v board.Verdict, a act) {
	if v.Blocked {
		g.denial = a.denial(v, g.opts.Now())
	} else {
		g.told = append(g.told, labelled("warning", a.findings(v, g.opts.Now()))...)
	}
}

func (g *guard) advise(ctx context.Context, writes []board.Write) {
	if len(writes) == 0 {
		return
	}
	for _, b := range g.boards {
		g.attempt(func() error {
			advice, err := b.Advise(ctx, writes...)
			g.told = append(g.told, adviceLines(advice)...)
			return err
		})
	}
}
