package mcp

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

type lock struct {
	Filepath   string    `json:"filepath"`
	AgentName  string    `json:"agent_name"`
	Intent     string    `json:"intent"`
	AcquiredAt time.Time `json:"acquired_at"`
	ExpiresAt  time.Time `json:"expires_at"`
}

type outcome struct {
	Success   bool
	Message   string
	Lock      lock
	BlockedBy lock `json:"blocked_by"`
	Locks     []lock
	Activity  []object `json:"recent_activity"`
	News      []string
}

func (a *agent) attempt(success bool, tool string, args object) (o outcome) {
	a.t.Helper()
	got := a.call(tool, args)
	if err := json.Unmarshal([]byte(got.text), &o); err != nil || o.Success != success || got.failed == success || o.Message == "" {
		a.t.Fatalf("%s(%v): want success to be %v: %s", tool, args, success, got.text)
	}
	return o
}

func TestAgntLock(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	const file = "app/[id]/page.tsx"
	r.Write(file, "")
	// Names must count even where one session uses both.
	a := serve(t, r.Dibs("mcp", "--tools", "agnt-lock"), "CLAUDE_CODE_SESSION_ID=s1")
	as := func(name string) object { return object{"filepath": file, "agent_name": name} }

	l := a.attempt(true, "acquire_lock", with(as("alice"), "intent", "restyle")).Lock
	if l.Filepath != file || l.AgentName != "alice" || l.Intent != "restyle" || l.ExpiresAt.Sub(l.AcquiredAt) != 15*time.Minute {
		t.Errorf("lock: %+v", l)
	}
	r.Must(2, "check", "app")
	denied, refused := a.attempt(false, "acquire_lock", with(as("bob"), "intent", "fix")), a.attempt(false, "release_lock", as("bob"))
	if denied.BlockedBy != l || refused.BlockedBy != l {
		t.Errorf("blocked by %+v, then %+v", denied.BlockedBy, refused.BlockedBy)
	}
	a.attempt(false, "acquire_lock", with(as(""), "intent", "fix"))
	a.attempt(false, "acquire_lock", as("bob"))
	a.attempt(false, "acquire_lock", object{"filepath": "../x.go", "agent_name": "bob", "intent": "fix"})

	r.Must(0, "claim", "--agent", "bob", "b.go")
	r.Must(0, "note", "--agent", "bob", "--to", "alice", "ping")
	if state := a.attempt(true, "get_repo_state", nil); len(state.Locks) != 2 || len(state.Activity) == 0 {
		t.Errorf("state: %+v", state)
	}
	if news := a.attempt(true, "release_lock", as("alice")).News; len(news) != 1 || !strings.Contains(news[0], "ping") {
		t.Errorf("news: %q", news)
	}
	r.Must(0, "claim", "--agent", "bob", "c.go", "d.go")
	for _, name := range []string{"d.go", "Dockerfile"} {
		got := a.attempt(true, "acquire_lock", object{"filepath": name, "agent_name": "bob", "intent": "fix"}).Lock
		if got.Filepath != name {
			t.Errorf("asked for %s, and locked %s", name, got.Filepath)
		}
	}
	a.attempt(true, "force_release_all", nil)
	if held := leases(r); len(held) != 0 {
		t.Errorf("still held: %+v", held)
	}
}
