//go:build linux

package clients

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// wantEndedWithItsTurn waits for the release of free.txt. These sessions end soon after
// their turn, which would release it too, so the journal has to say which came first.
func (s *session) wantEndedWithItsTurn() {
	s.t.Helper()
	s.idleUntil("the claim ends", func() bool { return !strings.Contains(s.dibs("list", "--json"), "free.txt") })
	s.wantIn(s.dibs("log", "--json"), "turn ended")
}

// Codex, Gemini CLI and Qwen Code, when run like this, tell no hook of a failure.
func TestAFailedTurnGivesUpItsClaims(t *testing.T) {
	t.Parallel()
	for _, c := range []client{claude(), copilot(), opencode2(), pi()} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t, c)
			w.dibs("init", "--all")
			s := w.start(w.repo)
			s.edit("free.txt", "one", "two")
			w.holder("free.txt")
			s.model.failing.Store(true)
			s.answer(call{})
			s.wantEndedWithItsTurn()
			select { // or its last hook would write to a folder that is being removed
			case <-s.exited:
			case <-time.After(patience):
				t.Errorf("the client did not end\n%s", s.output())
			}
		})
	}
}

// drivenBy returns c as an editor runs it: with flags in place of the prompt, which comes as input.
func (c client) drivenBy(input object, flags ...string) client {
	launch := c.launch
	c.input, c.launch = input, func(w *world, dir, url string) (args, env []string) {
		args, env = launch(w, dir, url)
		at := slices.Index(args, "-p")
		return slices.Replace(args, at, at+2, flags...), env
	}
	return c
}

func TestAnInterruptedTurnGivesUpItsClaims(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		client    client
		interrupt object // the input that interrupts it, if a signal does not
	}{
		{client: codex()},
		{
			claude().drivenBy(object{"type": "user", "message": object{"role": "user", "content": prompt}},
				"-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"),
			object{"type": "control_request", "request_id": "1", "request": object{"subtype": "interrupt"}},
		},
		{pi().drivenBy(object{"type": "prompt", "message": prompt}, "--mode", "rpc"), object{"type": "abort"}},
	} {
		t.Run(tt.client.name, func(t *testing.T) {
			w := newWorld(t, tt.client)
			w.dibs("init", "--all")
			s := w.start(w.repo)
			s.edit("free.txt", "one", "two")
			w.holder("free.txt")
			s.answer(w.client.shell("mkdir running && sleep 60"))
			s.idleUntil("the command runs", func() bool {
				_, err := os.Stat(filepath.Join(s.dir, "running"))
				return err == nil
			})
			if tt.interrupt != nil {
				s.send(tt.interrupt)
			} else {
				rig.Check(t, s.cmd.Process.Signal(syscall.SIGINT))
			}
			s.wantEndedWithItsTurn()
		})
	}
}

func TestASubagentThatCodexInterruptsGivesUpItsClaims(t *testing.T) {
	t.Parallel()
	c := codex()
	c.launch = func(w *world, dir, url string) (args, env []string) {
		args, env = codex().launch(w, dir, url)
		return append([]string{"--enable", "multi_agent_v2"}, args...), env
	}
	w := newWorld(t, c)
	w.dibs("init", "--all")
	s := w.start(w.repo)
	s.edit("claimed.txt", "one", "two")
	s.do(call{namespace: "collaboration", tool: "spawn_agent", args: object{"task_name": "helper", "message": "Help.", "fork_turns": "none"}})

	// Now both ask the model, in either order.
	parent := s.waiting
	if s.await(); strings.Contains(s.waiting.request, prompt) {
		parent, s.waiting = s.waiting, parent
	}
	s.edit("free.txt", "one", "two")
	w.holder("free.txt")

	s.waiting = parent
	s.do(call{namespace: "collaboration", tool: "interrupt_agent", args: object{"target": "helper"}})
	if leases := w.dibs("list", "--json"); strings.Contains(leases, "free.txt") || !strings.Contains(leases, "claimed.txt") {
		t.Errorf("want only the parent's claim: %s", leases)
	}
}
