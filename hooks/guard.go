package hooks

import (
	"context"
	"errors"

	"github.com/git-dibs/git-dibs/hooks/internal/client"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A guard acts on one event of a coding client, whichever client that is.
type guard struct {
	*run
	event client.Event
	home  *board.Board // of the session's folder, or nil if that is in no repository

	denial string
	told   []string // lines for the model
	goOn   string   // why the model must not end its turn
	shown  []string // lines for the person

	recalled bool // told has the lines that earlier hooks postponed
}

func (g *guard) act(ctx context.Context) (err error) {
	if g.event.Moment == 0 && !g.event.EndsSubagents {
		return nil
	}
	if g.home, err = g.open(ctx, g.opts.Dir, g.opts.Env); err != nil {
		return err
	}
	return g.inTime(ctx, g.dispatch)
}

func (g *guard) dispatch(ctx context.Context) error {
	if g.home != nil && g.event.EndsSubagents {
		g.attempt(func() error { return g.endSubagents(ctx) })
	}
	defer g.announce()
	switch moment := g.event.Moment; {
	case moment == 0:
		return nil
	case moment == client.BeforeTool:
		return g.beforeTool(ctx)
	case moment == client.AfterTool:
		g.attempt(func() error { return g.afterTool(ctx) })
		return g.tellNews(ctx)
	case moment == client.TurnEnd || moment == client.SessionEnd:
		return g.end(ctx)
	case g.home == nil || g.home.Settings().Guard == board.Off:
		return nil
	case moment == client.SessionStart:
		g.setUpWorktree(ctx)
		return g.start(ctx)
	case moment == client.Prompt:
		g.attempt(func() error { return g.home.BeginTurn(ctx, g.event.Prompt) })
		if g.event.Listens {
			g.tellCollisions(ctx, board.CollisionRequest{})
			return g.tellNews(ctx)
		}
	}
	// An edit of nothing still records a new sub-agent as its parent's.
	_, err := g.home.Edit(ctx)
	return err
}

func (g *guard) start(ctx context.Context) error {
	briefing, err := g.home.StartSession(ctx, g.event.Continues)
	if err != nil {
		return err
	}
	if g.event.Prompt != "" { // a session may start only with its first prompt
		g.attempt(func() error { return g.home.BeginTurn(ctx, g.event.Prompt) })
	}
	if briefing.You != "" && (!briefing.Repeated || g.event.Forgot) {
		g.told = append(g.told, brief(briefing, g.home.Settings(), g.opts.Now())...)
	}
	g.tellCollisions(ctx, board.CollisionRequest{})
	return g.tellNews(ctx)
}

// tellNews passes on notes and notices. Taking them marks them as read, so it
// is done only where the model will hear, and last, when the room for notes is known.
func (g *guard) tellNews(ctx context.Context) error {
	if g.home == nil || g.home.Settings().Guard == board.Off || !g.event.Listens {
		return nil
	}
	g.recall()
	g.told = append(g.told, incidentLines(g.incidents(ctx))...)
	news, err := g.home.NewsThatFits(ctx, g.hasRoomFor)
	g.told = append(g.told, newsLines(news)...)
	return err
}

// end ends a turn or a session, in every repository that it is known to have edited.
func (g *guard) end(ctx context.Context) error {
	if g.home == nil {
		return nil
	}
	if g.openVisited(ctx); g.event.Moment == client.TurnEnd && !g.event.CutShort {
		if g.checkTurn(g.budgeted(ctx, lastLook)); g.goOn != "" {
			return nil // the turn is not over, so its claims stay
		}
		ctx = g.budgeted(ctx, longest) // the other ends get only 3 seconds from some clients
	}
	for _, b := range g.boards {
		g.attempt(func() error {
			if g.event.Moment == client.TurnEnd {
				return b.EndTurn(ctx)
			}
			g.memo(b.Repo(), visited).Remove()
			return b.EndSession(ctx, g.event.Continues && b == g.home)
		})
	}
	return nil
}

func (g *guard) endSubagents(ctx context.Context) (err error) {
	g.openVisited(ctx)
	for _, b := range g.boards {
		err = errors.Join(err, b.EndSubagents(ctx))
	}
	return err
}

// announce tells the board whose call is coming, if the call itself will not say.
func (g *guard) announce() {
	if g.home != nil && g.event.Anonymous && g.event.Moment != client.AfterTool && g.denial == "" {
		g.home.ExpectCall()
	}
}

// memo returns the memo in which one hook of this session leaves word for a later one.
func (g *guard) memo(repo *gitrepo.Repo, topic string) board.Memo {
	return board.MemoOf(repo, topic, g.event.Session.ID)
}
