//go:build linux

package clients

import (
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// A session's MCP server, hooks and shell are three processes, and must be one agent.
func TestClaimThroughMCP(t *testing.T) {
	forEachClient(t, func(t *testing.T, w *world) {
		w.dibs("init", "--all")
		// The session that came first has the worktree's name, which a server that
		// failed to find its own session would fall back on.
		other := w.start(w.repo)
		s := w.start(w.repo)
		var result string
		rig.Within(patience, func() bool { // OpenCode 2 may ask the model before its servers have connected
			result = s.do(w.client.mcp("dibs_claim", object{"patterns": []string{"claimed.txt"}, "reason": "renumbering"}))
			return !strings.Contains(result, "Unknown tool 'dibs.")
		})
		w.wantIn(result, "GRANTED")
		name := w.holder("claimed.txt")

		w.wantIn(other.edit("claimed.txt", "one", "three"), name, "renumbering")
		w.wantFile(w.repo, "claimed.txt", "one")
		s.edit("claimed.txt", "one", "two")
		w.wantFile(w.repo, "claimed.txt", "two")
		w.wantCommitted(s.shell("git commit -m second claimed.txt"), "claimed.txt")

		const note = "the build is red"
		w.dibs("note", "--agent", "bob", "--to", name, note)
		w.wantIn(s.shell("ls"), note)
		if told := s.shell("ls") + other.shell("ls"); strings.Contains(told, note) {
			t.Errorf("the note came twice, or to the wrong session: %s", told)
		}
		s.finish()
		if leases := w.dibs("list", "--json"); strings.Contains(leases, "claimed.txt") {
			t.Errorf("the claim outlasts its session: %s", leases)
		}
		other.finish()
	})
}
