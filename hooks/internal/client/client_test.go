package client

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/lease/board"
)

const captured = "../../testdata"

func TestSessionsAndMoments(t *testing.T) {
	const claudeID, parent, child = "d541f084-d61d-4e5b-a420-21e301addc87", "7c106dcc-4035-4acb-80b0-a3ee45e523c5", "47d60915-265d-4dfe-b98a-ca7c44d17527"
	gemini := board.Session{Client: "gemini", ID: "c71a124f-bc25-4e0b-9c62-5b50fc409a94"}
	for _, tt := range []struct {
		client, file string
		moment       Moment
		session      board.Session
	}{
		{"claude", "claude-code/SessionStart-none", SessionStart, board.Session{Client: "claude", ID: claudeID}},
		{"claude", "claude-code/PostToolUseFailure-Bash", AfterTool, board.Session{Client: "claude", ID: claudeID}},
		{"claude", "claude-code/SubagentStop-none", TurnEnd, board.Session{Client: "claude", ID: claudeID, Sub: "a3d8b286f11cc5f14"}},
		{"codex", "codex/SessionEnd-none", SessionEnd, board.Session{Client: "codex", ID: "01a2adcd-a83e-78c3-bbd8-062bf47164b8"}},
		{"gemini", "gemini-cli/BeforeAgent-none", Prompt, gemini},
		{"gemini", "gemini-cli/AfterAgent-none", TurnEnd, gemini},
		{"gemini", "gemini-cli/SessionEnd-none", SessionEnd, gemini},
		{"copilot", "copilot-cli/subagentStart-none", SubagentStart, board.Session{Client: "copilot", ID: child, Parent: parent}},
		{"copilot", "copilot-cli/subagentStop-none", TurnEnd, board.Session{Client: "copilot", ID: child, Parent: parent}},
		{"copilot", "copilot-cli/agentStop-none", TurnEnd, board.Session{Client: "copilot", ID: child, Parent: parent}},
		{"copilot", "copilot-cli/sessionEnd-none", SessionEnd, board.Session{Client: "copilot", ID: parent}},
		{"claude", "copilot-cli/SessionEnd-none-fromClaudeSettings-claudecfg", SessionEnd, board.Session{Client: "copilot", ID: "449adcaf-f6c8-4e16-9101-efdf95d5125f"}},
	} {
		payload, err := os.ReadFile(filepath.Join(captured, tt.file+".json"))
		if err != nil {
			t.Fatal(err)
		}
		event, _, _ := strings.Cut(filepath.Base(tt.file), "-")
		e, err := Named(tt.client)(Call{Payload: payload, Event: event, Getenv: func(string) string { return "1" }})
		if err != nil || e.Moment != tt.moment || e.Session != tt.session {
			t.Errorf("%s: got moment %d of %+v, %v", tt.file, e.Moment, e.Session, err)
		}
	}
}

// parse reads a payload as a hook would that Copilot CLI may have started.
func parse(t *testing.T, client, event, payload string) Event {
	t.Helper()
	if !strings.HasPrefix(payload, "{") {
		content, err := os.ReadFile(filepath.Join(captured, payload+".json"))
		if err != nil {
			t.Fatal(err)
		}
		payload = string(content)
	}
	e, err := Named(client)(Call{Payload: []byte(payload), Event: event, Getenv: func(string) string { return "1" }})
	if err != nil {
		t.Fatalf("%s: %v", payload, err)
	}
	return e
}

func TestHowATurnIsKeptGoing(t *testing.T) {
	const block = `{"decision":"block","reason":"go on"}`
	for _, tt := range []struct{ client, payload, want string }{
		{"claude", "claude-code/Stop-none", block},
		{"codex", "codex/Stop-none", block},
		{"gemini", "gemini-cli/AfterAgent-none", `{"decision":"deny","reason":"go on"}`},
		{"copilot", `{"sessionId":"s","stop_hook_active":false}`, block},
		{"claude", `{"hook_event_name":"Stop","timestamp":"from Copilot"}`, block},
		{"qwen", `{"hook_event_name":"Stop"}`, block},
		{"copilot", `{"hook_event_name":"Stop","timestamp":"from VS Code"}`, `{"hookSpecificOutput":{"hookEventName":"Stop","decision":"block","reason":"go on"}}`},
		{"generic", `{"event":"turn_end","session":"s","can_continue":true}`, `{"continue":"go on"}`},
		{"opencode", `{"hook_event_name":"session.idle","can_continue":true}`, `{"continue":"go on"}`},
		{"cursor", `{"hook_event_name":"stop","status":"completed","loop_count":0}`, `{"followup_message":"go on"}`},
		{"claude", `{"hook_event_name":"Stop","cursor_version":"1"}`, `{"followup_message":"go on"}`},
	} {
		e := parse(t, tt.client, "agentStop", tt.payload)
		if got := string(e.Encode(Reply{Continue: "go on"})); !e.CanContinue || got != tt.want+"\n" {
			t.Errorf("%s %s: CanContinue is %t, and the reply %s", tt.client, tt.payload, e.CanContinue, got)
		}
	}
}

func TestTurnsThatAreNotKeptGoing(t *testing.T) {
	for why, calls := range map[string][][2]string{
		"it has just been": {
			{"claude", `{"hook_event_name":"Stop","stop_hook_active":true}`},
			{"codex", `{"hook_event_name":"Stop","stop_hook_active":true}`},
			{"gemini", `{"hook_event_name":"AfterAgent","stop_hook_active":true}`},
			{"copilot", `{"sessionId":"s","stop_hook_active":true}`},
			{"cursor", `{"hook_event_name":"stop","status":"completed","loop_count":1}`},
		},
		"it is a sub-agent's": {
			{"claude", "claude-code/SubagentStop-none"},
			{"codex", "codex/SubagentStop-none"},
			{"copilot", "copilot-cli/agentStop-none"},
			{"copilot", "copilot-cli/subagentStop-none"},
			{"opencode", `{"hook_event_name":"session.idle","parent_id":"p","can_continue":true}`},
			{"generic", `{"event":"turn_end","session":"s","parent":"p","can_continue":true}`},
		},
		"it was cut short": {
			{"cursor", `{"hook_event_name":"stop","status":"aborted"}`},
			{"cursor", `{"hook_event_name":"stop","status":"error"}`},
			{"claude", `{"hook_event_name":"StopFailure"}`},
			{"codex", `{"hook_event_name":"Interrupt"}`},
		},
		"the plugin cannot": {{"opencode", `{"hook_event_name":"session.idle"}`}},
	} {
		for _, call := range calls {
			if e := parse(t, call[0], "agentStop", call[1]); e.Moment != TurnEnd || e.CanContinue || e.Listens {
				t.Errorf("%s: %s gave %+v", why, call, e)
			}
		}
	}
}

func TestWhichToolsCanWrite(t *testing.T) {
	for _, tt := range []struct {
		client, payload string
		want            bool
	}{
		{"claude", "claude-code/PostToolUse-Edit", true},
		{"claude", "claude-code/PostToolUseFailure-Bash", true},
		{"claude", `{"hook_event_name":"PostToolUse","tool_name":"mcp__files__sort_dibs"}`, true},
		{"claude", `{"hook_event_name":"PostToolUse","tool_name":"PowerShell"}`, true},
		{"claude", "claude-code/PostToolUse-Read", false},
		{"claude", "claude-code/PostToolUse-Agent", false},
		{"claude", "claude-code/PostToolUse-mcp__dibs__claim", false},
		{"claude", "claude-code/Stop-none", false},
		{"codex", "codex/PostToolUse-apply_patch", true},
		{"gemini", "gemini-cli/AfterTool-run_shell_command", true},
		{"gemini", "gemini-cli/AfterTool-mcp_dibs_claim", false},
		{"copilot", "copilot-cli/postToolUse-create", true},
		{"copilot", `{"toolName":"files-write"}`, true},
		{"copilot", `{"toolName":"str_replace_editor","toolArgs":{"command":"view","path":"a"}}`, false},
		{"copilot", "copilot-cli/postToolUse-dibs-claim", false},
		{"opencode", `{"hook_event_name":"tool.execute.after","tool_name":"files_write"}`, true},
		{"opencode", `{"hook_event_name":"tool.execute.after","tool_name":"dibs_claim"}`, false},
		{"cursor", `{"hook_event_name":"postToolUse","tool_name":"Delete","tool_input":{"path":"a"}}`, true},
		{"cursor", `{"hook_event_name":"postToolUse","tool_name":"Grep"}`, false},
	} {
		if got := parse(t, tt.client, "postToolUse", tt.payload).Tool.CanWrite; got != tt.want {
			t.Errorf("%s %s: CanWrite is %t", tt.client, tt.payload, got)
		}
	}
}

// Whatever comes in, a denial goes out as one line of JSON.
func FuzzPayload(f *testing.F) {
	files, _ := filepath.Glob(filepath.Join(captured, "*", "*.json"))
	for _, file := range files {
		payload, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(payload, "preToolUse")
	}
	f.Add([]byte(`{"cursor_version":"1","tool_name":"Write","tool_input":"{\"path\":1}"}`), "")
	f.Fuzz(func(t *testing.T, payload []byte, event string) {
		for _, name := range []string{"claude", "codex", "gemini", "copilot", "opencode", "cursor", "qwen", "pi", "generic"} {
			e, err := Named(name)(Call{Payload: payload, Event: event, Getenv: func(string) string { return event }})
			if err != nil && (len(e.Tool.Writes) > 0 || e.Tool.Command != "") {
				t.Errorf("%s: acts on %+v despite %v", name, e.Tool, err)
			}
			out := e.Encode(Reply{Deny: "held\nby bob"})
			if !json.Valid(out) || strings.Count(string(out), "\n") != 1 || !strings.Contains(string(out), `"deny"`) {
				t.Errorf("%s: printed %s", name, out)
			}
		}
	})
}
