package mcp

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-dibs/git-dibs/lease"
)

// maxRequest has room for the largest lesson, with JSON's escapes.
const maxRequest = 4 << 20

// Access says who may use a server over HTTP.
type Access struct {
	// Token is the bearer token that every request must have.
	Token string
	// Hosts are names by which clients reach the server, besides its addresses,
	// localhost, and the names that Docker and Podman give a container's host.
	Hosts []string
}

// ServeStreamable serves streamable HTTP on l until ctx ends. Each connection is
// an agent of its own, and gives up what it claimed without a TTL when it ends.
// Clients' roots are ignored, so none can reach another repository.
func (s *Server) ServeStreamable(ctx context.Context, l net.Listener, access Access) error {
	defer l.Close()
	if err := access.Check(); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	e := s.newEndpoint(ctx, true)
	defer e.close()
	defer stop()

	streams := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return e.protocol }, &sdk.StreamableHTTPOptions{
		SessionTimeout:             lease.MaxTTL, // a connection must outlive its leases, which no other can release
		MaxRequestBodyBytes:        maxRequest,
		DisableLocalhostProtection: true, // refuseOtherSites does that, and lets containers in
	})
	bearer := auth.RequireBearerToken(access.verify, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})
	web := &http.Server{Handler: access.refuseOtherSites(bearer(streams)), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute}
	context.AfterFunc(ctx, func() { _ = web.Close() })
	if err := web.Serve(l); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Check refuses a token that no client could send.
func (a Access) Check() error {
	if a.Token == "" || strings.ContainsFunc(a.Token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("the bearer token must be printable ASCII, with no spaces")
	}
	return nil
}

// refuseOtherSites keeps out requests that a web page makes. Checking Host also
// stops a site whose DNS name has been pointed at this server.
func (a Access) refuseOtherSites(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch host, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin"); {
		case !a.knows(host):
			http.Error(w, fmt.Sprintf("unknown Host %q: if that is this server's name, start it with --allow-host", host), http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host:
			http.Error(w, fmt.Sprintf("Origin %q is not this server", origin), http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (a Access) knows(host string) bool {
	_, err := netip.ParseAddr(host) // an IP address involves no DNS, so it is safe
	names := append([]string{"localhost", "host.docker.internal", "host.containers.internal"}, a.Hosts...)
	return err == nil || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, host) })
}

const requestContextKey = "delivery"

func (a Access) verify(ctx context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
	if subtle.ConstantTimeCompare([]byte(token), []byte(a.Token)) != 1 {
		return nil, auth.ErrInvalidToken
	}
	// The SDK gives a tool the TokenInfo but not the request's context, so that goes in here.
	return &auth.TokenInfo{Extra: map[string]any{requestContextKey: ctx}}, nil
}

// requestContext returns the context of a call's HTTP request, which ends when the
// client hangs up. That is how a waiter whose container was killed leaves the queue.
func requestContext(req *sdk.CallToolRequest) context.Context {
	if req.Extra != nil && req.Extra.TokenInfo != nil {
		if ctx, ok := req.Extra.TokenInfo.Extra[requestContextKey].(context.Context); ok {
			return ctx
		}
	}
	return context.Background()
}
