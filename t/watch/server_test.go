package watch

import (
	"bufio"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// serve starts the page's server on loopback, and returns its URL.
func serve(t *testing.T, r *rig.Repo, env ...string) string {
	t.Helper()
	cmd := r.Dibs("web", "--listen", "0", "--allow-host", "dibs.test")
	cmd.Env = append(cmd.Env, env...)
	return start(t, cmd)
}

func start(t *testing.T, server *exec.Cmd) (url string) {
	t.Helper()
	out, err := server.StdoutPipe()
	rig.Check(t, err)
	background(t, server)
	url, err = bufio.NewReader(out).ReadString('\n')
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("the first line is %q, %v", url, err)
	}
	return strings.TrimSpace(url)
}

// status makes a request, with one header unless that is "".
func status(t *testing.T, method, url, header string) int {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	rig.Check(t, err)
	if name, value, _ := strings.Cut(header, ": "); name == "Host" {
		req.Host = value
	} else if name != "" {
		req.Header.Set(name, value)
	}
	resp, err := http.DefaultClient.Do(req)
	rig.Check(t, err)
	defer resp.Body.Close()
	if policy := resp.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none';") || strings.Contains(policy, "unsafe") {
		t.Errorf("%s has the policy %q", url, policy)
	}
	return resp.StatusCode
}

func TestServerIsReadOnlyAndChecksHost(t *testing.T) {
	t.Parallel()
	url := serve(t, rig.New(t))
	for _, c := range []struct {
		method, path, header string
		want                 int
	}{
		{"GET", "", "", 200},
		{"GET", "page.js", "", 200},
		{"GET", "events", "", 200},
		{"HEAD", "events", "", 200},
		{"GET", "missing", "", 404},
		{"GET", "", "Host: localhost:8080", 200},
		{"GET", "", "Host: [::1]:8080", 200},
		{"GET", "", "Host: dibs.test", 200},
		{"GET", "", "Host: other.test", 403},
		{"GET", "events", "Host: localhost.other.test", 403},
		{"GET", "events", "Origin: http://other.test", 403},
		{"POST", "", "", 405},
		{"DELETE", "events", "", 405},
	} {
		if got := status(t, c.method, url+c.path, c.header); got != c.want {
			t.Errorf("%v: got %d", c, got)
		}
	}
}

func TestServerWantsItsToken(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	root, ok := strings.CutSuffix(serve(t, r, "DIBS_WEB_TOKEN=sesame"), "sesame/")
	if !ok {
		t.Fatalf("%s lacks the token", root)
	}
	for path, want := range map[string]int{
		"sesame/": 200, "sesame": 200, "sesame/events": 200, "": 403, "events": 403, "page.js": 403, "sesam/": 403, "sesame2/events": 403,
	} {
		if got := status(t, "GET", root+path, ""); got != want {
			t.Errorf("/%s: got %d, want %d", path, got, want)
		}
	}
	cmd := r.Dibs("web", "--listen", "0")
	cmd.Env = append(cmd.Env, "DIBS_WEB_TOKEN=a/b")
	if result := rig.Run(cmd); result.Code != 1 || !strings.Contains(result.Stderr, "DIBS_WEB_TOKEN") {
		t.Error(result)
	}
}

func TestTwoServersFindPorts(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	for _, url := range []string{start(t, r.Dibs("web")), start(t, r.Dibs("web"))} {
		if got := status(t, "GET", url, ""); got != 200 {
			t.Errorf("%s: got %d", url, got)
		}
	}
}

func TestWatchingChangesNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Must(0, "note", "hello", "--agent", "alice")
	resp, err := http.Get(serve(t, r) + "events")
	rig.Check(t, err)
	defer resp.Body.Close()
	lines := bufio.NewScanner(resp.Body)
	await := func(text string) {
		for lines.Scan() {
			if strings.Contains(lines.Text(), text) {
				return
			}
		}
		t.Fatalf("the stream ended without %s", text)
	}
	await("hello")
	r.Must(0, "claim", "brief.go", "--ttl", "300ms", "--agent", "alice")
	refs := r.Git("for-each-ref")
	await(`"kind":"expire"`)
	if now := r.Git("for-each-ref"); now != refs {
		t.Errorf("the refs went from\n%s\nto\n%s", refs, now)
	}
	if s := rig.JSON[board.Status](r, "status"); s.UnreadNotes != 1 || len(s.Agents) != 1 {
		t.Errorf("the viewer left a trace: %+v", s)
	}
}
