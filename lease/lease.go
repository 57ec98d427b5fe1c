// Package lease holds the values that git-dibs deals in: leases, the conflicts
// between them, notes, agents and the events of the journal. Their JSON is what
// the command prints with --json.
//
// To claim and check paths, open a [github.com/git-dibs/git-dibs/lease/board.Board].
package lease

import "time"

// Status says where a lease is in its life.
type Status string

// The statuses of a lease. A waiting lease is a place in the queue.
const (
	Active   Status = "active"
	Released Status = "released"
	Expired  Status = "expired"
	Waiting  Status = "waiting"
)

// A Lease gives one agent the paths that match its patterns, for a time.
type Lease struct {
	ID        string    `json:"id"`
	Agent     string    `json:"agent"`
	Patterns  []string  `json:"patterns"` // globs, relative to the repository's root, and resources: see [ResourceOf]
	Reason    string    `json:"reason"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
	Renewals  int       `json:"renewals"`
	Worktree  string    `json:"worktree"` // a path, or only the folder's name if it is on another machine
	Branch    string    `json:"branch"`
	Status    Status    `json:"status"`

	// Automatic marks a lease that a hook made at an agent's first edit.
	Automatic bool `json:"automatic"`
	// Provisional marks a lease that the shared remote has not confirmed.
	Provisional bool `json:"provisional"`
	// WhenMerged marks a hold: a lease that ends when its holder's work lands.
	WhenMerged bool `json:"when_merged,omitempty"`
	// ByPerson marks a lease that a person took beside a live session of the same name.
	ByPerson bool `json:"by_person,omitempty"`
	// ByRun marks a lease whose resources a running command holds, even against its own agent.
	ByRun bool `json:"by_run,omitempty"`
}

// A Conflict is another agent's lease that stands in the way of a pattern.
type Conflict struct {
	Pattern string `json:"pattern"` // what was asked for
	Holder  Lease  `json:"holder"`
	Through string `json:"through"` // the holder's pattern that overlaps it
	Example string `json:"example"` // a path that both cover
}

// A Loss tells an agent that its lease ended without its doing.
type Loss struct {
	Lease   Lease      `json:"lease"`
	Cause   Cause      `json:"cause"`
	By      string     `json:"by,omitempty"` // who forced it away
	Holders []Conflict `json:"holders"`      // who has the paths now
}

// A Cause says why a lease ended, when its holder did not release it, or what a denial was for.
type Cause string

// The causes of a lease's end.
const (
	TimedOut     Cause = "expired"
	Forced       Cause = "forced"
	Outrun       Cause = "lost" // another machine's claim reached the remote first
	Merged       Cause = "merged"
	Paused       Cause = "paused"
	TurnEnded    Cause = "turn ended"
	SessionEnded Cause = "session ended"
	Superseded   Cause = "superseded" // by a newer lease of the same agent
	Unconfirmed  Cause = "unconfirmed"

	CommandEnded    Cause = "command ended" // after the run that held it was killed
	WorktreeRemoved Cause = "worktree removed"
	RivalsEnded     Cause = "rivals ended" // and a former rival had claimed the paths first
)

// The causes of a denial, beside those of an [Incident]. One for a lease has no cause.
const (
	Awaited            Cause = "awaited" // a waiter is ahead in the queue
	UnmergedChanges    Cause = "unmerged changes"
	UncommittedChanges Cause = "uncommitted changes" // which a discard would take
)

// An Agent is someone who has used the board.
type Agent struct {
	Name       string    `json:"name"`
	Worktree   string    `json:"worktree"`
	Branch     string    `json:"branch"`
	Client     string    `json:"client"`
	FirstSeen  time.Time `json:"first_seen"`
	LastSeen   time.Time `json:"last_seen"`
	LastReason string    `json:"last_reason"`
}

// A Note is a message from one agent to another, or to all when To is empty.
type Note struct {
	ID        string    `json:"id"`
	From      string    `json:"from"`
	To        string    `json:"to"`
	Message   string    `json:"message"`
	CreatedAt time.Time `json:"created_at"`

	// SessionEnded tells the sender that the session called To has ended. The note is
	// kept for whoever next goes by that name.
	SessionEnded bool `json:"session_ended,omitempty"`
}
