package share

import (
	"bytes"
	"io"
	"net"
	"sync/atomic"
	"testing"
	"time"
)

// A fault is what a proxy does to one connection.
type fault struct {
	delay     time.Duration // added to each round trip
	drop      bool          // hang up at once
	hang      bool          // never answer
	onPush    func()        // called when a push's pack comes through
	dropPush  bool          // hang up before the server has the pack
	loseReply bool          // hang up once the server has taken it
}

// A proxy stands between one clone and its server.
type proxy struct {
	addr        string
	next        atomic.Pointer[func() fault]
	connections atomic.Int32
	pushes      atomic.Int32 // the connections that were relayed for one, even if it was given up
	lostReplies atomic.Int32 // of pushes that landed
}

func newProxy(t testing.TB, upstream string) *proxy {
	p := new(proxy)
	p.set(fault{})
	p.addr = listen(t, func(client *net.TCPConn) {
		p.connections.Add(1)
		switch f := (*p.next.Load())(); {
		case f.drop:
		case f.hang:
			_, _ = io.Copy(io.Discard, client)
		default:
			p.relay(client, upstream, f)
		}
	})
	return p
}

func (p *proxy) set(f fault) { p.choose(func() fault { return f }) }

func (p *proxy) choose(next func() fault) { p.next.Store(&next) }

func (p *proxy) relay(client net.Conn, upstream string, f fault) {
	server, err := net.Dial("tcp", upstream)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		forward(server, client, f.delay, func(data []byte) bool {
			if bytes.Contains(data, []byte("git-receive-pack /")) {
				p.pushes.Add(1)
			}
			if !bytes.Contains(data, []byte("PACK\x00\x00\x00")) {
				return true
			}
			if f.onPush != nil {
				f.onPush()
			}
			return !f.dropPush
		})
		_ = server.(*net.TCPConn).CloseWrite()
	}()
	forward(client, server, 0, func(data []byte) bool {
		lost := f.loseReply && bytes.Contains(data, []byte("ok refs/"))
		if lost {
			p.lostReplies.Add(1)
		}
		return !lost
	})
}

// forward copies for as long as pass agrees. Like a long wire, it delays all
// data by the same time, in however many pieces it comes.
func forward(to io.Writer, from io.Reader, delay time.Duration, pass func([]byte) bool) {
	type packet struct {
		data []byte
		due  time.Time
	}
	wire, done := make(chan packet, 1024), make(chan struct{})
	go func() {
		defer close(done)
		for p := range wire {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data) // the reader on that side notices
		}
	}()
	for buffer := make([]byte, 64<<10); ; {
		n, err := from.Read(buffer)
		if err != nil || !pass(buffer[:n]) {
			break
		}
		wire <- packet{bytes.Clone(buffer[:n]), time.Now().Add(delay)}
	}
	close(wire)
	<-done
}
