package hooks

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// collisions asks each open board, and returns the lines of one notice.
func (g *guard) collisions(ctx context.Context, req board.CollisionRequest) []string {
	var all []lease.Collision
	for _, b := range g.boards {
		g.attempt(func() error {
			if b.Settings().Guard == board.Off {
				return nil
			}
			found, err := b.Collisions(ctx, req)
			all = append(all, found...)
			return err
		})
	}
	lines := prose.Collisions(all)
	for i, line := range lines {
		lines[i] = "git-dibs " + clip(line, maxLine)
	}
	return lines
}

// tellCollisions tells the model of collisions, if it is listening. If not, they keep.
func (g *guard) tellCollisions(ctx context.Context, req board.CollisionRequest) {
	if req.MayWrite = g.event.Tool.CanWrite; g.event.Listens {
		req.Tell = board.TheAgent
	}
	g.told = append(g.told, g.collisions(ctx, req)...)
}

// checkTurn looks at the whole worktree when a turn ends. It keeps the model going for
// lost changes or a collision that it has not heard of, and otherwise shows the person what is left.
func (g *guard) checkTurn(ctx context.Context) {
	req := board.CollisionRequest{Scan: true}
	// Gemini CLI forgets that it was kept going as soon as the model uses a tool.
	kept := g.memo(g.home.Repo(), "continued")
	if again := g.event.Session.Sub == "" && kept.Remove(); g.event.CanContinue && !again {
		req.Tell = board.TheAgent
		news := slices.Concat(incidentLines(g.incidents(ctx, lease.ChangesGone)), g.collisions(ctx, req))
		req.Scan = false
		if g.goOn, g.told = fit(news, modelRoom); g.goOn != "" {
			kept.Write("yes")
		}
	}
	if req.Tell = board.ThePerson; g.goOn == "" {
		g.shown = g.collisions(ctx, req)
	}
}
