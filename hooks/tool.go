package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/git-dibs/git-dibs/hooks/internal/shell"
	"github.com/git-dibs/git-dibs/lease/board"
)

func (g *guard) beforeTool(ctx context.Context) error {
	e := g.effects(ctx)
	// Git's commands claim nothing, so they go first: a tool that is denied leaves no claim.
	g.guardGit(g.budgeted(ctx, longest), e)
	if g.denial != "" {
		return nil
	}
	g.includeOwners(ctx, e.writes)
	ctx = g.budgeted(ctx, 0) // the session's own folder may have had no setting
	g.admit(e.GaveUp)
	saving := ctx
	if slices.ContainsFunc(e.writes, func(w board.Write) bool { return w.Entry }) { // what goes must be saved first
		saving = g.budgeted(ctx, longest)
	}
	advised := true
	for _, b := range g.boards {
		g.attempt(func() error {
			verdict, err := b.Edit(saving, e.writes...)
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
	ctx = g.budgeted(ctx, 0) // the session's own folder may have had no setting
	for _, b := range g.boards {
		command := e.command
		if b != g.home {
			command = nil
		}
		g.attempt(func() error { return b.EndTool(ctx, command, e.writes...) })
	}
	defer g.tellCollisions(ctx, board.CollisionRequest{Wrote: e.writes})
	if g.event.AdviseLate || len(e.writes) > 0 && len(g.boards) > 0 && g.unadvised().Remove() {
		g.advise(ctx, e.writes)
	}
	if !g.event.AdviseLate {
		return nil
	}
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
			if errors.Is(err, board.ErrOutOfTime) {
				g.unadvised().Write("yes")
			}
			return err
		})
	}
}

// unadvised exists if the hook before a tool has left its advice to the one after.
func (g *guard) unadvised() board.Memo { return g.memo(g.boards[0].Repo(), "unadvised") }

var errGaveUp = errors.New("only part of this command was checked")

// admit says so if a command was too much to follow.
func (g *guard) admit(limit shell.Limit) {
	if limit != "" && slices.ContainsFunc(g.boards, func(b *board.Board) bool { return b.Settings().Guard != board.Off }) {
		g.fail(fmt.Errorf("%w, since %s; see what others hold with 'git dibs list'", errGaveUp, limit))
	}
}
