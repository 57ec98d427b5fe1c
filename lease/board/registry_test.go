package board_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

// One repository's exports are appended to a registry that another keeps
// importing. Whatever the agents do, both must then have the same leases, and
// neither may find news in what it has seen or written.
func TestRegistryKeepsTwoRepositoriesAlike(t *testing.T) {
	here, ctx := newClocked(t), t.Context()
	there := &clocked{t: t, repo: gittest.New(t)}
	registry := sure(os.Create(filepath.Join(t.TempDir(), "registry.jsonl")))
	defer registry.Close()
	req := board.ImportRequest{File: registry.Name()}

	random := rand.New(rand.NewPCG(1, 1))
	agent := func() string { return []string{"alice", "bob"}[random.IntN(2)] }
	file := func() string { return fmt.Sprintf("%d.go", random.IntN(6)) }
	term := func() time.Duration { return time.Duration(1+random.IntN(40)) * time.Minute }
	holdings := func(c *clocked) (all []string) {
		for _, l := range sure(c.as("onlooker", "").List(ctx, board.ListRequest{})) {
			all = append(all, fmt.Sprint(l.Agent, l.Patterns, l.ExpiresAt))
		}
		slices.Sort(all)
		return slices.Compact(all) // a registry cannot tell twins apart
	}
	var imported, released int
	for step := range 150 {
		here.pass(time.Duration(1+random.IntN(120)) * time.Second)
		// A release that is refused is as good a step as any.
		switch b := here.as(agent(), ""); random.IntN(6) {
		case 0, 1:
			sure(b.Claim(ctx, board.ClaimRequest{Patterns: []string{file(), file()}, TTL: term()}))
		case 2:
			sure(b.Renew(ctx, board.RenewRequest{TTL: term()}))
		case 3:
			_, _ = b.Release(ctx, board.ReleaseRequest{Targets: []string{file()}, Force: true})
		case 4:
			_, _ = b.Release(ctx, board.ReleaseRequest{Targets: []string{file()}, To: agent()})
		case 5:
			there.now = here.now
			sure(b.Export(ctx, registry))
			r := sure(there.as("", "").Import(ctx, req))
			imported, released = imported+len(r.Imported), released+len(r.Released)
			if want, got := holdings(here), holdings(there); !slices.Equal(got, want) {
				t.Fatalf("step %d: the importer has %q, want %q", step, got, want)
			}
			sure(there.as("", "").Export(ctx, registry))
			for _, c := range []*clocked{here, there} {
				if r := sure(c.as("", "").Import(ctx, req)); len(r.Imported)+len(r.Released)+len(r.Denied)+len(r.Remarks) > 0 {
					t.Fatalf("step %d: importing again gave %+v", step, r)
				}
			}
		}
	}
	if imported < 10 || released < 10 {
		t.Errorf("only %d claims and %d releases were carried", imported, released)
	}
}

func TestConformanceEndsALeaseAtItsExpiry(t *testing.T) {
	c, ctx := newClocked(t), t.Context()
	alice, bob := c.as("alice", ""), c.as("bob", "")
	sure(bob.RecordCommit(ctx, "before", []string{"a.go"})) // in the same millisecond
	sure(alice.Claim(ctx, board.ClaimRequest{Patterns: []string{"a.go"}, TTL: time.Minute}))
	sure(alice.Renew(ctx, board.RenewRequest{TTL: time.Hour}))
	c.pass(time.Hour - time.Millisecond)
	sure(bob.RecordCommit(ctx, "during", []string{"a.go"}))
	c.pass(time.Millisecond)
	sure(bob.RecordCommit(ctx, "after", []string{"a.go"}))
	if r := sure(bob.Conformance(ctx, time.Time{})); len(r.Violations) != 1 || r.Violations[0].Commit != "during" || len(r.Warnings) != 2 {
		t.Errorf("conformance = %+v, want one violation, during the renewed lease", r)
	}
}
