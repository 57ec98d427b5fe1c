package watch

import (
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// bars waits until the timeline's bars, each as "past" or "now" and its title, match an expression.
func (b *browser) bars(expression string) {
	b.t.Helper()
	b.matches(`[...document.querySelectorAll('.lane .lease')].map(e => (e.matches('.ongoing') ? 'now ' : 'past ') + e.title).join('; ')`, expression)
}

func TestPageEndsTheBarOfAReleasedFile(t *testing.T) {
	need(t, "chromium")
	r := rig.New(t)
	r.Must(0, "claim", "a.go", "b.go")
	b := openBrowser(t, serve(t, r))
	b.bars(`^now held a.go, b.go for [1-9]\d*s$`)
	r.Must(0, "release", "a.go")
	b.bars(`^past held a.go, b.go for \d+s; now held b.go for \d+s$`)
	b.filter("a.go")
	b.bars(`^past held a.go for \d+s$`)
}

func TestPageKeepsTheBarOfAHold(t *testing.T) {
	need(t, "chromium")
	r := rig.New(t)
	alice := r.Worktree("alice")
	alice.Must(0, "claim", "a.go")
	alice.Write("a.go", "alice\n")
	alice.Commit("work")
	alice.Must(0, "release", "--when-merged")
	r.Must(2, "claim", "a.go", "--agent", "bob")
	b := openBrowser(t, serve(t, r))
	b.bars(`now held a.go \(until merged\) for [1-9]\d*s$`)
	b.shows("#claims time", `^up to 2\dh`)
	b.shows("#agents .denied", `alice holds a.go, until alice is merged`)

	// No command runs after the merge, so nothing stores the end of the hold.
	r.Git("merge", "-q", "alice")
	b.shows("#claims", "Nothing is claimed")
	b.bars(`past held a.go \(until merged\) for [1-9]\d*s$`)
	b.shows("#events", `release alice a.go, merged`)
	b.shows("#agents .denied", "^$")
}
