package cli

import (
	"cmp"
	"context"
	"net"
	"strings"
)

// listen listens at addr, which is host:port, or only a port on loopback.
func listen(ctx context.Context, addr string) (_ net.Listener, host string, _ error) {
	if !strings.Contains(addr, ":") {
		addr = ":" + addr
	}
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, "", usageError{err}
	}
	host = cmp.Or(host, "127.0.0.1")
	l, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
	return l, host, err
}
