package mcp

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// post sends one message, with headers given as names and values.
func (l *listener) post(ctx context.Context, body string, headers ...string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, l.url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	req.Header.Set("Authorization", "Bearer "+token)
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	return http.DefaultClient.Do(req)
}

func (l *listener) want(t *testing.T, status int, body string, headers ...string) http.Header {
	t.Helper()
	res, err := l.post(t.Context(), body, headers...)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	if res.StatusCode != status {
		t.Errorf("with %q: want %d, got %s", headers, status, res.Status)
	}
	return res.Header
}

func TestHTTPLetsOnlyItsClientsIn(t *testing.T) {
	t.Parallel()
	l := listen(t, rig.New(t), "--allow-host", "dibs")
	l.want(t, http.StatusOK, initialize)
	l.want(t, http.StatusOK, initialize, "Host", "host.docker.internal:7000")
	l.want(t, http.StatusOK, initialize, "Host", "dibs:7000")
	l.want(t, http.StatusOK, initialize, "Origin", strings.TrimSuffix(l.url, "/mcp"))
	l.want(t, http.StatusUnauthorized, initialize, "Authorization", "")
	l.want(t, http.StatusUnauthorized, initialize, "Authorization", "Bearer "+token+"x")
	l.want(t, http.StatusForbidden, initialize, "Host", "page.example")
	l.want(t, http.StatusForbidden, initialize, "Host", "page.example", "Origin", "http://page.example")
	l.want(t, http.StatusForbidden, initialize, "Origin", "http://page.example")
	l.want(t, http.StatusForbidden, initialize, "Origin", "null")
	l.want(t, http.StatusRequestEntityTooLarge, strings.Repeat(" ", 4<<20)+initialize)
	l.want(t, http.StatusBadRequest, "{")
	l.want(t, http.StatusOK, initialize)
}

func TestHTTPMakesUpAToken(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Env = append(r.Env, "DIBS_MCP_TOKEN=")
	l := listen(t, r)
	l.stdout.Scan()
	name, value, _ := strings.Cut(l.stdout.Text(), ": ")
	l.want(t, http.StatusOK, initialize, name, value)
	l.want(t, http.StatusUnauthorized, initialize)
}

func TestEachConnectionIsItsOwnAgent(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	host := r.At(r.Dir)
	host.Env = append(host.Env, "DIBS_AGENT=alice", "CLAUDE_CODE_SESSION_ID=s1")
	l := listen(t, host)
	a, b := connect(t, newClient(), l.transport()), connect(t, newClient(), l.transport())

	a.want("dibs_claim", with(claiming("a.go"), "session", "same"), "GRANTED to http:")
	b.want("dibs_claim", with(claiming("a.go"), "session", "same"), "DENIED", a.name())
	r.Must(2, "check", "a.go")
	host.Must(2, "check", "a.go")
	serve(t, r.Dibs("mcp")).want("dibs_status", nil, "You are main.")

	_ = a.Close()
	await(t, "the lease to end with its connection", func() bool { return len(leases(r)) == 0 })
	b.want("dibs_claim", claiming("a.go"), "GRANTED")
	if runtime.GOOS != "windows" {
		if err := cmp.Or(l.cmd.Process.Signal(os.Interrupt), l.cmd.Wait()); err != nil || len(leases(r)) != 0 {
			t.Errorf("after the server stopped: %v, %+v", err, leases(r))
		}
	}
}

func TestHTTPStaysInItsRepository(t *testing.T) {
	t.Parallel()
	r, private := rig.New(t), rig.New(t)
	private.Must(0, "lesson", "add", "Private matters", "--body", "not for containers")
	client, _ := rooted(private.Dir)
	a := connect(t, client, listen(t, r).transport())
	a.want("dibs_lesson_search", object{"query": "private"}, "0 lessons")
	a.want("dibs_claim", claiming(filepath.Join(private.Dir, "a.go")), "error: ", "outside")
	if os.Symlink(filepath.Join(private.Dir, ".dibs"), filepath.Join(r.Dir, ".dibs")) == nil {
		a.want("dibs_lesson_search", object{"query": "private"}, "0 lessons")
		a.want("dibs_lesson_add", object{"title": "t", "body": "b"}, "error: ")
	}
}

// A container that is killed sends no cancellation; its socket just closes.
func TestDroppedRequestLeavesTheQueue(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Must(0, "claim", "a.go")
	l := listen(t, r)
	session := []string{"Mcp-Session-Id", l.want(t, http.StatusOK, initialize).Get("Mcp-Session-Id")}
	l.want(t, http.StatusAccepted, initialized, session...)
	res, err := l.post(t.Context(), waitForFile, session...)
	if err != nil {
		t.Fatal(err)
	}
	await(t, "the waiter to queue", func() bool { return waiters(r) == 1 })
	_ = res.Body.Close()
	await(t, "the waiter to leave", func() bool { return waiters(r) == 0 })
}
