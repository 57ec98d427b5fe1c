package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A Record is a lease as it is stored.
type Record struct {
	lease.Lease
	Term       int64  `json:"term,omitempty"`       // in seconds; what a renewal grants
	Fixed      bool   `json:"fixed,omitempty"`      // its length was chosen, so no session renews or ends it
	Everywhere bool   `json:"everywhere,omitempty"` // automatic, yet as strong as an explicit claim
	Hold       *Work  `json:"hold,omitempty"`       // what must reach trunk for it to end
	Origin     string `json:"origin,omitempty"`     // the clone that answers for it
	Private

	derived
}

// derived is what has been worked out from a record's patterns.
type derived struct {
	parsed []pattern.Pattern
	scans  int
	set    *pattern.Set
}

// Private is the part of a record that never leaves its machine.
type Private struct {
	Checkout    string    `json:"checkout,omitempty"`
	Session     string    `json:"session,omitempty"`
	Sub         string    `json:"sub,omitempty"`
	Kin         []string  `json:"kin,omitempty"`       // the other sessions that may have made it
	Beside      string    `json:"beside,omitempty"`    // a person made it while this session had the same name
	Separate    bool      `json:"separate,omitempty"`  // it will be released on its own, so no other claim may rest on it
	Shortened   bool      `json:"shortened,omitempty"` // its expiry was brought forward, after the clock stepped back
	Joint       bool      `json:"joint,omitempty"`     // it was claimed again from outside its session, so it does not end with that
	PassedHolds []string  `json:"past,omitempty"`      // holds that it may overlap, since its worktree has their work
	Rivals      []string  `json:"rivals,omitempty"`    // worktrees whose leases it may overlap, since they try the same task
	Within      []string  `json:"within,omitempty"`    // the runs from inside which it was claimed
	Ticket      string    `json:"ticket,omitempty"`    // its claim's place in the queue, until the remote confirms it
	Pushed      time.Time `json:"pushed,omitzero"`     // the last expiry that the remote confirmed
}

// BindsEverywhere reports whether r reaches beyond the checkout in which it was made.
func (r *Record) BindsEverywhere() bool { return !r.Automatic || r.Everywhere }

// Shared reports whether other machines are told of r.
func (r *Record) Shared() bool {
	return r.BindsEverywhere() && slices.ContainsFunc(r.Patterns, func(p string) bool { return !Pooled(p) })
}

func (r *Record) term() time.Duration { return time.Duration(r.Term) * time.Second }

// Parsed returns r's patterns, which were checked when r was made or read.
func (r *Record) Parsed() []pattern.Pattern {
	if r.parsed == nil {
		for _, s := range r.Patterns {
			p, _ := pattern.Parse(s)
			r.parsed = append(r.parsed, p)
		}
	}
	return r.parsed
}

// SetPatterns replaces r's patterns.
func (r *Record) SetPatterns(patterns []pattern.Pattern) {
	r.Patterns, r.derived = make([]string, len(patterns)), derived{parsed: patterns}
	for i, p := range patterns {
		r.Patterns[i] = p.String()
	}
}

func (r Record) summarize() summary {
	s := summary{agent: r.Agent, session: r.Session, expires: r.ExpiresAt.UnixMilli(), bounds: boundsOf(r.Parsed())}
	if !r.Fixed && !r.Automatic {
		s.renew = r.ExpiresAt.Add(-r.term() / 2).UnixMilli()
	}
	return s
}

func (r *Record) endsWithSession() bool { return r.Session != "" && !r.Fixed && !r.Joint }

// madeIn reports whether r belongs to a worktree of this clone. The worktree's name
// outlasts a move of its folder, but a lease that was handed over has only a path.
func (r *Record) madeIn(p Place) bool {
	return r.Checkout == p.Checkout || r.Checkout == "" && r.Worktree == p.Worktree
}
