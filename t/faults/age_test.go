package faults

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestOldSessionsAreForgottenButNotWhatIsInUse(t *testing.T) {
	t.Parallel()
	repo, ctx, now := rig.New(t), t.Context(), time.Now()
	start := func(id string, pid int) (*board.Board, string) {
		session := board.Session{Client: "claude", ID: id, PID: pid}
		b, err := board.Open(ctx, board.Options{Dir: repo.Dir, Env: repo.Env, Session: session, Now: func() time.Time { return now }})
		rig.Check(t, err)
		briefing, err := b.StartSession(ctx, false)
		rig.Check(t, err)
		return b, briefing.You
	}
	claim := func(b *board.Board, file string, ttl time.Duration) {
		g, err := b.Claim(ctx, board.ClaimRequest{Patterns: []string{file}, TTL: ttl})
		if err != nil || !g.Granted {
			t.Fatal(file, g, err)
		}
	}
	holder, holderName := start("holder", 0)
	claim(holder, "held.go", lease.MaxTTL)
	_, runningName := start("running", os.Getpid())
	_, resumedName := start("resumed", 0)
	repo.Must(0, "note", "--agent", "alice", "--to", resumedName, "welcome back")

	// Silence is no reason to forget a session: its uncommitted work would lose its guard.
	for i := range 30 {
		start(fmt.Sprint("waiting", i), 0)
	}
	now = now.Add(30 * time.Minute)
	claim(holder, "more.go", time.Hour)
	if !strings.Contains(repo.Git("cat-file", "-p", "refs/dibs/leases"), `"waiting0"`) {
		t.Error("a session that waits for its user was forgotten")
	}

	for i := range 160 {
		now = now.Add(time.Second)
		b, _ := start(fmt.Sprint("crashed", i), 0)
		claim(b, fmt.Sprint(i, ".go"), time.Millisecond)
	}

	var stored struct {
		Sessions, Agents []struct{ Name string }
		Losses           []any
	}
	rig.Check(t, json.Unmarshal([]byte(repo.Git("cat-file", "-p", "refs/dibs/leases")), &stored))
	if len(stored.Sessions) > 70 || len(stored.Agents) > 95 || len(stored.Losses) > 120 {
		t.Errorf("the ledger has %d sessions, %d agents and %d losses", len(stored.Sessions), len(stored.Agents), len(stored.Losses))
	}
	has := func(all []struct{ Name string }, name string) bool {
		return slices.Contains(all, struct{ Name string }{name})
	}
	if !has(stored.Sessions, holderName) || !has(stored.Agents, "alice") || has(stored.Agents, resumedName) {
		t.Errorf("want %s and alice known, and %s forgotten: %v", holderName, resumedName, stored)
	}
	if seesProcesses := runtime.GOOS != "windows"; seesProcesses && !has(stored.Sessions, runningName) {
		t.Error("a session whose process runs was forgotten")
	}

	resumed, name := start("resumed", 0)
	news, err := resumed.News(ctx)
	if err != nil || name != resumedName || len(news.Notes) != 1 {
		t.Errorf("%s came back as %s, with notes %v: %v", resumedName, name, news.Notes, err)
	}
}
