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
	// lastAnswers is how long calls may go on after the input has ended.
	lastAnswers = 2 * time.Second
)

// ServeStdio serves the client that started this process, until in or ctx ends.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	h := s.newHub(ctx, false)
	defer h.close()
	err := h.protocol.Run(ctx, &pipe{in: in, out: out})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// A pipe carries one message a line. The SDK's own ends the session, and the
// leases with it, at one bad line, and drops the answers to a script that has
// closed its output.
type pipe struct {
	in       io.Reader
	messages chan jsonrpc.Message
	err      error // why messages was closed
	closed   context.Context
	close    context.CancelFunc

	mu  sync.Mutex
	out io.Writer

	unanswered sync.Map // from a call's id, to a channel that its answer closes
}

func (p *pipe) Connect(ctx context.Context) (sdk.Connection, error) {
	p.messages = make(chan jsonrpc.Message)
	p.closed, p.close = context.WithCancel(context.WithoutCancel(ctx))
	go func() { // apart, since nothing can interrupt a read of standard input
		defer close(p.messages)
		p.err = cmp.Or(p.scan(), io.EOF)
		p.linger()
	}()
	return p, nil
}

func (p *pipe) scan() error {
	lines := bufio.NewScanner(p.in)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		line := bytes.Clone(bytes.TrimSpace(lines.Bytes()))
		if len(line) == 0 {
			continue
		}
		message, err := jsonrpc.DecodeMessage(line)
		if err != nil {
			if err := p.refuse(line); err != nil {
				return err
			}
			continue
		}
		if req, ok := message.(*jsonrpc.Request); ok && req.IsCall() {
			p.unanswered.LoadOrStore(req.ID, make(chan struct{}))
		}
		select {
		case p.messages <- message:
		case <-p.closed.Done():
			return nil
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errors.New("a message is over the limit of 16 MiB")
	}
	return lines.Err()
}

func (p *pipe) refuse(line []byte) error {
	code, why := jsonrpc.CodeInvalidRequest, "a line must be one JSON-RPC 2.0 message"
	if !json.Valid(line) {
		code, why = jsonrpc.CodeParseError, "a line is not JSON"
	}
	return p.writeLine(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`, code, why))
}

func (p *pipe) linger() {
	ctx, cancel := context.WithTimeout(p.closed, lastAnswers)
	defer cancel()
	for _, answered := range p.unanswered.Range {
		select {
		case <-answered.(chan struct{}):
		case <-ctx.Done():
		}
	}
}

func (p *pipe) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-p.messages:
		if !ok {
			return nil, p.err
		}
		return message, nil
	case <-p.closed.Done():
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *pipe) Write(_ context.Context, message jsonrpc.Message) error {
	if res, ok := message.(*jsonrpc.Response); ok {
		if answered, ok := p.unanswered.LoadAndDelete(res.ID); ok {
			defer close(answered.(chan struct{}))
		}
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return p.writeLine(line)
}

func (p *pipe) writeLine(line []byte) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, err := p.out.Write(append(line, '\n'))
	return err
}

func (p *pipe) Close() error {
	p.close()
	return nil
}

func (*pipe) SessionID() string { return "" }
