package mcp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A connection is one client: where it works, and who it is.
type connection struct {
	opts   Options
	remote bool
	id     string // of the session that it has if its client names none
	roots  roots

	visited sync.Map // from each folder that it has used, to its own session there
}

// session returns the session that a call belongs to. The board looks for
// those that a client names in the environment, or that ancestry shows.
func (c *connection) session(req *sdk.CallToolRequest, argument string) board.Session {
	codex, _ := req.Params.Meta["sessionId"].(string)
	switch {
	case c.remote:
		return board.Session{Client: "http", ID: c.id, PID: os.Getpid(), Name: "http:" + strings.ToLower(c.id[:6])}
	case argument != "":
		return board.Session{Client: "opencode", ID: argument}
	case codex != "":
		return board.Session{Client: "codex", ID: codex}
	case untraceable(req.ClientInfo()):
		return board.Session{}
	}
	return board.Session{Client: "mcp", ID: c.id, PID: os.Getpid(), StandIn: true}
}

// untraceable reports whether a client's hooks have a session that its server
// cannot find. With a session of its own, the server would claim files against
// the very agent that asked; the worktree's name is most likely that agent's.
func untraceable(client *sdk.Implementation) bool {
	if client == nil {
		return false
	}
	name := strings.ToLower(client.Name)
	return strings.Contains(name, "cursor") || strings.Contains(name, "gemini") && runtime.GOOS == "windows"
}

// open opens a board for one call, so that it sees the settings as they are now.
func (c *connection) open(ctx context.Context, req *sdk.CallToolRequest, opts board.Options) (*board.Board, error) {
	if !c.opts.IgnoreRoots {
		opts.Dir = c.roots.folder(ctx, req, opts)
	}
	b, err := board.Open(ctx, opts)
	if errors.Is(err, gitrepo.ErrNotRepository) {
		return nil, fmt.Errorf("%w; ask the user to start this server in one, or as 'git-dibs mcp --repo <folder>'", err)
	}
	if err == nil && opts.Session.ID == c.id {
		c.visited.Store(opts.Dir, opts.Session)
	}
	return b, err
}

// end ends the connection's own session. One that its client named is for that
// client's hooks to end, since a server can be restarted in mid-conversation.
func (c *connection) end(ctx context.Context) {
	for dir, session := range c.visited.Range {
		opts := c.opts.Board
		opts.Dir, opts.Session = dir.(string), session.(board.Session)
		opts.Session.StandIn = false
		b, err := board.Open(ctx, opts)
		if err == nil {
			err = b.EndSession(ctx, false)
		}
		if err != nil && opts.Warn != nil {
			opts.Warn(err)
		}
	}
}
