package web

import (
	"fmt"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
)

func TestFoldersCountEachFileOnce(t *testing.T) {
	files := []string{"README.md", "docs/a.md", "src/main/a.go", "src/main/b.go", "src/main/B.md"}
	leases := []lease.Lease{
		{Agent: "alice", Patterns: []string{"SRC/**/*.go", "src/main/a.go", "src/main/new.go"}},
		{Agent: "bob", Patterns: []string{"**/*.md", "fresh/**"}},
	}
	var tree tree
	const want = "[{. 1 [{bob 1}]} {docs 1 [{bob 1}]} {fresh 1 [{bob 1}]} {src/main 4 [{alice 3} {bob 1}]}]"
	for range 2 { // the second time from memory
		if got := fmt.Sprint(tree.folders(files, leases)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	if got := fmt.Sprint(tree.folders(files[:1], nil)); got != "[{. 1 []}]" {
		t.Errorf("after the files changed, got %s", got)
	}
}

func TestLanesEndSpansWhenTheyEnded(t *testing.T) {
	at := time.UnixMilli
	held := func(agent string, from, until int64) *lease.Lease {
		return &lease.Lease{Agent: agent, Patterns: []string{"a.go"}, CreatedAt: at(from), ExpiresAt: at(until)}
	}
	s := board.Snapshot{
		At:     at(100),
		Agents: []board.Activity{{Agent: lease.Agent{Name: "alice"}}, {Agent: lease.Agent{Name: "bob"}}},
		Leases: []lease.Lease{*held("alice", 70, 900), *held("alice", 80, 900)},
		Events: []lease.Event{
			{At: at(20), Kind: lease.EventWait, Agent: "bob", Details: lease.Details{Lease: held("bob", 20, 900)}},
			{At: at(30), Kind: lease.EventRelease, Agent: "alice", Details: lease.Details{Lease: held("alice", 10, 900)}},
			{At: at(31), Kind: lease.EventClaim, Agent: "bob", Details: lease.Details{Lease: held("bob", 31, 50)}},
			{At: at(70), Kind: lease.EventExpire, Agent: "bob", Details: lease.Details{Lease: held("bob", 31, 50)}},
		},
	}
	want := fmt.Sprintf("[{alice [{10 30 [a.go] false} {70 %d [a.go] false} {80 %[1]d [a.go] false}] [] []} "+
		"{bob [{31 50 [a.go] false}] [{20 31 [a.go] false}] []}]", int64(ongoing))
	if got := fmt.Sprint(each(lanes(s), func(l *lane) lane { return *l })); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
