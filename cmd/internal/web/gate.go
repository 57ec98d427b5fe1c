package web

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// policy lets the page load only its own files, and never make markup from text.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// A Gate decides who may see the page.
type Gate struct {
	addr  *net.TCPAddr
	hosts []string
	// The token is the first segment of every path. A cookie would be sent to
	// all the other servers on the host too.
	token string
}

// NewGate returns the gate of a server at addr, which also answers to the names
// in hosts. If token is empty, one is made up for any address but loopback.
func NewGate(addr *net.TCPAddr, token string, hosts []string) (Gate, error) {
	if strings.Trim(token, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") != "" {
		return Gate{}, errors.New("the token may have only ASCII letters, digits, - and _")
	}
	if !addr.IP.IsLoopback() {
		token = cmp.Or(token, rand.Text())
	}
	return Gate{addr: addr, token: token, hosts: append([]string{"localhost"}, hosts...)}, nil
}

// URL returns the page's address, with its token.
func (g Gate) URL() string {
	u := url.URL{Scheme: "http", Host: g.addr.String(), Path: "/"}
	if g.addr.IP.IsUnspecified() {
		u.Host = net.JoinHostPort("localhost", strconv.Itoa(g.addr.Port))
	}
	if g.token != "" {
		u.Path += g.token + "/"
	}
	return u.String()
}

func (g Gate) protect(next http.Handler) http.Handler {
	if g.token != "" {
		next = http.StripPrefix("/"+g.token, next)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cache-Control", "no-store")

		first, _, slash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch origin := r.Header.Get("Origin"); {
		case !g.knows((&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, "unknown Host: if that is this server's name, start it with --allow-host", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host:
			http.Error(w, "other sites may not read this page", http.StatusForbidden)
		case g.token != "" && subtle.ConstantTimeCompare([]byte(first), []byte(g.token)) != 1:
			http.Error(w, "this page needs its token: open the URL that 'git dibs web' printed", http.StatusForbidden)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			h.Set("Allow", "GET, HEAD")
			http.Error(w, "this page is read-only", http.StatusMethodNotAllowed)
		case g.token != "" && !slash:
			http.Redirect(w, r, g.token+"/", http.StatusFound)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// knows reports whether the server answers to a Host. That keeps out a site whose
// DNS name has been pointed at this server. An IP address involves no DNS.
func (g Gate) knows(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil && (addr.IsLoopback() || g.token != "") {
		return true
	}
	return slices.ContainsFunc(g.hosts, func(name string) bool { return name != "" && strings.EqualFold(name, host) })
}
