package lease

import "time"

// Kind says what an event records. Later versions may add kinds.
type Kind string

// The kinds of event.
const (
	EventClaim     Kind = "claim"
	EventDeny      Kind = "deny"
	EventWait      Kind = "wait"
	EventRenew     Kind = "renew"
	EventRelease   Kind = "release"
	EventExpire    Kind = "expire"
	EventNote      Kind = "note"
	EventCommit    Kind = "commit"
	EventViolation Kind = "violation"
	EventLand      Kind = "land"
)

// An Event is one entry in the journal.
type Event struct {
	Seq     int64     `json:"seq"`
	ID      string    `json:"id"`
	At      time.Time `json:"at"`
	Kind    Kind      `json:"event"`
	Agent   string    `json:"agent"`
	Details Details   `json:"details"`
}

// Details are an event's particulars. Each kind fills the fields that apply.
type Details struct {
	// Lease is the lease as a claim, wait or renewal left it, or the part of
	// it that a release or an expiry ended.
	Lease *Lease `json:"lease,omitempty"`
	Cause Cause  `json:"cause,omitempty"`

	// A denial or a violation: what was wanted, why, and who stood in the way.
	Patterns []string `json:"patterns,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	Holder   string   `json:"holder,omitempty"`
	Path     string   `json:"path,omitempty"`

	// A hand-over or a note.
	From    string `json:"from,omitempty"`
	To      string `json:"to,omitempty"`
	Message string `json:"message,omitempty"`

	// A commit, or a landing of Branch after which trunk was at Commit.
	Branch   string   `json:"branch,omitempty"`
	Commit   string   `json:"commit,omitempty"`
	Files    []string `json:"files,omitempty"`
	Worktree string   `json:"worktree,omitempty"`
	// Leases has, by id, each lease that was known to cover one of the files.
	Leases map[string]Bearing `json:"leases,omitempty"`
}

// A Bearing says how a lease applied to a commit of its paths. Comparing agents'
// names is not enough: one session can hold leases under two names, and an
// automatic claim applies only in its own checkout.
type Bearing string

// The bearings of a lease on a commit.
const (
	Own      Bearing = "own"
	Passed   Bearing = "passed" // another agent's, which did not apply to the committer
	Violated Bearing = "violated"
)
