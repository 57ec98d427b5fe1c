package ledger

import (
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/identity"
)

// Some clients do not say which session a call belongs to. Cursor and VS Code give a
// sub-agent an id of its own and name no parent, and give an MCP server no id at all.
// Such a caller's kin are the sessions that it may belong to. It acts as the one that
// was seen last. If there are several, the leases of none of them stop it, and what it
// claims stops none of them.

// unnamedSub stands for all the sub-agents of a session whose client does not say which
// one has finished. So they do not stop each other.
const unnamedSub = "unnamed"

// kin returns the sessions that a caller may belong to, or nil if there is no doubt.
// It is given what [Ledger.sessionOf] found.
func (l *Ledger) kin(c Caller, found *Session, id string) []*Session {
	if found != nil {
		if !found.client().HidesParents || slices.Contains(found.IDs, id) {
			return nil
		}
		return where(l.Sessions, func(s *Session) bool { return slices.Contains(s.Children, id) })
	}
	if c.Name != "" || c.OneOf == "" && len(c.Sessions) > 0 {
		return nil
	}
	possible := where(l.Sessions, func(s *Session) bool {
		if c.OneOf != s.Client && (c.OneOf != "" || s.client().MarksCommands) {
			return false
		}
		a := l.agent(s.Name)
		return a != nil && a.Checkout == c.Checkout
	})
	calling := where(possible, func(s *Session) bool {
		return c.Expected != nil && slices.ContainsFunc(slices.Concat(s.IDs, s.Children), c.Expected)
	})
	if len(calling) > 0 || c.OneOf == "" {
		return calling
	}
	return possible
}

func where(sessions []*Session, test func(*Session) bool) []*Session {
	return slices.DeleteFunc(slices.Clone(sessions), func(s *Session) bool { return !test(s) })
}

// among returns a as one of kin. A caller with an id of its own is a sub-agent, and is
// recorded as the child of each.
func (a Actor) among(kin []*Session, id string) Actor {
	s := slices.MaxFunc(kin, func(a, b *Session) int { return a.SeenAt.Compare(b.SeenAt) })
	for _, parent := range kin {
		if parent != s {
			a.kin = append(a.kin, parent.IDs[0])
		}
		if id != "" && parent.adopt(id) {
			a.unstored = true
		}
	}
	if id != "" || len(kin) > 1 {
		a.Sub = unnamedSub // which also keeps it from using up what may be another's news
	}
	return a.as(s)
}

// disown corrects a wrong guess: the client has now said that these are no sub-agents.
func (l *Ledger) disown(named []identity.Session) {
	for _, s := range l.Sessions {
		if s.client().HidesParents {
			s.Children = slices.DeleteFunc(s.Children, func(id string) bool {
				return slices.Contains(named, identity.Session{Client: s.Client, ID: id})
			})
		}
	}
}
