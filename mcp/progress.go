package mcp

import (
	"context"
	"sync"
	"time"

	"github.com/git-dibs/git-dibs/lease/prose"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// progress returns a function that tells a client, if it has asked, what a call is doing.
// That also keeps many clients from timing the call out.
func (c *call) progress(ctx context.Context) func(message string) {
	token, sent := c.req.Params.GetProgressToken(), 0.0
	return func(message string) {
		if sent++; token != nil {
			// If the client has gone, the call ends with ctx.
			_ = c.req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: sent, Message: message})
		}
	}
}

// steadyProgress is progress for a call with long steps. It repeats the last message
// every few seconds, until stop is called.
func (c *call) steadyProgress(ctx context.Context) (report func(message string), stop func()) {
	send, messages := c.progress(ctx), make(chan string)
	var running sync.WaitGroup
	running.Go(func() {
		for last, open := "starting", true; ; send(prose.Line(last)) {
			select {
			case last, open = <-messages:
			case <-time.After(5 * time.Second):
			}
			if !open {
				return
			}
		}
	})
	return func(message string) { messages <- message }, func() {
		close(messages)
		running.Wait()
	}
}
