package board_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

// A clocked is a repository in which the test moves the time.
type clocked struct {
	t    *testing.T
	repo *gittest.Repo
	now  time.Time
}

func newClocked(t *testing.T) *clocked {
	t.Parallel()
	return &clocked{t, gittest.New(t), time.Now()}
}

func (c *clocked) pass(d time.Duration) { c.now = c.now.Add(d) }

func (c *clocked) as(agent, session string) *board.Board {
	opts := board.Options{Dir: c.repo.Dir, Env: c.repo.Env, Agent: agent, Now: func() time.Time { return c.now }}
	opts.Session = board.Session{Client: "codex", ID: session}
	return sure(board.Open(c.t.Context(), opts))
}

func (c *clocked) held() string {
	var patterns []string
	for _, l := range sure(c.as("onlooker", "").List(c.t.Context(), board.ListRequest{})) {
		patterns = append(patterns, l.Patterns...)
	}
	return strings.Join(patterns, " ")
}

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestActiveSessionKeepsItsLeases(t *testing.T) {
	c, ctx := newClocked(t), t.Context()
	b := c.as("", "one")
	sure(b.Claim(ctx, board.ClaimRequest{Patterns: []string{"renewed.go"}}))
	sure(b.Claim(ctx, board.ClaimRequest{Patterns: []string{"fixed.go"}, TTL: 31 * time.Minute}))
	sure(b.Edit(ctx, board.Write{Path: "once.go"}))
	for range 15 {
		c.pass(4 * time.Minute)
		sure(b.Edit(ctx, board.Write{Path: "often.go"}))
	}
	if held := c.held(); held != "often.go renewed.go" {
		t.Errorf("after an hour of edits it holds %q", held)
	}
	if losses := sure(b.News(ctx)).Losses; len(losses) != 1 || losses[0].Lease.Patterns[0] != "fixed.go" {
		t.Errorf("losses = %v, want only fixed.go", losses)
	}
	if c.pass(10 * time.Minute); c.held() != "renewed.go" {
		t.Errorf("ten minutes after its last edit it holds %q", c.held())
	}
}

func TestNotesArePushedInBoundedOrder(t *testing.T) {
	c, ctx := newClocked(t), t.Context()
	alice, bob := c.as("alice", ""), c.as("bob", "late")
	sure(alice.Note(ctx, "", "old"))
	c.pass(2 * time.Hour)
	for i := range 7 {
		sure(alice.Note(ctx, "", fmt.Sprint(i)))
	}
	messages := func(notes []lease.Note) (all string) {
		for _, n := range notes {
			all += n.Message
		}
		return all
	}
	for _, want := range []string{"01234, 2 more", "56, 0 more", ", 0 more"} {
		news := sure(bob.News(ctx))
		if got := fmt.Sprintf("%s, %d more", messages(news.Notes), news.MoreNotes); got != want {
			t.Errorf("pushed %q, want %q", got, want)
		}
	}
	if unread := messages(sure(bob.Notes(ctx)).Unread); unread != "old" {
		t.Errorf("unread = %q, want the note that was not pushed", unread)
	}
	if c.pass(7*24*time.Hour - time.Hour); messages(sure(bob.Notes(ctx)).All) != "0123456" {
		t.Error("notes should be kept for exactly 7 days")
	}
}

func TestJournalIsKeptFor30Days(t *testing.T) {
	c, ctx := newClocked(t), t.Context()
	b := c.as("alice", "")
	for _, days := range []time.Duration{25, 10, 0} {
		for range 70 {
			sure(b.Note(ctx, "", "hello"))
		}
		c.pass(days * 24 * time.Hour)
	}
	if events := sure(b.Log(ctx, -1)); len(events) != 140 || events[0].Seq != 71 {
		t.Errorf("the journal has %d events, want the last 140", len(events))
	}
	if refs := strings.Fields(c.repo.Git("for-each-ref", "--format=%(refname)", "refs/dibs/journal")); len(refs) != 2 {
		t.Errorf("segments = %v, want two", refs)
	}
}

func TestNoLeaseOutlastsItsTermWhenTheClockStepsBack(t *testing.T) {
	for _, step := range []time.Duration{2 * time.Hour, 365 * 24 * time.Hour} {
		c := &clocked{t, gittest.New(t), time.Now()}
		sure(c.as("alice", "").Claim(t.Context(), board.ClaimRequest{Patterns: []string{"a.go"}, TTL: 10 * time.Minute}))
		c.pass(-step)
		problems := c.as("bob", "").Diagnose(t.Context())
		if len(problems) != 1 || !strings.Contains(problems[0].What, "the clock is") {
			t.Fatalf("after a step of %s, doctor found %v", step, problems)
		}
		if c.pass(9 * time.Minute); c.held() != "a.go" {
			t.Errorf("after a step of %s, the lease ended early", step)
		}
		if c.pass(2 * time.Minute); c.held() != "" {
			t.Errorf("after a step of %s, the lease outlasted its term", step)
		}
		if err := problems[0].Fix(t.Context()); err != nil || c.as("bob", "").Diagnose(t.Context()) != nil || c.held() != "" {
			t.Errorf("after a step of %s, the fix did not last: %v", step, err)
		}
	}
}
