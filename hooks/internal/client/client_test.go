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
		for _, name := range []string{"claude", "codex", "gemini", "copilot", "opencode", "cursor"} {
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
