package board

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/identity"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
)

// A Session is one conversation of a coding client, as the client reports it.
type Session struct {
	Client string // such as "claude"
	ID     string
	Parent string // the session of which this one is a sub-agent
	Sub    string // a sub-agent that keeps its parent's ID
	PID    int    // a process whose death ends the session; by default, the client's

	// Name is what to call a session that must not take a worktree's name. It
	// overrides [Options.Agent] and DIBS_AGENT.
	Name string
	// StandIn marks a session that the caller made up, to tell itself from others
	// in its worktree. It is used only if there is neither a chosen name nor a
	// client's session. What it claims in the worktree's name outlasts it.
	StandIn bool
	// Unsure marks a caller that belongs to one of Client's sessions in this worktree, but
	// cannot say which: its ID is empty, or may be that of a sub-agent whose parent is not
	// named. It is not stopped by the leases of any that it may belong to. See [Board.ExpectCall].
	Unsure bool
}

// caller gathers what is known of the caller. Its name depends on who else
// is live, so the ledger settles that at each call.
func (o Options) caller(place ledger.Place, memos memo.Folder, getenv func(string) string) (ledger.Caller, error) {
	s := o.Session
	c := ledger.Caller{
		Place:     place,
		Name:      cmp.Or(s.Name, o.Agent, getenv("DIBS_AGENT")),
		Direct:    s.ID != "" && !s.StandIn,
		Hook:      o.Hook,
		Parent:    s.Parent,
		Sub:       s.Sub,
		Expected:  func(id string) bool { return expectedCall(memos, id).Within(callPatience, o.Now()) },
		Ancestors: sync.OnceValue(identity.Ancestors),
		Process: func(client string) identity.Process {
			if s.PID != 0 && (!s.StandIn || client == s.Client) {
				return identity.Lookup(s.PID)
			}
			return identity.ClientProcess(client, getenv)
		},
	}
	if c.Direct {
		c.Sessions = []identity.Session{{Client: s.Client, ID: s.ID}}
		c.Sticky = s.Name != "" || c.Name != "" && o.Hook
	} else {
		c.Sessions = identity.FromEnv(getenv)
	}
	if s.Unsure {
		c.OneOf = s.Client
	}
	if s.StandIn && c.Name == "" {
		c.StandIn = identity.Session{Client: s.Client, ID: s.ID}
	}
	if n := len(s.ID) + len(s.Parent) + len(s.Sub) + len(s.Client); n > 1<<10 {
		return ledger.Caller{Place: place, Ancestors: c.Ancestors}, &lease.LimitError{What: "a session's id", Limit: "1 KiB"}
	}
	if err := ledger.CheckName(c.Name); c.Name != "" && err != nil {
		c.Name, c.Sticky = "", false
		return c, err
	}
	return c, nil
}

// callPatience is how long a call is expected. The user may first have to approve it.
const callPatience = 10 * time.Minute

func expectedCall(memos memo.Folder, id string) memo.File {
	return memos.File(memo.Session, "calling", id)
}

// ExpectCall notes that the board's session is about to run a tool which calls dibs without
// the session's id. Until that tool or the turn ends, such a call is taken for the session's.
func (b *Board) ExpectCall() {
	expectedCall(b.state.Memos, b.opts.Session.ID).Touch(b.state.Now())
}

// An Identity is the name that a board acts under.
type Identity struct {
	Name     string `json:"name"`
	Source   string `json:"source"` // "--agent", "DIBS_AGENT", "session" or "worktree"
	Client   string `json:"client,omitempty"`
	Worktree string `json:"worktree"`
}

// Whoami returns the board's agent, and where its name came from.
func (b *Board) Whoami(ctx context.Context) (Identity, error) {
	v, err := b.state.Read(ctx)
	if err != nil {
		return Identity{}, err
	}
	id := Identity{Name: v.Actor.Name, Source: "worktree", Client: v.Actor.Client, Worktree: b.Repo().Root}
	switch {
	case b.opts.Agent != "":
		id.Source = "--agent"
	case b.state.Caller.Name != "":
		id.Source = "DIBS_AGENT"
	case v.Actor.Session != "":
		id.Source = "session"
	}
	return id, nil
}
