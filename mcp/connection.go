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
	id     string // the session id to use if the client gives none
	roots  roots

	ownSessions sync.Map // by folder, the session with that id that calls have used there
}

// session returns the session that a call belongs to. If the call names none,
// the board first looks for the client's in the environment and among the parent
// processes, and only then uses the stand-in that is returned here.
func (c *connection) session(req *sdk.CallToolRequest, argument string) board.Session {
	codex, _ := req.Params.Meta["sessionId"].(string)
	switch {
	case c.remote:
		return board.Session{Client: "http", ID: c.id, PID: os.Getpid(), Name: "http:" + strings.ToLower(c.id[:6])}
	case argument != "":
		return board.Session{Client: "opencode", ID: argument}
	case codex != "":
		return board.Session{Client: "codex", ID: codex}
	case hidesItsSession(req.ClientInfo()) != "":
		return board.Session{Client: hidesItsSession(req.ClientInfo()), Unsure: true}
	}
	return board.Session{Client: "mcp", ID: c.id, PID: os.Getpid(), StandIn: true}
}

// hidesItsSession names the client, if its hooks have a session that this server
// cannot find. If the server made up another, its claims would block the edits of the
// very agent that asked for them.
func hidesItsSession(client *sdk.Implementation) string {
	if client == nil {
		return ""
	}
	switch name := strings.ToLower(client.Name); {
	case strings.Contains(name, "cursor"):
		return "cursor"
	case strings.Contains(name, "visual studio code"):
		return "vscode"
	case strings.Contains(name, "gemini") && runtime.GOOS == "windows":
		return "gemini"
	}
	return ""
}

// open opens a board for one call, so that it sees the settings as they are now.
func (c *connection) open(ctx context.Context, req *sdk.CallToolRequest, opts board.Options) (*board.Board, error) {
	if !c.opts.IgnoreRoots {
		opts.Dir = c.roots.folder(ctx, req, opts)
	}
	b, err := openUnlessUninstalled(ctx, opts)
	if errors.Is(err, board.ErrUninstalled) {
		return nil, fmt.Errorf("%w; carry on without its tools", err)
	}
	if errors.Is(err, gitrepo.ErrNotRepository) {
		return nil, fmt.Errorf("%w; ask the user to start this server in one, or as 'git-dibs mcp --repo <folder>'", err)
	}
	if err == nil && opts.Session.ID == c.id {
		c.ownSessions.Store(opts.Dir, opts.Session)
	}
	return b, err
}

// end ends the session that the server made up for the connection. A session that
// the client named is left for the client's hooks to end, because a client can
// restart its server in the middle of a conversation.
func (c *connection) end(ctx context.Context) {
	for dir, session := range c.ownSessions.Range {
		opts := c.opts.Board
		opts.Dir, opts.Session = dir.(string), session.(board.Session)
		opts.Session.StandIn = false
		b, err := openUnlessUninstalled(ctx, opts)
		if err == nil {
			err = b.EndSession(ctx, false)
		}
		if err != nil && !errors.Is(err, board.ErrUninstalled) && opts.Warn != nil {
			opts.Warn(err)
		}
	}
}

func openUnlessUninstalled(ctx context.Context, opts board.Options) (*board.Board, error) {
	b, err := board.Open(ctx, opts)
	if err == nil && board.UninstallMark(b.Repo()).Read() != "" {
		return nil, board.ErrUninstalled
	}
	return b, err
}
