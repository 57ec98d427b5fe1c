package mcp

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// A call is one use of a tool.
type call struct {
	arguments
	board *board.Board
	req   *sdk.CallToolRequest
	now   func() time.Time

	// news is asked what to add to the result, unless it is nil.
	news func(context.Context) (board.News, error)

	mu       sync.Mutex
	warnings []string
}

// A result is a tool's answer.
type result interface {
	// finish adds what the caller should hear besides, one item a line.
	finish(news []string) *sdk.CallToolResult
}

// answer runs a tool. A failure is a result too, so that the model can read it.
func (h *hub) answer(ctx context.Context, t tool, req *sdk.CallToolRequest) (res *sdk.CallToolResult) {
	defer func() {
		if p := recover(); p != nil { // one call must not end every agent's session
			res = h.fail(fmt.Errorf("a bug in git-dibs: %v", p))
		}
	}()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(h.serving, cancel)()
	defer context.AfterFunc(delivery(req), cancel)()

	c, err := h.begin(ctx, t, req)
	if err != nil {
		return h.fail(err)
	}
	r, err := t.run(ctx, c)
	if err != nil {
		return h.fail(err)
	}
	return r.finish(c.postscript(ctx))
}

// begin reads a call's arguments, and opens its board.
func (h *hub) begin(ctx context.Context, t tool, req *sdk.CallToolRequest) (_ *call, err error) {
	conn, opts := h.connection(req.Session), h.opts.Board
	c := &call{req: req, now: opts.Now}
	if c.arguments, err = t.parse(req.Params.Arguments); err != nil {
		return nil, err
	}
	opts.Warn, opts.Session = c.warn, conn.session(req, c.Session)
	if c.AgentName != "" {
		// A name that the caller chose is the same agent on any connection.
		opts.Agent = c.AgentName
		if conn.remote {
			opts.Session.Name = c.AgentName
		}
	}
	if c.board, err = conn.open(ctx, req, opts); err != nil {
		return nil, err
	}
	c.news = c.board.News
	return c, nil
}

func failure(err error) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: true, Content: content("error: " + explain(err))}
}

// explain bounds an error, which may quote all of a huge argument.
func explain(err error) string { return fmt.Sprintf("%.2000s", prose.Line(err.Error())) }

func content(text string) []sdk.Content { return []sdk.Content{&sdk.TextContent{Text: text}} }

func (c *call) warn(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if warning := "warning: " + explain(err); len(c.warnings) < 3 && !slices.Contains(c.warnings, warning) {
		c.warnings = append(c.warnings, warning)
	}
}

// postscript returns the call's warnings and the agent's news. Each item of
// news comes only once, so none is taken for a result that no one will read.
func (c *call) postscript(ctx context.Context) []string {
	var news board.News
	if c.news != nil && ctx.Err() == nil {
		var err error
		if news, err = c.news(ctx); err != nil {
			c.warn(err)
		}
	}
	r := reply{lines: c.warnings}
	list(&r, news.Losses, voice.Loss)
	list(&r, news.Waiters, voice.Waiter)
	r.notes(news.Notes, news.MoreNotes)
	return r.lines
}
