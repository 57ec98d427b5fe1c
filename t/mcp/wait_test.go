package mcp

import (
	"errors"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

const waitForFile = `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"dibs_claim","_meta":{"progressToken":"p"},` +
	`"arguments":{"patterns":["a.go"],"reason":"next","wait":true}}}`

// queue starts a server whose claim waits behind bob's.
func queue(t *testing.T) (*rig.Repo, *wire) {
	t.Parallel()
	r := rig.New(t)
	r.Must(0, "claim", "--agent", "bob", "a.go")
	w := dial(t, r.Dibs("mcp")).greet()
	w.send(waitForFile)
	if got := w.read(); !strings.Contains(got, "waiting: a.go is held by bob") {
		t.Fatalf("want progress, got %s", got)
	}
	return r, w
}

func TestWaitEndsInAGrant(t *testing.T) {
	r, w := queue(t)
	serve(t, r.Dibs("mcp", "--agent", "bob")).want("dibs_status", nil, "You are bob", `main ("next") is waiting for a.go`)
	w.want(request(8, "dibs_check", object{"paths": []string{"b.go"}}), "FREE") // other calls go on meanwhile
	r.Must(0, "note", "--agent", "bob", "all yours")
	r.Must(0, "release", "--agent", "bob")
	if got := w.next(); !strings.Contains(got, "GRANTED") || !strings.Contains(got, "all yours") {
		t.Error(got)
	}
}

func TestCancelledWaitLeavesTheQueueAndTheNotes(t *testing.T) {
	r, w := queue(t)
	r.Must(0, "note", "--agent", "bob", "not yet")
	w.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`)
	await(t, "the queue to empty", func() bool { return waiters(r) == 0 })
	if got := r.Must(0, "notes"); !strings.Contains(got, "not yet") {
		t.Errorf("the note was spent on a result that no one read: %s", got)
	}
}

func TestWaitingServerStops(t *testing.T) {
	t.Parallel()
	stops := map[string]func(*wire) error{"input ends": func(w *wire) error { return w.in.Close() }}
	if runtime.GOOS != "windows" { // which has no SIGTERM
		stops["terminated"] = func(w *wire) error { return w.cmd.Process.Signal(syscall.SIGTERM) }
	}
	for name, stop := range stops {
		t.Run(name, func(t *testing.T) {
			r, w := queue(t)
			if err := errors.Join(stop(w), w.cmd.Wait()); err != nil || waiters(r) != 0 {
				t.Errorf("%d waiting; %v", waiters(r), err)
			}
		})
	}
}

func TestHopelessWaitsAreDenials(t *testing.T) {
	r, w := queue(t)
	w.want(request(8, "dibs_claim", claiming("b.go")), "GRANTED")
	serve(t, r.Dibs("mcp", "--agent", "bob")).want("dibs_claim", with(claiming("b.go"), "wait", "1m"), "DENIED", "bob waits for main waits for bob")
	serve(t, r.Dibs("mcp", "--agent", "alice")).want("dibs_claim", with(claiming("b.go"), "wait", 0.05), "DENIED", "held by main")
}
