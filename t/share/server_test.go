package share

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// A server is a real git server on loopback.
type server struct{ scheme, addr string }

// url returns the remote's URL at an address, the server's own or a proxy's.
func (s server) url(addr string) string { return s.scheme + "://" + addr + "/remote.git" }

func daemon(t testing.TB, remote *rig.Repo) server {
	return server{"git", inetd(t, func() *exec.Cmd {
		return remote.Command("daemon", "--inetd", "--log-destination=none", "--export-all", "--enable=receive-pack", "--base-path="+filepath.Dir(remote.Dir))
	})}
}

func httpBackend(t testing.TB, remote *rig.Repo) server {
	backend := &cgi.Handler{
		Path: remote.Command().Path, Args: []string{"http-backend"}, Stderr: io.Discard,
		Env: append([]string{"GIT_HTTP_EXPORT_ALL=1", "GIT_PROJECT_ROOT=" + filepath.Dir(remote.Dir)}, remote.Env...),
	}
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// CGI takes no chunks. And Go kills a CGI program whose client has gone,
		// which would leave the ref locked.
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
		reply := httptest.NewRecorder()
		backend.ServeHTTP(reply, r)
		w.Header().Set("Content-Type", reply.Header().Get("Content-Type"))
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w)
	}))
	t.Cleanup(s.Close)
	return server{"http", s.Listener.Addr().String()}
}

// inetd runs a program for each connection, and returns its address.
func inetd(t testing.TB, program func() *exec.Cmd) string {
	return listen(t, func(conn *net.TCPConn) {
		socket, err := conn.File()
		if err != nil {
			t.Error(err)
			return
		}
		defer socket.Close()
		cmd := program()
		cmd.Stdin, cmd.Stdout = socket, socket
		_ = cmd.Run() // it fails whenever a proxy hangs up
	})
}

// listen serves a port on loopback until the test ends, and returns its address.
func listen(t testing.TB, serve func(*net.TCPConn)) string {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	rig.Check(t, err)
	var running sync.WaitGroup
	running.Go(func() {
		for {
			conn, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			running.Go(func() {
				defer conn.Close()
				// The git of a killed client may still be holding on.
				defer context.AfterFunc(t.Context(), func() { _ = conn.CloseRead() })()
				serve(conn)
			})
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		running.Wait()
	})
	return listener.Addr().String()
}

// lockedServer returns the URL of a remote that wants a password, and takes none.
func lockedServer(t testing.TB) string {
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	t.Cleanup(s.Close)
	return s.URL + "/remote.git"
}
