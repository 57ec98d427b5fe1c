package hooks_test

import (
	"fmt"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
)

func TestATurnThatIsCutShortGivesUpItsClaims(t *testing.T) {
	const parent, sub = "parent's", "sub-agent's"
	for _, tt := range []struct{ client, fields, freed, kept string }{
		{"claude", `"hook_event_name":"StopFailure"`, parent, sub},
		{"qwen", `"hook_event_name":"Notification","notification_type":"idle_prompt"`, parent, sub},
		{"claude", `"hook_event_name":"PostToolUseFailure","is_interrupt":true`, parent, ""},
		{"claude", `"hook_event_name":"PostToolUseFailure","is_interrupt":true,"tool_name":"Agent"`, sub, ""},
		{"claude", `"hook_event_name":"PostToolUseFailure","is_interrupt":true,"agent_id":"a"`, sub, parent},
		{"claude", `"hook_event_name":"PostToolUseFailure","is_interrupt":false`, "", parent},
		{"qwen", `"hook_event_name":"Notification","notification_type":"permission_prompt"`, "", parent},
		{"qwen", `"hook_event_name":"StopFailure"`, parent, sub},
		{"codex", `"hook_event_name":"Interrupt"`, parent, sub},
		{"codex", `"hook_event_name":"PostToolUse","tool_name":"collaborationinterrupt_agent"`, sub, parent},
		{"codex", `"hook_event_name":"PostToolUse","tool_name":"close_agent"`, sub, parent},
	} {
		w := newFreeWorld(t)
		w.fire("claude", "", `{"session_id":"s","tool_name":"Write","tool_input":{"file_path":"parent's"}}`)
		w.fire("claude", "", `{"session_id":"s","agent_id":"a","tool_name":"Write","tool_input":{"file_path":"sub-agent's"}}`)
		w.fire(tt.client, "", `{"session_id":"s",`+tt.fields+`}`)
		if tt.freed != "" && !w.mayCommit(w.bob, tt.freed) {
			t.Errorf("%s %s: the %s claim is kept", tt.client, tt.fields, tt.freed)
		}
		if tt.kept != "" && w.mayCommit(w.bob, tt.kept) {
			t.Errorf("%s %s: the %s claim is gone", tt.client, tt.fields, tt.kept)
		}
	}
}

func TestClaudeCodesStatusShowsAnInterrupt(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a client's process is not known on Windows")
	}
	w := newFreeWorld(t)
	config := w.At(t.TempDir())
	w.Env = append(w.Env, "CLAUDE_CONFIG_DIR="+config.Dir)
	bob := w.as(board.Session{Name: "bob"})
	w.Env = append(w.Env, fmt.Sprint("CLAUDE_PID=", os.Getpid()))
	w.fire("claude", "", `{"session_id":"s","tool_name":"Write","tool_input":{"file_path":"a"}}`)
	for _, tt := range []struct {
		status string
		after  time.Duration
		free   bool
	}{{"busy", time.Second, false}, {"waiting", time.Second, false}, {"idle", -time.Second, false}, {"idle", time.Second, true}} {
		status := fmt.Sprintf(`{"status":%q,"statusUpdatedAt":%d}`, tt.status, w.now.Add(tt.after).UnixMilli())
		config.Write(fmt.Sprintf("sessions/%d.json", os.Getpid()), status)
		if free := w.mayCommit(bob, "a"); free != tt.free {
			t.Errorf("%s %v after the edit: the file is free: %t", tt.status, tt.after, free)
		}
	}
}

func TestAnInterruptUsesUpNoNote(t *testing.T) {
	w := newWorld(t)
	w.hear("SessionStart")
	w.note("the build is red")
	w.fire("claude", "", `{"session_id":"s","hook_event_name":"PostToolUseFailure","is_interrupt":true}`)
	if w.unread() != 1 {
		t.Error("the note went to a model that had been stopped")
	}
}
