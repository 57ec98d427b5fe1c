package watch

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// denials makes a repository with a denial for each cause but a lease, and returns
// what the views must say of each agent. Alice holds all that they wanted, by the way.
func denials(t *testing.T) (_ *rig.Repo, says map[string]string) {
	t.Helper()
	r, file := rig.New(t), []string{"a.go"}
	r.Must(0, "claim", "a.go", "--agent", "alice")
	says = map[string]string{}
	for want, d := range map[string]lease.Details{
		"a.go, with unmerged changes by alice":                 {Cause: lease.UnmergedChanges, Holder: "alice", Patterns: file},
		"a.go, with uncommitted changes by alice":              {Cause: lease.UncommittedChanges, Holder: "alice", Patterns: file},
		"a switch away from the branch that alice is using":    {Cause: lease.Cause(lease.SwitchesBranch), Holder: "alice"},
		"a rewrite of a commit by alice":                       {Cause: lease.Cause(lease.RewritesCommit), Holder: "alice"},
		"a stash entry made by another agent":                  {Cause: lease.Cause(lease.TakesStash)},
		"the removal of an uncommitted lesson by alice (a.go)": {Cause: lease.Cause(lease.ErasesLesson), Holder: "alice", Patterns: file},
		"an action because of alice: a later cause":            {Cause: "a later cause", Holder: "alice"},
	} {
		agent := fmt.Sprint("agent-", len(says))
		says[agent] = want
		r.Must(2, "claim", "a.go", "--agent", agent)
		recast(t, r, d)
	}
	return r, says
}

// recast changes the details of the denial that was journaled last.
func recast(t *testing.T, r *rig.Repo, d lease.Details) {
	t.Helper()
	from, err := json.Marshal(rig.JSON[[]lease.Event](r, "log", "-n", "1")[0].Details)
	rig.Check(t, err)
	to, err := json.Marshal(d)
	rig.Check(t, err)
	r.Write("../ledger", strings.Replace(r.Git("cat-file", "blob", "refs/dibs/leases"), string(from), string(to), 1)+"\n")
	r.Git("update-ref", "refs/dibs/leases", r.Git("hash-object", "-w", "../ledger"))
}

func TestPageWordsADenialFromItsCause(t *testing.T) {
	need(t, "chromium")
	r, says := denials(t)
	b := openBrowser(t, serve(t, r))
	for agent, want := range says {
		want = regexp.QuoteMeta(want)
		b.shows("#agents li", agent+` main denied `+want+` \d+[sm] ago`)
		b.shows("#events li", `deny `+agent+` `+want+`(,\d|$)`)
		b.matches(`[...document.querySelectorAll('.lane b')].map(e => e.title).join('\n')`, `(?m)^deny: `+want+`$`)
	}
}

func TestPageGivesATimeToWaitOnlyForALease(t *testing.T) {
	need(t, "chromium")
	r := rig.New(t)
	r.Must(0, "claim", "a.go", "--agent", "alice", "--ttl", "20m")
	r.Must(0, "claim", "c.go", "--agent", "erin")
	background(t, r.Dibs("claim", "a.go", "b.go", "--wait", "--agent", "bob"))
	b := openBrowser(t, serve(t, r))
	b.shows("#waiting", "bob")
	r.Must(2, "claim", "b.go", "--agent", "carol")
	r.Must(2, "claim", "a.go", "c.go", "--agent", "dave")
	b.shows("#agents", `carol main denied bob is ahead in the queue for b.go \d+s ago`)
	b.shows("#agents", `dave main denied alice holds a.go, (19|20)m left \d+s ago`)
	b.shows("#events", `deny carol b.go, awaited by bob`)

	r.Must(0, "release", "--agent", "alice")
	b.shows("#agents", `carol main denied bob holds b.go, \d+m left`)
}

func TestTUIWordsADenialFromItsCause(t *testing.T) {
	need(t, "tmux")
	t.Parallel()
	r, says := denials(t)
	term := openTerminal(t, r)
	term.tmux("resize-window", "-x", "120", "-y", "50")
	for agent, want := range says {
		term.shows(agent+` +denied +`+regexp.QuoteMeta(want), agent+` +deny +`+regexp.QuoteMeta(want))
	}
}

func TestLogWordsADenialFromItsCause(t *testing.T) {
	t.Parallel()
	r, says := denials(t)
	log := r.Must(0, "log")
	for agent, want := range says {
		if !strings.Contains(log, agent+": "+want+"\n") {
			t.Errorf("want %s: %s, in:\n%s", agent, want, log)
		}
	}
}

func TestWebhookWordsADenialFromItsCause(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	rec := receive(t, r, nil)
	r.Git("config", "dibs.unmerged", "deny")
	alice := r.Worktree("alice")
	alice.Write("a.go", "alice\n")
	r.Must(2, "claim", "a.go", "--agent", "bob")
	rec.next("bob was denied `a.go`, with unmerged changes by alice")

	// Another cause is no repeat.
	alice.Must(0, "claim", "a.go")
	r.Must(2, "claim", "a.go", "--agent", "bob")
	rec.next("bob was denied `a.go`, held by alice")
}
