//go:build linux

package clients

import (
	"strings"
	"testing"
)

const notice = "will not merge with"

// twoEnds is a file whose first and last lines merge with each other's changes.
const twoEnds = "top\n2\n3\n4\n5\n6\nbottom\n"

func (w *world) wantNoNotice(told string) {
	w.t.Helper()
	if strings.Contains(told, notice) {
		w.t.Errorf("want no notice in: %s", told)
	}
}

func TestBothSidesHearOfAConflict(t *testing.T) {
	forEachClient(t, func(_ *testing.T, w *world) {
		w.repo.Write("edited.txt", twoEnds)
		w.repo.Write("sed.txt", twoEnds)
		w.repo.Write("failed.txt", twoEnds)
		w.repo.Commit("second")
		w.dibs("init", "--all")
		early := w.repo.Worktree("early")
		early.Write("free.txt", "early\n")
		early.Commit("on the branch")
		w.repo.Write("free.txt", "trunk\n")
		w.repo.Commit("on trunk")

		first, second := w.start(early), w.start(w.repo.Worktree("late"))
		w.wantIn(inserted("", first.waiting.request), "free.txt:1 "+notice+" main")
		w.wantNoNotice(inserted("", second.waiting.request))

		w.wantNoNotice(first.edit("edited.txt", "top", "early"))
		w.wantNoNotice(second.edit("edited.txt", "bottom", "end"))
		w.wantIn(second.edit("edited.txt", "top", "late"), "edited.txt:1 "+notice, "on early", "came first, so work around it")
		w.wantFile(w.repo.At(second.dir), "edited.txt", "late\n2\n3\n4\n5\n6\nend")
		w.wantIn(first.shell("ls"), "edited.txt:1 "+notice, "on late", "yours came first")

		w.wantNoNotice(first.shell("sed -i s/top/early/ sed.txt failed.txt"))
		// Qwen Code takes a sed by itself for an edit, and wants the file read first.
		w.wantIn(second.shell("sed -i s/top/late/ sed.txt && true"), "sed.txt:1 "+notice)
		w.wantIn(second.shell("sed -i s/top/late/ failed.txt && false"), "failed.txt:1 "+notice)
		w.wantIn(first.shell("ls"), "sed.txt:1 "+notice, "failed.txt:1 "+notice)

		// Each has heard of everything, so neither is kept going.
		first.finish()
		second.finish()
	})
}

// withScript sets up a script that the hooks cannot see into. It changes the
// files that it is given in a way that will not merge with another worktree.
func (w *world) withScript() {
	w.t.Helper()
	w.repo.Write("format.sh", `sed -i s/one/formatted/ "$@"`+"\n")
	w.repo.Write("third.txt", "one\n")
	w.repo.Commit("second")
	other := w.repo.Worktree("other")
	for _, file := range []string{"free.txt", "held.txt", "third.txt"} {
		other.Write(file, "two\n")
	}
}

func TestATurnIsKeptGoingOnce(t *testing.T) {
	forEachClient(t, func(_ *testing.T, w *world) {
		w.withScript()
		w.dibs("init", "--all")
		s := w.start(w.repo)
		w.wantNoNotice(s.shell("sh format.sh free.txt"))
		if w.client.name == "opencode" {
			// "opencode run" exits when its turn ends. See TestOpenCodeIsKeptGoingOnce.
			s.finish()
			w.wantIn(s.output(), "free.txt:1 "+notice)
			return
		}
		w.wantIn(s.do(call{}), "free.txt:1 "+notice, "on other")

		w.wantNoNotice(s.shell("sh format.sh held.txt"))
		w.wantFile(w.repo, "held.txt", "formatted")
		s.finish()
		if w.client.name == "gemini" || w.client.name == "pi" { // the others print no message of a hook's when run like this
			w.wantIn(s.output(), "held.txt:1 "+notice)
		}
	})
}

func TestASubagentLeavesTheNoticeToItsParent(t *testing.T) {
	t.Parallel()
	const task = "Run the formatter."
	inClaude := call{tool: "Agent", args: object{"description": "Format", "prompt": task, "subagent_type": "general-purpose", "run_in_background": false}}
	inCopilot := call{tool: "task", args: object{"name": "format", "description": "Format", "prompt": task, "agent_type": "general-purpose", "mode": "sync"}}
	for _, tt := range []struct {
		client   client
		hooks    string
		delegate call
	}{
		{claude(), "claude", inClaude},
		{copilot(), "copilot", inCopilot},
		{copilot(), "claude", inCopilot},
		{opencode2(), "opencode", call{tool: "subagent", args: object{"agent": "general", "description": "Format", "prompt": task}}},
		{qwen(), "qwen", call{tool: "agent", args: inClaude.args}},
	} {
		t.Run(tt.client.name+" with the hooks of "+tt.hooks, func(t *testing.T) {
			w := newWorld(t, tt.client)
			w.withScript()
			w.dibs("hook", "install", tt.hooks)
			s := w.start(w.repo)
			s.do(tt.delegate)
			if strings.Contains(s.waiting.request, prompt) {
				t.Fatalf("no sub-agent was started: %s", s.output())
			}
			s.shell("sh format.sh free.txt")
			if told := s.do(call{}); !strings.Contains(s.waiting.request, prompt) {
				t.Fatalf("the sub-agent was kept going: %s", told)
			}
			w.wantIn(s.waiting.request, "free.txt:1 "+notice)
			s.finish()
		})
	}
}
