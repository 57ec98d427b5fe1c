package hooks_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
)

// The payloads here follow the documentation of Cursor and of VS Code.

// newFreeWorld is a world in which no one holds anything.
func newFreeWorld(t *testing.T) *world {
	w := newWorld(t)
	w.now = w.now.Add(time.Hour)
	return w
}

func (w *world) cursor(conversation, event, fields string) string {
	w.t.Helper()
	w.now = w.now.Add(time.Second)
	const payload = `{"cursor_version":"3","workspace_roots":["/repo"],"conversation_id":%q,"hook_event_name":%q%s}`
	return w.fire("cursor", "", fmt.Sprintf(payload, conversation, event, fields)).Denial
}

func (w *world) wantCursorWrite(conversation, file string, passes bool) {
	w.t.Helper()
	denial := w.cursor(conversation, "preToolUse", `,"tool_name":"Write","tool_input":{"file_path":"`+file+`"}`)
	if passes != (denial == "") {
		w.t.Errorf("%s writes %s: want it to pass: %t, got %q", conversation, file, passes, denial)
	}
}

// as opens a board as a command or a server would, with more variables in its environment.
func (w *world) as(session board.Session, env ...string) *board.Board {
	w.t.Helper()
	opts := w.options()
	opts.Session, opts.Env = session, append(env, opts.Env...)
	b, err := board.Open(w.t.Context(), opts)
	if err != nil {
		w.t.Fatal(err)
	}
	return b
}

func (w *world) mayCommit(b *board.Board, file string) bool {
	w.t.Helper()
	verdict, err := b.CheckCommit(w.t.Context(), []string{file})
	if err != nil {
		w.t.Fatal(err)
	}
	return !verdict.Blocked
}

func (w *world) claim(b *board.Board, file string) {
	w.t.Helper()
	if r, err := b.Claim(w.t.Context(), board.ClaimRequest{Patterns: []string{file}}); err != nil || r.Lease == nil {
		w.t.Fatalf("claiming %s: %+v, %v", file, r, err)
	}
}

func TestCursorsSubagentIsItsParents(t *testing.T) {
	w := newFreeWorld(t)
	for _, chat := range []string{"one", "two"} {
		w.cursor(chat, "beforeSubmitPrompt", "")
		w.wantCursorWrite(chat, chat+".txt", true)
	}
	w.cursor("one", "subagentStart", `,"subagent_id":"call-1","parent_conversation_id":"one"`)
	w.wantCursorWrite("child", "one.txt", true)
	w.wantCursorWrite("child", "two.txt", false)
	w.wantCursorWrite("child", "child.txt", true)
	w.wantCursorWrite("two", "child.txt", false)
	if shell := w.as(board.Session{}, "CURSOR_CONVERSATION_ID=child"); !w.mayCommit(shell, "child.txt") || w.mayCommit(shell, "two.txt") {
		t.Error("the sub-agent's shell is not its parent's")
	}

	w.cursor("one", "subagentStop", "")
	w.wantCursorWrite("two", "child.txt", true)
	w.wantCursorWrite("two", "one.txt", false)
}

func TestCursorsSubagentOfAnUnknownParentIsStoppedOnlyByStrangers(t *testing.T) {
	w := newFreeWorld(t)
	w.claim(w.bob, "bob.txt")
	for _, chat := range []string{"one", "two"} {
		w.cursor(chat, "beforeSubmitPrompt", "")
		w.wantCursorWrite(chat, chat+".txt", true)
	}
	w.wantCursorWrite("child", "bob.txt", false)
	for _, chat := range []string{"one", "two"} {
		w.wantCursorWrite("child", chat+".txt", true)
		w.wantCursorWrite("child", "for-"+chat, true)
		w.wantCursorWrite(chat, "for-"+chat, true)
	}
	w.wantCursorWrite("child", "child.txt", true)
	if w.mayCommit(w.bob, "child.txt") {
		t.Error("the sub-agent claims nothing")
	}
	if w.cursor("one", "stop", ""); !w.mayCommit(w.bob, "child.txt") {
		t.Error("the sub-agent's claim outlasts the turn of a chat that may be its parent")
	}
}

func TestAChatThatWasTakenForASubagentIsPutRight(t *testing.T) {
	w := newFreeWorld(t)
	w.cursor("one", "beforeSubmitPrompt", "")
	w.wantCursorWrite("one", "one.txt", true)
	w.wantCursorWrite("two", "two.txt", true) // in a turn that began before the hooks were there
	w.cursor("two", "beforeSubmitPrompt", "")
	w.wantCursorWrite("two", "one.txt", false)
}

func (w *world) vsCode(hook, session, event, fields string) string {
	w.t.Helper()
	const payload = `{"timestamp":"2026-01-02T03:04:05Z","cwd":"/repo","transcript_path":"t","session_id":%q,"hook_event_name":%q%s}`
	return string(w.fire(hook, "postToolUse", fmt.Sprintf(payload, session, event, fields)).Output)
}

func TestVSCodesToolsAreGuardedByEitherHook(t *testing.T) {
	w := newWorld(t)
	for tool, input := range map[string]string{
		"create_file":                  `{"filePath":"/repo/a"}`,
		"replace_string_in_file":       `{"filePath":"/repo/a"}`,
		"insert_edit_into_file":        `{"filePath":"/repo/a"}`,
		"edit_notebook_file":           `{"filePath":"/repo/a"}`,
		"multi_replace_string_in_file": `{"replacements":[{"filePath":"/elsewhere"},{"filePath":"/repo/a"}]}`,
		"apply_patch":                  `{"input":"*** Begin Patch\n*** Add File: a\n+a\n*** End Patch"}`,
		"run_in_terminal":              `{"command":"echo >a"}`,
	} {
		for _, hook := range []string{"claude", "copilot"} {
			const want = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"git-dibs denied: a is`
			if got := w.vsCode(hook, "s", "PreToolUse", `,"tool_name":"`+tool+`","tool_input":`+input); !strings.HasPrefix(got, want) {
				t.Errorf("%s under the hook of %s: %s", tool, hook, got)
			}
		}
	}
	if got := w.vsCode("claude", "s", "PreToolUse", `,"tool_name":"read_file","tool_input":{"filePath":"/repo/a"}`); got != "" {
		t.Errorf("reading: %s", got)
	}
}

func TestVSCodeGetsANoteOnceInItsOwnShape(t *testing.T) {
	w := newWorld(t)
	w.vsCode("copilot", "s", "SessionStart", "")
	w.note("the build is red")
	got := w.vsCode("copilot", "s", "PostToolUse", "") + w.vsCode("claude", "s", "PostToolUse", "")
	const want = `{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"git-dibs note from bob to everyone: \"the build is red\""}}`
	if got != want+"\n" {
		t.Errorf("got %s", got)
	}
}

// VS Code's terminal has no session's id, and an earlier chat keeps the worktree's name.
func TestVSCodesSecondChatCommitsItsOwnFile(t *testing.T) {
	w := newFreeWorld(t)
	for _, chat := range []string{"one", "two"} {
		w.vsCode("copilot", chat, "SessionStart", "")
		w.vsCode("copilot", chat, "PreToolUse", `,"tool_name":"create_file","tool_input":{"filePath":"/repo/`+chat+`"}`)
	}
	const commit = `,"tool_name":"run_in_terminal","tool_input":{"command":"git commit two"}`
	w.vsCode("copilot", "two", "PreToolUse", commit)
	if terminal := w.as(board.Session{}); !w.mayCommit(terminal, "two") || w.mayCommit(terminal, "one") {
		t.Error("the command is not taken for the second chat's")
	}
	w.vsCode("copilot", "two", "PostToolUse", commit)
	if w.mayCommit(w.as(board.Session{}), "two") {
		t.Error("a later command is still taken for the second chat's")
	}
}
