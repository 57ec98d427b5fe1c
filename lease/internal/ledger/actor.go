package ledger

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/identity"
)

// A Place is a worktree.
type Place struct {
	Checkout string // its name, which outlasts a move
	Worktree string // its path
	Branch   string
	Rivals   []string // the names of the worktrees that try the same task
}

// A Caller is what a process knows of who is calling.
type Caller struct {
	Place
	Name   string // chosen by the user, if set
	Sticky bool   // Name was given to the client itself, and so is the whole session's

	Sessions []identity.Session // the ids on offer
	StandIn  identity.Session   // the session to use if there is no other
	Hook     bool               // it is a hook, and so never a person
	Direct   bool               // the client itself gave the id, rather than the environment
	Parent   string             // the session of which this one is a sub-agent
	Sub      string             // a sub-agent that keeps its parent's session id
	OneOf    string             // a client, if the caller belongs to one of its sessions but cannot say which

	Expected  func(id string) bool // whether that session has said that it is about to call
	Process   func(client string) identity.Process
	Ancestors func() []identity.Process
}

// An Actor is a caller with its name settled.
type Actor struct {
	Place
	Name        string
	Chosen      bool
	Client      string
	Session     string   // the session's first id
	Sub         string   // which of the session's sub-agents, if any
	PassedHolds []string // holds whose work this worktree already has

	beside   string   // for a person, the live session that goes by the same name
	kin      []string // the other sessions that it may belong to
	session  *Session
	unstored bool // session has something that is not stored yet
}

// Identify names a caller: by its choice, else by its session, else by its
// worktree. A new session is not stored until [Ledger.MarkSeen].
func (l *Ledger) Identify(c Caller) Actor {
	a := Actor{Place: c.Place, Name: c.Name, Chosen: c.Name != "", Sub: c.Sub}
	if c.Direct && c.OneOf == "" && c.Parent == "" {
		l.disown(c.Sessions)
	}
	s, id := l.sessionOf(c)
	if s == nil && len(c.Sessions) > 0 {
		id = c.Sessions[0].ID
	}
	if kin := l.kin(c, s, id); len(kin) > 0 {
		return a.among(kin, id)
	}
	standIn := s == nil && len(c.Sessions) == 0 && c.StandIn.ID != ""
	if standIn {
		c.Sessions, s = []identity.Session{c.StandIn}, l.session(c.StandIn.ID)
	}
	if s == nil && len(c.Sessions) == 0 {
		if !a.Chosen {
			a.Name = l.Qualify(c.Checkout)
			a.beside = l.sessionBeside(c, a.Name)
		}
		return a
	}
	if s == nil {
		s = &Session{IDs: []string{cmp.Or(c.Parent, c.Sessions[0].ID)}, Client: c.Sessions[0].Client}
		s.Name = cmp.Or(l.formerName(s.IDs[0]), l.freeName(c.Checkout, s.IDs[0]))
		s.ForWorktree = standIn && s.Name == l.Qualify(c.Checkout)
	}
	if id != "" && (c.Parent != "" || slices.Contains(s.Children, id)) && !slices.Contains(s.IDs, id) {
		a.Sub, a.unstored = id, s.adopt(id)
	}
	if c.Sticky && (s.Name != c.Name || !s.Chosen) {
		s.Name, s.Chosen, a.unstored = c.Name, true, true
	}
	// A resumed session has a new process. Only the client's word replaces the old.
	if c.Direct || s.SeenAt.IsZero() {
		if p := c.Process(s.Client); p.PID != 0 && p != s.Process {
			s.Process, a.unstored = p, true
		}
	}
	return a.as(s)
}

// as returns a as a member of s.
func (a Actor) as(s *Session) Actor {
	a.session, a.Session, a.Client = s, s.IDs[0], s.Client
	if !a.Chosen {
		a.Name, a.Chosen = s.Name, s.Chosen
	}
	return a
}

// sessionOf finds a caller's stored session, and the id that it goes by.
func (l *Ledger) sessionOf(c Caller) (found *Session, id string) {
	for _, offer := range c.Sessions {
		// Of a client started from another's shell, the newer is the caller.
		if s := l.session(cmp.Or(c.Parent, offer.ID)); s != nil && (found == nil || s.StartedAt.After(found.StartedAt)) {
			found, id = s, offer.ID
		}
	}
	if c.Direct || !slices.ContainsFunc(l.Sessions, (*Session).knownByAncestry) {
		return found, id
	}
	for _, p := range c.Ancestors() {
		if found != nil && found.Process == p {
			break
		}
		for _, s := range slices.Backward(l.Sessions) {
			if s.Process == p && s.knownByAncestry() && (found == nil || s.StartedAt.After(found.StartedAt)) {
				return s, ""
			}
		}
	}
	return found, id
}

// formerName returns the derived name under which a session that has ended or
// gone idle still holds leases, so that it can renew and release them when it
// comes back. It is "" if there is none, or if a live session has that name.
func (l *Ledger) formerName(id string) string {
	for _, r := range l.Leases.find(func(row *summary) bool { return row.session == id }) {
		if l.namedAfter(r.Agent, r.Checkout) && !l.nameTaken(r.Agent) {
			return r.Agent
		}
	}
	return ""
}

func (l *Ledger) nameTaken(name string) bool {
	return slices.ContainsFunc(l.Sessions, func(s *Session) bool { return s.Name == name })
}

// freeName gives the first live session in a worktree that worktree's name, and a
// later one a name such as "main:3f2a". No worktree's name has a colon.
func (l *Ledger) freeName(checkout, id string) string {
	name := l.Qualify(checkout)
	sum := sha256.Sum256([]byte(id))
	for n := 2; n < len(sum) && l.nameTaken(name); n++ {
		name = l.Qualify(fmt.Sprintf("%s:%x", checkout, sum[:n]))
	}
	return name
}

// Qualify adds the clone's id to a derived name, as in "main@3fa9c1", once it has one.
func (l *Ledger) Qualify(name string) string {
	if l.Clone == "" {
		return name
	}
	return name + "@" + l.Clone
}

// Listener returns the key under which to remember what a has been told: that of
// its session or sub-agent, or else its name.
func (a Actor) Listener() string { return cmp.Or(a.Session, a.Name) + "\x00" + a.Sub }

// In returns a as it acts in another worktree.
func (a Actor) In(p Place) Actor {
	a.Place = p
	return a
}

func (a Actor) made(r *Record) bool {
	return a.Session != "" && (r.Session == a.Session || slices.Contains(r.Kin, a.Session) || slices.Contains(a.kin, r.Session))
}

func (a Actor) owns(r *Record) bool { return a.shares(r) || a.made(r) }

// canRelease reports whether it is up to a when r ends. A run's lease ends with its command.
func (a Actor) canRelease(r *Record) bool { return a.owns(r) && r.Run() == "" }

func (a Actor) ownsRow(s *summary) bool {
	return s.agent == a.Name || a.Session != "" && s.session == a.Session
}

func (l *Ledger) own(a Actor) []*Record { return l.Leases.find(a.ownsRow) }

// named returns the leases in a's name that are its to use.
func (l *Ledger) named(a Actor) []*Record {
	return slices.DeleteFunc(l.Leases.find(func(s *summary) bool { return s.agent == a.Name }), a.keptOutBy)
}
