// Package mcp serves a repository's board to coding agents over the Model
// Context Protocol. It decides nothing: each tool is a call on a
// [board.Board], with the answer put into words.
package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-dibs/git-dibs/lease/board"
)

// A Toolset is a choice of tools to serve.
type Toolset string

// The toolsets. Both work on the same leases.
const (
	Dibs     Toolset = "dibs"
	AgntLock Toolset = "agnt-lock" // the four tools that prompts written for AGNT-LOCK call
)

// Options configure a server. All are optional.
type Options struct {
	// Board is how a board is opened for each call. The server sets its Session,
	// and its Dir to the client's root if that is in a repository.
	Board board.Options
	// IgnoreRoots keeps the server in Board.Dir, whatever roots the client has.
	IgnoreRoots bool
	// Tools are [Dibs] by default.
	Tools Toolset
	// Version is what the server tells clients that it is.
	Version string
	// LandOverHTTP serves dibs_verify and dibs_land over HTTP too. Whoever can call them
	// can run code on this machine.
	LandOverHTTP bool
}

// A Server answers any number of connections.
type Server struct {
	opts         Options
	instructions string
	tools        []tool
	fail         func(error) *sdk.CallToolResult
}

// NewServer returns a server. It needs no repository yet: without one, its
// tools say what is wrong.
func NewServer(opts Options) (*Server, error) {
	if opts.Board.Env == nil {
		opts.Board.Env = os.Environ()
	}
	if opts.Board.Now == nil {
		opts.Board.Now = time.Now
	}
	opts.Board.Cache = cmp.Or(opts.Board.Cache, new(board.Cache))
	var err error
	if opts.Board.Dir, err = filepath.Abs(opts.Board.Dir); err != nil {
		return nil, err
	}
	switch cmp.Or(opts.Tools, Dibs) {
	case Dibs:
		return &Server{opts, dibsInstructions, dibsTools(), failure}, nil
	case AgntLock:
		return &Server{opts, lockInstructions, lockTools(), lockFailure}, nil
	}
	return nil, fmt.Errorf("unknown tools %q: want %s or %s", opts.Tools, Dibs, AgntLock)
}

// An endpoint is a server that is running on one transport, with its connections.
type endpoint struct {
	Server
	protocol *sdk.Server
	serving  context.Context
	remote   bool // it serves HTTP, so its clients may be on other machines

	mu          sync.Mutex
	connections map[*sdk.ServerSession]*connection
	open        sync.WaitGroup
}

func (s *Server) newEndpoint(ctx context.Context, remote bool) *endpoint {
	e := &endpoint{Server: *s, serving: ctx, remote: remote, connections: map[*sdk.ServerSession]*connection{}}
	e.opts.IgnoreRoots = e.opts.IgnoreRoots || remote
	e.protocol = sdk.NewServer(&sdk.Implementation{Name: "git-dibs", Version: cmp.Or(s.opts.Version, "unknown")}, &sdk.ServerOptions{
		Instructions: s.instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
		RootsListChangedHandler: func(_ context.Context, req *sdk.RootsListChangedRequest) { //nolint:staticcheck // see listRoots
			e.connection(req.Session).roots.forget()
		},
	})
	if !e.opts.IgnoreRoots {
		e.protocol.AddReceivingMiddleware(preferHandshake)
	}
	for _, t := range s.tools {
		if t.effect == runs && remote && !s.opts.LandOverHTTP {
			continue
		}
		e.protocol.AddTool(t.describe(), func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return e.answer(ctx, t, req), nil
		})
	}
	return e
}

// connection returns what we keep for a client, from its first call to its end.
func (e *endpoint) connection(session *sdk.ServerSession) *connection {
	e.mu.Lock()
	defer e.mu.Unlock()
	c := e.connections[session]
	if c == nil {
		c = &connection{opts: e.opts, remote: e.remote, id: rand.Text()}
		e.connections[session] = c
		e.open.Go(func() {
			_ = session.Wait() // however it ended
			c.end(context.WithoutCancel(e.serving))
			e.mu.Lock()
			defer e.mu.Unlock()
			delete(e.connections, session)
		})
	}
	return c
}

// close ends every connection, and waits until they have given up their leases.
func (e *endpoint) close() {
	for session := range e.protocol.Sessions() {
		_ = session.Close()
	}
	e.open.Wait()
}
