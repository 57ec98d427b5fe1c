package hooks_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/lease/board"
)

// clientsLimit is where Claude Code cuts what a hook says.
const clientsLimit = 10_000

// hear fires one of Claude Code's hooks, and returns the context in its reply.
func (w *world) hear(event string) string {
	w.t.Helper()
	var reply struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	_ = json.Unmarshal(w.fire("claude", "", `{"session_id":"s","hook_event_name":"`+event+`"}`).Output, &reply)
	context := reply.HookSpecificOutput.AdditionalContext
	if len(context) > clientsLimit {
		w.t.Errorf("%s said %d bytes", event, len(context))
	}
	return context
}

func (w *world) note(message string) {
	w.t.Helper()
	if _, err := w.bob.Note(w.t.Context(), "", message); err != nil {
		w.t.Fatal(err)
	}
}

// unread counts the notes that the worktree's first session has not been shown.
func (w *world) unread() int {
	w.t.Helper()
	inbox, err := w.as(board.Session{Name: "main"}).Notes(w.t.Context())
	if err != nil {
		w.t.Fatal(err)
	}
	return len(inbox.Unread)
}

// claimLongPaths gives bob five leases, each of which takes a long line to describe.
func (w *world) claimLongPaths() (paths []string) {
	w.t.Helper()
	if _, err := w.bob.Release(w.t.Context(), board.ReleaseRequest{}); err != nil {
		w.t.Fatal(err)
	}
	for i := range 5 {
		paths = append(paths, strings.Repeat(strings.Repeat("d", 99)+"/", 8)+fmt.Sprint(i))
		claim := board.ClaimRequest{Patterns: paths[i:], Reason: fmt.Sprint("lease ", i, strings.Repeat(`"`, 900))}
		if _, err := w.bob.Claim(w.t.Context(), claim); err != nil {
			w.t.Fatal(err)
		}
	}
	return paths
}

func TestWhatDoesNotFitComesLater(t *testing.T) {
	w := newWorld(t)
	w.claimLongPaths()
	for i := range 3 {
		w.note(fmt.Sprintf("%s end of note %d", strings.Repeat("n", 1900), i))
	}
	heard := w.hear("SessionStart")
	if delivered := strings.Count(heard, "end of note"); w.unread() != 3-delivered {
		t.Errorf("%d of 3 notes were delivered, and %d are unread", delivered, w.unread())
	}
	heard += w.hear("PostToolUse") + w.hear("PostToolUse")
	for _, want := range []string{"you are the agent", "lease 0", "lease 4", "end of note 0", "end of note 1", "end of note 2"} {
		if n := strings.Count(heard, want); n != 1 {
			t.Errorf("%q was said %d times", want, n)
		}
	}
	if more := w.hear("PostToolUse"); more != "" || w.unread() != 0 {
		t.Errorf("%d notes are unread, and the hook goes on: %s", w.unread(), more)
	}
}

func TestNoteThatOutgrowsTheBudgetWhenQuotedStaysUnread(t *testing.T) {
	w := newWorld(t)
	w.hear("SessionStart")
	w.note(strings.Repeat("\x1b", 4000) + "!")
	if heard := w.hear("PostToolUse"); !strings.Contains(heard, "1 more unread note") || w.unread() != 1 {
		t.Errorf("%d unread after: %.200s", w.unread(), heard)
	}
	if again := w.hear("PostToolUse"); again != "" {
		t.Errorf("said again: %.200s", again)
	}
}

func TestLongDenialStillEndsInWhatToDo(t *testing.T) {
	w := newWorld(t)
	command := "touch " + strings.Join(w.claimLongPaths(), " ")
	denial := w.fire("claude", "", `{"tool_name":"Bash","tool_input":{"command":"`+command+`"}}`).Denial
	if len(denial) > clientsLimit || !strings.HasSuffix(denial, `git dibs note --to bob "..."`) {
		t.Errorf("%d bytes, ending in: %s", len(denial), denial[max(0, len(denial)-200):])
	}
}
