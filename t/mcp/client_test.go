package mcp

import (
	"bufio"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

type object = map[string]any

// An agent is a client's connection to a server.
type agent struct {
	*sdk.ClientSession
	t    testing.TB
	meta sdk.Meta // sent with every call
}

func newClient() *sdk.Client {
	return sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}})
}

func connect(t testing.TB, client *sdk.Client, transport sdk.Transport) *agent {
	t.Helper()
	session, err := client.Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return &agent{ClientSession: session, t: t}
}

// serve starts a stdio server, with more variables in its environment.
func serve(t testing.TB, cmd *exec.Cmd, env ...string) *agent {
	t.Helper()
	cmd.Env, cmd.Stderr = append(cmd.Env, env...), os.Stderr
	return connect(t, newClient(), &sdk.CommandTransport{Command: cmd})
}

// An answer is a tool's result, with the fields that tests look at.
type answer struct {
	text   string
	failed bool

	Text    string
	You     string
	Lease   lease.Lease
	Leases  []lease.Lease
	Waiting []lease.Lease
	Unread  []lease.Note
	More    int
}

func (a *agent) call(tool string, args object) answer {
	a.t.Helper()
	res, err := a.CallTool(a.t.Context(), &sdk.CallToolParams{Meta: a.meta, Name: tool, Arguments: args})
	if err != nil {
		a.t.Fatalf("%s: %v", tool, err)
	}
	got := answer{text: res.Content[0].(*sdk.TextContent).Text, failed: res.IsError}
	data, _ := json.Marshal(res.StructuredContent)
	if err := json.Unmarshal(data, &got); err != nil {
		a.t.Fatal(err)
	}
	return got
}

// want calls a tool, and fails the test unless its text starts with the first
// of words and has the rest.
func (a *agent) want(tool string, args object, words ...string) answer {
	a.t.Helper()
	got := a.call(tool, args)
	for i, word := range words {
		if at := strings.Index(got.text, word); at < 0 || i == 0 && at > 0 {
			a.t.Fatalf("%s(%.200v): want %q in:\n%s", tool, args, word, got.text)
		}
	}
	if got.failed != strings.HasPrefix(got.text, "error: ") {
		a.t.Fatalf("%s: isError is %v for:\n%s", tool, got.failed, got.text)
	}
	return got
}

func (a *agent) name() string { return a.call("dibs_status", nil).You }

func claiming(patterns ...string) object { return object{"patterns": patterns, "reason": "testing"} }

func with(args object, key string, value any) object {
	args[key] = value
	return args
}

func leases(r *rig.Repo) []lease.Lease { return rig.JSON[[]lease.Lease](r, "list") }

func waiters(r *rig.Repo) int { return len(rig.JSON[answer](r, "status").Waiting) }

func await(t testing.TB, what string, done func() bool) {
	t.Helper()
	if !rig.Within(30*time.Second, done) {
		t.Fatalf("gave up waiting for %s", what)
	}
}

const token = "let-me-in"

// A listener is a server on HTTP.
type listener struct {
	url    string
	cmd    *exec.Cmd
	stdout *bufio.Scanner
}

func listen(t testing.TB, r *rig.Repo, args ...string) *listener {
	cmd := r.Dibs(append([]string{"mcp", "--http", "0"}, args...)...)
	cmd.Env = append([]string{"DIBS_MCP_TOKEN=" + token}, cmd.Env...)
	stdout, _ := cmd.StdoutPipe()
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	l := &listener{cmd: cmd, stdout: bufio.NewScanner(stdout)}
	l.stdout.Scan()
	if l.url = l.stdout.Text(); !strings.HasPrefix(l.url, "http://127.0.0.1:") {
		t.Fatalf("the server listens at %q, not on loopback", l.url)
	}
	return l
}

func (l *listener) transport() sdk.Transport {
	return &sdk.StreamableClientTransport{Endpoint: l.url, HTTPClient: &http.Client{Transport: bearer{}}, MaxRetries: -1}
}

type bearer struct{}

func (bearer) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+token)
	return http.DefaultTransport.RoundTrip(req)
}
