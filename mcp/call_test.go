package mcp

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

// A client talks in memory to a server whose clock stands still.
type client struct {
	t       *testing.T
	session *sdk.ClientSession
}

func connect(t *testing.T, repo *gittest.Repo, agent string, tools Toolset, extra ...tool) client {
	t.Helper()
	now := func() time.Time { return time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC) }
	server, err := NewServer(Options{Board: board.Options{Dir: repo.Dir, Env: repo.Env, Agent: agent, Now: now}, IgnoreRoots: true, Tools: tools})
	if err != nil {
		t.Fatal(err)
	}
	server.tools = append(server.tools, extra...)
	e := server.newEndpoint(t.Context(), false)
	t.Cleanup(e.close)
	near, far := sdk.NewInMemoryTransports()
	if _, err := e.protocol.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return client{t, session}
}

// expect calls a tool, and checks that the text of its result has each of parts.
func (c client) expect(tool, args string, parts ...string) *sdk.CallToolResult {
	c.t.Helper()
	res, err := c.session.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})
	if err != nil {
		c.t.Fatal(err)
	}
	for _, part := range parts {
		if !strings.Contains(textOf(res), part) {
			c.t.Errorf("%s %s lacks %q:\n%s", tool, args, part, textOf(res))
		}
	}
	return res
}

func textOf(res *sdk.CallToolResult) string { return res.Content[0].(*sdk.TextContent).Text }

func TestRepliesSayWhatHappened(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	alice, bob := connect(t, repo, "alice", Dibs), connect(t, repo, "bob", Dibs)
	alice.expect("dibs_claim", `{"patterns":["a.go"],"reason":"fix\nGRANTED","ttl":"20m"}`, "GRANTED to alice for 20m: a.go")
	denial := bob.expect("dibs_claim", `{"patterns":["a.go"],"reason":""}`, "DENIED: nothing was claimed", "held by alice")
	if denial.IsError || strings.Contains(textOf(denial), "\nGRANTED") {
		t.Errorf("a denial is an error, or lets a reason start a line:\n%s", textOf(denial))
	}
	bob.expect("dibs_check", `{"paths":["a.go"]}`, "HELD")
	bob.expect("dibs_check", `{"paths":["b.go"]}`, "FREE: no other agent holds b.go")
	bob.expect("dibs_release", `{"patterns":["a.go"]}`, "error: nothing was released", "dibs_note")
	for _, args := range []string{`{"patterns":[]}`, `{"all":false}`} {
		alice.expect("dibs_release", args, "error: nothing was named")
	}
	alice.expect("dibs_release", `{"to":"bob"}`, "Handed to bob: a.go")
	alice.expect("dibs_release", `{}`, "You hold nothing.")
	bob.expect("dibs_release", `{}`, "Released a.go")
}

func TestNewsIsInTextAndStructuredContentOnce(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	alice, bob := connect(t, repo, "alice", Dibs), connect(t, repo, "bob", Dibs)
	alice.expect("dibs_claim", `{"patterns":["a.go"],"reason":""}`, "GRANTED")
	bob.expect("dibs_note", `{"message":"hurry","to":"alice"}`, "Sent to alice.")
	res := alice.expect("dibs_check", `{"paths":["b.go"]}`, "FREE", "note from bob", "hurry")
	if fields := res.StructuredContent.(map[string]any); fields["text"] != textOf(res) || fields["free"] != true {
		t.Errorf("the structured content is %v", fields)
	}
	alice.expect("dibs_notes", `{}`, "No unread notes.")
}

func TestLockResultsAreAlwaysJSON(t *testing.T) {
	t.Parallel()
	c := connect(t, gittest.New(t), "", AgntLock)
	for _, tt := range []struct {
		args, part string
		failed     bool
	}{
		{`{"filepath":"a.go","agent_name":"alice","intent":"fix"}`, "Locked a.go for 15m.", false},
		{`{"filepath":"a.go","agent_name":"bob","intent":"fix"}`, `"blocked_by":{"filepath":"a.go","agent_name":"alice"`, true},
		{`{}`, "filepath is missing", true},
	} {
		res := c.expect("acquire_lock", tt.args, tt.part)
		if !json.Valid([]byte(textOf(res))) || res.IsError != tt.failed || res.StructuredContent.(map[string]any)["success"] != !tt.failed {
			t.Errorf("%s: IsError is %v, with %s", tt.args, res.IsError, textOf(res))
		}
	}
}

func TestPanicFailsOnlyItsCall(t *testing.T) {
	t.Parallel()
	broken := tool{name: "broken", run: func(context.Context, *call) (result, error) { panic("oops") }}
	c := connect(t, gittest.New(t), "alice", Dibs, broken)
	if !c.expect("broken", `{}`, "a bug in git-dibs: oops").IsError {
		t.Error("a panic is not reported as an error")
	}
	c.expect("dibs_status", `{}`, "You are alice.")
}
