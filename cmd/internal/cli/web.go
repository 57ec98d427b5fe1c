package cli

import (
	"cmp"
	"context"
	"net"

	"github.com/git-dibs/git-dibs/cmd/internal/web"
	"github.com/git-dibs/git-dibs/lease/board"
)

// webPort spells DIBS on a telephone. With a fixed port, an open page can
// reconnect to a restarted server.
const webPort = "3427"

func webCommand() command {
	return command{
		name:    "web",
		summary: "Watch the fleet in a browser",
		about: `Serves one read-only page, and prints its URL on the first line. It listens on
loopback, at port 3427 or else any free one.

On any other address the URL has a token in it, without which nothing is served.
DIBS_WEB_TOKEN chooses the token, and requires it on loopback too.`,
		define: func(a *app, f *flagSet) action {
			var addr string
			var hosts []string
			f.nonEmptyVar(&addr, "listen", "listen at `ADDR`: a port on loopback, or host:port", nil)
			f.listVar(&hosts, "allow-host", "also answer to the host `NAME`", nil)
			return func(ctx context.Context, _ []string) error {
				b, err := a.openToWatch(ctx)
				if err != nil {
					return err
				}
				ctx, stop := interruptible(ctx)
				defer stop()
				l, host, err := listen(ctx, cmp.Or(addr, webPort))
				if err != nil && addr == "" {
					l, host, err = listen(ctx, "0")
				}
				if err != nil {
					return err
				}
				defer l.Close()
				gate, err := web.NewGate(l.Addr().(*net.TCPAddr), a.getenv("DIBS_WEB_TOKEN"), append(hosts, host))
				if err != nil {
					return usagef("DIBS_WEB_TOKEN: %w", err)
				}
				a.printf("%s\n", gate.URL())
				return web.Serve(ctx, l, gate, b)
			}
		},
	}
}

// openToWatch opens the board for a live view. It prints no warnings, since the
// view shows problems itself, and it does not use up the agent's notices.
func (a *app) openToWatch(ctx context.Context) (*board.Board, error) {
	opts := a.boardOptions()
	opts.Warn, opts.SyncLater, opts.Cache = nil, nil, new(board.Cache)
	return board.Open(ctx, opts)
}
