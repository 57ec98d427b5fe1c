package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestRacingServersGrantAFileOnce(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	var servers []*wire
	for range 4 {
		servers = append(servers, dial(t, r.Dibs("mcp")).greet())
	}
	for round := range 10 {
		for _, w := range servers {
			w.send(request(round+1, "dibs_claim", claiming(fmt.Sprintf("%d.go", round))))
		}
		var answers strings.Builder
		for _, w := range servers {
			answers.WriteString(w.next())
		}
		if strings.Count(answers.String(), `"granted":true`) != 1 || strings.Count(answers.String(), `"granted":false`) != 3 {
			t.Fatalf("round %d:\n%s", round, &answers)
		}
	}
}

func TestLoneServerIsItsWorktree(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Must(0, "claim", "before.go")
	a := serve(t, r.Dibs("mcp"))
	a.want("dibs_claim", claiming("before.go", "a.go"), "GRANTED to main")
	r.Must(0, "check", "a.go")

	// A restart is not the end of the conversation.
	_ = a.Close()
	r.Must(2, "check", "--agent", "bob", "a.go")
	serve(t, r.Dibs("mcp")).want("dibs_release", object{"patterns": []string{"a.go"}}, "Released a.go")
}

// No one can act under a second server's name again, so its leases must not linger.
func TestSecondServersLeasesEndWithIt(t *testing.T) {
	t.Parallel()
	ends := []string{"closed"}
	if runtime.GOOS != "windows" { // where only expiry ends a killed session's leases
		ends = append(ends, "killed")
	}
	for _, end := range ends {
		t.Run(end, func(t *testing.T) {
			r := rig.New(t)
			first, cmd := serve(t, r.Dibs("mcp")), r.Dibs("mcp")
			first.want("dibs_status", nil, "You are main.")
			second := serve(t, cmd)
			second.want("dibs_claim", claiming("a.go"), "GRANTED to main:")
			second.want("dibs_claim", with(claiming("fixed.go"), "ttl", "1h"), "GRANTED to main:")
			first.want("dibs_claim", claiming("a.go"), "DENIED")
			if end == "killed" {
				_ = cmd.Process.Kill()
			}
			_ = second.Close()
			first.want("dibs_claim", claiming("a.go"), "GRANTED")
			first.want("dibs_claim", claiming("fixed.go"), "DENIED")
		})
	}
}

func TestServerIsItsSessionsShell(t *testing.T) {
	t.Parallel()
	for _, variable := range []string{"CLAUDE_CODE_SESSION_ID", "COPILOT_AGENT_SESSION_ID", "CODEX_SESSION_ID", "DIBS_SESSION"} {
		t.Run(variable, func(t *testing.T) {
			r := rig.New(t)
			// The worktree's name is taken, so falling back on it will show.
			serve(t, r.Dibs("mcp")).want("dibs_status", nil, "You are main.")
			var a *agent
			args := claiming("a.go")
			switch variable {
			case "CODEX_SESSION_ID":
				a = serve(t, r.Dibs("mcp"))
				a.meta = sdk.Meta{"sessionId": "s1"}
			case "DIBS_SESSION":
				a, args["session"] = serve(t, r.Dibs("mcp")), "s1"
			default:
				a = serve(t, r.Dibs("mcp"), variable+"=s1")
			}
			a.want("dibs_claim", args, "GRANTED to main:")
			_ = a.Close() // the client's hooks end its session, not the server

			for id, want := range map[string]int{"s1": 0, "s2": 2} {
				shell := r.Dibs("check", "a.go")
				shell.Env = append(shell.Env, variable+"="+id)
				if got := rig.Run(shell); got.Code != want {
					t.Errorf("the shell of %s: %s", id, got)
				}
			}
		})
	}
}

func TestOneServerTellsSessionsApart(t *testing.T) {
	t.Parallel()
	a := serve(t, rig.New(t).Dibs("mcp"))
	a.want("dibs_claim", with(claiming("a.go"), "session", "s1"), "GRANTED")
	a.want("dibs_claim", with(claiming("a.go"), "session", "s2"), "DENIED")
	a.want("dibs_claim", with(claiming("a.go"), "session", "s1"), "GRANTED")
}

// Cursor names its session to hooks and shells, but not to servers.
func TestCursorIsNotItsOwnRival(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	shell := r.Dibs("claim", "a.go")
	shell.Env = append(shell.Env, "CURSOR_CONVERSATION_ID=c1")
	if got := rig.Run(shell); got.Code != 0 {
		t.Fatal(got)
	}
	cursor := sdk.NewClient(&sdk.Implementation{Name: "cursor-vscode", Version: "1"}, nil)
	connect(t, cursor, &sdk.CommandTransport{Command: r.Dibs("mcp")}).want("dibs_claim", claiming("a.go"), "GRANTED")
}

func TestCursorsSecondChatClaimsForItself(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	hook := func(chat, event, tool, file string) (denied bool) {
		payload, _ := json.Marshal(object{"conversation_id": chat, "hook_event_name": event, "tool_name": tool, "tool_input": object{"path": file}})
		cmd := r.Dibs("hook", "cursor")
		cmd.Stdin = bytes.NewReader(payload)
		return rig.Run(cmd).Code == 2
	}
	denied := func(chat, file string) bool { return hook(chat, "preToolUse", "Write", file) }
	hook("first", "sessionStart", "", "")
	hook("second", "sessionStart", "", "")
	hook("third", "sessionStart", "", "")
	cursor := sdk.NewClient(&sdk.Implementation{Name: "cursor-vscode", Version: "1"}, nil)
	server := connect(t, cursor, &sdk.CommandTransport{Command: r.Dibs("mcp")})

	hook("second", "preToolUse", "MCP:dibs_claim", "")
	server.want("dibs_claim", claiming("a.go"), "GRANTED")
	hook("second", "postToolUse", "MCP:dibs_claim", "")
	if denied("second", "a.go") || !denied("first", "a.go") || !denied("third", "a.go") {
		t.Error("the claim is not the second chat's alone")
	}

	// Without a hook before the call, it may be any chat's.
	server.want("dibs_claim", claiming("b.go"), "GRANTED")
	for _, chat := range []string{"first", "second", "third"} {
		if denied(chat, "b.go") {
			t.Errorf("a claim that may be its own stops the %s chat", chat)
		}
		hook(chat, "stop", "", "")
	}
	if got := rig.Run(r.Dibs("claim", "--agent", "bob", "b.go")); got.Code != 2 {
		t.Errorf("the claim does not stop a stranger: %v", got)
	}
}

// The server outlives /clear, and still has the old session's id.
func TestServerFollowsClear(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	hook := func(id, event string, more object) string {
		payload, _ := json.Marshal(with(with(with(more, "session_id", id), "hook_event_name", event), "cwd", r.Dir))
		cmd := r.Dibs("hook", "claude")
		cmd.Stdin = bytes.NewReader(payload)
		return rig.Run(cmd).Stdout
	}
	hook("other", "SessionStart", object{"source": "startup"})
	hook("old", "SessionStart", object{"source": "startup"})
	a := serve(t, r.Dibs("mcp"), "CLAUDE_CODE_SESSION_ID=old")
	hook("old", "SessionEnd", object{"reason": "clear"})
	hook("new", "SessionStart", object{"source": "clear"})

	a.want("dibs_claim", claiming("a.go"), "GRANTED to main:")
	for id, denied := range map[string]bool{"new": false, "other": true} {
		said := hook(id, "PreToolUse", object{"tool_name": "Write", "tool_input": object{"file_path": filepath.Join(r.Dir, "a.go")}})
		if strings.Contains(said, `"deny"`) != denied {
			t.Errorf("an edit by %s: %q", id, said)
		}
	}
}
