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

	// news fetches the notices and notes to add to the result. It is nil if the
	// caller is to get none.
	news func(context.Context) (board.News, error)
	// remote says that the caller is on another machine, and not in the board's worktree.
	remote bool

	mu       sync.Mutex
	warnings []string
}

// A result is a tool's answer. Its JSON is the structured content.
type result interface {
	// finish adds the caller's warnings and news, and returns the whole text.
	// If ok is false, the client is told that the call failed.
	finish(news []string) (text string, ok bool)
}

func toolResult(r result, news []string) *sdk.CallToolResult {
	text, ok := r.finish(news)
	return &sdk.CallToolResult{Content: content(text), StructuredContent: r, IsError: !ok}
}

// answer runs a tool. A failure is a result too, so that the model can read it.
func (e *endpoint) answer(ctx context.Context, t tool, req *sdk.CallToolRequest) (res *sdk.CallToolResult) {
	defer func() {
		if p := recover(); p != nil { // one call must not end every agent's session
			res = e.fail(fmt.Errorf("a bug in git-dibs: %v", p))
		}
	}()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.serving, cancel)()
	defer context.AfterFunc(requestContext(req), cancel)()

	c, err := e.begin(ctx, t, req)
	if err != nil {
		return e.fail(err)
	}
	r, err := t.run(ctx, c)
	if err != nil {
		return e.fail(err)
	}
	return toolResult(r, c.warningsAndNews(ctx))
}

// begin reads a call's arguments, and opens its board.
func (e *endpoint) begin(ctx context.Context, t tool, req *sdk.CallToolRequest) (_ *call, err error) {
	conn, opts := e.connection(req.Session), e.opts.Board
	c := &call{req: req, now: opts.Now, remote: conn.remote}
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
	return &sdk.CallToolResult{IsError: true, Content: content("error: " + errorText(err))}
}

// errorText shortens an error, which may quote all of a huge argument.
func errorText(err error) string { return fmt.Sprintf("%.2000s", prose.Line(err.Error())) }

func content(text string) []sdk.Content { return []sdk.Content{&sdk.TextContent{Text: text}} }

func (c *call) warn(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if warning := "warning: " + errorText(err); len(c.warnings) < 3 && !slices.Contains(c.warnings, warning) {
		c.warnings = append(c.warnings, warning)
	}
}

// warningsAndNews returns the call's warnings and the agent's news. Each item
// of news is delivered only once, so a cancelled call does not fetch any.
func (c *call) warningsAndNews(ctx context.Context) []string {
	var news board.News
	var notices []string
	if c.news != nil && ctx.Err() == nil {
		var err error
		if news, err = c.news(ctx); err != nil {
			c.warn(err)
		}
		notices = c.notices(ctx)
	}
	r := reply{lines: append(c.warnings, notices...)}
	list(&r, news.Losses, voice.Loss)
	list(&r, news.Waiters, voice.Waiter)
	r.notes(news.Notes, news.MoreNotes)
	return r.lines
}

// notices words what has become of the work in the caller's worktree.
func (c *call) notices(ctx context.Context) (lines []string) {
	if c.remote {
		return nil
	}
	incidents, err := c.board.Incidents(ctx)
	if err != nil {
		c.warn(err)
	}
	for _, i := range incidents {
		what, advice := prose.Incident(i)
		lines = append(lines, "notice: "+what+". "+advice)
	}
	found, err := c.board.Collisions(ctx, board.CollisionRequest{Tell: board.TheAgent})
	if err != nil {
		c.warn(err)
	}
	return append(lines, prose.Collisions(found)...)
}
