package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxLine = 16 << 20
	// answerGrace is how long calls may go on after the input has ended.
	answerGrace = 2 * time.Second
)

// ServeStdio serves the client that started this process, until in or ctx ends.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	e := s.newEndpoint(ctx, false)
	defer e.close()
	err := e.protocol.Run(ctx, &lineTransport{in: in, out: out})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// A lineTransport carries one message a line. It replaces the SDK's stdio
// transport, which has two faults for us. One bad line ends the session, and the
// leases with it. And when the input ends, as a piped script's does at once, the
// calls that are still running are never answered.
type lineTransport struct {
	in       io.Reader
	messages chan jsonrpc.Message
	err      error // why messages was closed
	closed   context.Context
	close    context.CancelFunc

	mu  sync.Mutex
	out io.Writer

	unanswered sync.Map // from a call's id, to a channel that its answer closes
}

func (t *lineTransport) Connect(ctx context.Context) (sdk.Connection, error) {
	t.messages = make(chan jsonrpc.Message)
	t.closed, t.close = context.WithCancel(context.WithoutCancel(ctx))
	go func() { // in a goroutine, since nothing can interrupt a read of standard input
		defer close(t.messages)
		t.err = cmp.Or(t.scan(), io.EOF)
		t.awaitAnswers()
	}()
	return t, nil
}

func (t *lineTransport) scan() error {
	lines := bufio.NewScanner(t.in)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		line := bytes.Clone(bytes.TrimSpace(lines.Bytes()))
		if len(line) == 0 {
			continue
		}
		message, err := jsonrpc.DecodeMessage(line)
		if err != nil {
			if err := t.refuse(line); err != nil {
				return err
			}
			continue
		}
		if req, ok := message.(*jsonrpc.Request); ok && req.IsCall() {
			t.unanswered.LoadOrStore(req.ID, make(chan struct{}))
		}
		select {
		case t.messages <- message:
		case <-t.closed.Done():
			return nil
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errors.New("a message is over the limit of 16 MiB")
	}
	return lines.Err()
}

func (t *lineTransport) refuse(line []byte) error {
	code, why := jsonrpc.CodeInvalidRequest, "a line must be one JSON-RPC 2.0 message"
	if !json.Valid(line) {
		code, why = jsonrpc.CodeParseError, "a line is not JSON"
	}
	return t.writeLine(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`, code, why))
}

// awaitAnswers waits, for at most answerGrace, until every call has been answered.
func (t *lineTransport) awaitAnswers() {
	ctx, cancel := context.WithTimeout(t.closed, answerGrace)
	defer cancel()
	for _, answered := range t.unanswered.Range {
		select {
		case <-answered.(chan struct{}):
		case <-ctx.Done():
		}
	}
}

func (t *lineTransport) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-t.messages:
		if !ok {
			return nil, t.err
		}
		return message, nil
	case <-t.closed.Done():
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (t *lineTransport) Write(_ context.Context, message jsonrpc.Message) error {
	if res, ok := message.(*jsonrpc.Response); ok {
		if answered, ok := t.unanswered.LoadAndDelete(res.ID); ok {
			defer close(answered.(chan struct{}))
		}
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return t.writeLine(line)
}

func (t *lineTransport) writeLine(line []byte) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, err := t.out.Write(append(line, '\n'))
	return err
}

func (t *lineTransport) Close() error {
	t.close()
	return nil
}

func (*lineTransport) SessionID() string { return "" }
