// Package hooks is what runs when a coding client or git fires a hook. It finds
// out what is about to change, asks the board, and words the answer.
//
// Hooks fail open: one that cannot do its job lets the work through, says so,
// and leaves a [Failure] for doctor to show.
package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/git-dibs/git-dibs/hooks/internal/client"
	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

const maxPayload = 64 << 20

// ErrUnknownClient is returned by [Agent] for a client that has no adapter.
var ErrUnknownClient = errors.New("unknown client")

// A Call is one run of a coding client's hook.
type Call struct {
	Client  string    // claude, codex, gemini, copilot, opencode, cursor, qwen, pi or generic
	Event   string    // for Copilot, whose payloads do not name their event
	Payload io.Reader // what the client sent
}

// An Answer is what a coding client's hook has to say.
type Answer struct {
	Output []byte // for the client, on standard output
	Denial string // why the tool must not run, or "" if it may
}

// Agent answers a coding client's hook. The payload's folder and session
// replace those in opts. All that goes wrong is told to opts.Warn and denies
// nothing, so the only error is [ErrUnknownClient].
func Agent(ctx context.Context, opts board.Options, call Call) (Answer, error) {
	adapter := client.Named(call.Client)
	if adapter == nil {
		return Answer{}, fmt.Errorf("%w %q", ErrUnknownClient, call.Client)
	}
	g := &guard{run: newRun(call.Client, opts)}
	g.attempt(func() error { return g.read(adapter, call) })
	g.attempt(func() error { return g.act(ctx) })
	return Answer{Output: g.event.Encode(g.reply()), Denial: g.denial}, nil
}

// read takes in the payload. Even a bad one says how to answer, and may say where.
func (g *guard) read(adapter client.Adapter, call Call) error {
	payload, readErr := io.ReadAll(io.LimitReader(call.Payload, maxPayload+1))
	if len(payload) > maxPayload {
		// A client may take a closed pipe for a failure, and a failure for a refusal.
		_, _ = io.Copy(io.Discard, call.Payload)
		payload, readErr = nil, &lease.LimitError{What: "the hook's input", Limit: "64 MiB"}
	}
	event, err := adapter(client.Call{Payload: payload, Event: call.Event, Getenv: g.getenv})
	dir, dirErr := filepath.Abs(gitrepo.PathFrom(g.opts.Dir, event.Dir))
	g.event, g.opts.Session, g.opts.Dir = event, event.Session, dir
	return cmp.Or(readErr, err, dirErr)
}
