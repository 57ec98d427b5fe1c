package ledger

// A Listener is someone who hears of each collision once: an actor, or the person who watches it.
type Listener struct {
	Actor  Actor
	Person bool
}

// Key returns the key under which to remember what l has been told.
func (l Listener) Key() string {
	if l.Person {
		l.Actor.Sub = "" // one person watches all of a session's sub-agents
		return "person of " + l.Actor.Listener()
	}
	return l.Actor.Listener()
}

// OnlyOwn reports whether l hears only of what it has just done itself. That is so for
// a sub-agent, since the rest is for its parent.
func (l Listener) OnlyOwn() bool { return l.Actor.Sub != "" }
