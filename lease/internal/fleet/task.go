package fleet

import (
	"encoding/json"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// A task is what a session was first asked to do. It is a memo, so that no ref has it.
type task struct {
	Session string `json:"session"`
	Line    string `json:"line"`
	Reason  string `json:"reason,omitempty"` // its agent's last one then, which was for other work
}

// longestTask is how many characters of a prompt are kept.
const longestTask = 80

func taskFile(memos memo.Folder, agent string) memo.File {
	return memos.File(memo.Session, "task", agent)
}

// MemosOf returns the memos from which the fleet knows where a live session is, and what it is doing.
func MemosOf(s *state.Store, session *ledger.Session) []memo.File {
	return append(checkout.MemosOf(s, session.IDs[0]), taskFile(s.Memos, session.Name))
}

func readTask(memos memo.Folder, agent string) (t task) {
	_ = json.Unmarshal(taskFile(memos, agent).Bytes(), &t) // without one, the reason serves
	return t
}

// RecordTask keeps the first line of a prompt, if it is the first of the caller's session.
func RecordTask(memos memo.Folder, v *state.View, session, prompt string) {
	line, _, _ := strings.Cut(strings.TrimSpace(prompt), "\n")
	if line == "" || v.Actor.Sub != "" || readTask(memos, v.Actor.Name).Session == session {
		return
	}
	letters := []rune(strings.TrimSpace(line))
	data, _ := json.Marshal(task{session, string(letters[:min(len(letters), longestTask)]), v.LastReason(v.Actor.Name)}) // which cannot fail
	taskFile(memos, v.Actor.Name).Replace(data)
}

// Task returns what an agent is working on: its prompt, unless it has given a reason since.
// Without prompts, as for a model, it is only ever a reason.
func (a Agent) Task(s *state.Store, v *state.View, prompts bool) string {
	if !prompts {
		return a.Reason
	}
	t := readTask(s.Memos, a.Name)
	if _, live := v.SessionName(t.Session); t.Line == "" || t.Reason != a.LastReason || a.Live && !live {
		return a.Reason
	}
	return t.Line
}
