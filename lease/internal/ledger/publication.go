package ledger

import (
	"reflect"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A Publication tells other machines of work that they cannot see: what a worktree
// had changed when a turn ended there, or when an agent released its lease.
type Publication struct {
	Agent     string    `json:"agent"`
	Worktree  string    `json:"worktree"`
	Origin    string    `json:"origin"`
	Work      Work      `json:"work"`
	ExpiresAt time.Time `json:"expires_at"`
}

func (p Publication) summarize() summary {
	return summary{expires: p.ExpiresAt.UnixMilli(), bounds: boundsOf(Literals(p.Work.Paths))}
}

// A PublicationID tells a publication from the others, in any copy of the ledger.
type PublicationID struct {
	origin, worktree, commit string
	expires                  int64
}

// ID returns what identifies p.
func (p *Publication) ID() PublicationID {
	return PublicationID{p.Origin, p.Worktree, p.Work.Commit, p.ExpiresAt.UnixNano()}
}

// PublishedByOthers returns what other clones have published that may be within set, or all for nil.
func (l *Ledger) PublishedByOthers(set *pattern.Set) []*Publication {
	if l.Link == nil {
		return nil
	}
	ours := func(p *Publication) bool { return !l.Foreign(p.Origin) }
	if set == nil {
		return slices.DeleteFunc(l.Published.All(), ours)
	}
	return slices.DeleteFunc(l.Published.Near(set), ours)
}

// Publish tells other machines of the work that a's worktree has in the paths that covers
// reports. That replaces what they were told of those paths, so work that was undone is forgotten.
func (l *Ledger) Publish(a Actor, w Work, covers func(path string) bool, term time.Duration, now time.Time) {
	earlier := slices.DeleteFunc(l.Published.All(), func(p *Publication) bool { return p.Origin != l.Clone || p.Worktree != a.Checkout })
	for _, p := range earlier {
		w = w.WithLinesOf(p.Work)
	}
	news := len(w.Paths) > 0
	for _, p := range earlier {
		if reflect.DeepEqual(p.Work, w) && p.ExpiresAt.Sub(now) > term/2 {
			news = false
			continue
		}
		l.Withdraw(p, func(path string) bool {
			_, carried := w.Traces[path] // as uncommitted changes are, to a new branch
			return p.Work.Branch == w.Branch && covers(path) || p.Work.Dirty && carried
		})
	}
	if news {
		l.Published.Add(&Publication{Agent: a.Name, Worktree: a.Checkout, Origin: l.Clone, Work: w, ExpiresAt: now.Add(term)})
		l.Link.NewWork, l.Changed = true, true
	}
}

// Withdraw takes the paths that gone reports out of one of this clone's publications.
func (l *Ledger) Withdraw(p *Publication, gone func(path string) bool) {
	left := slices.DeleteFunc(slices.Clone(p.Work.Paths), gone)
	if len(left) == len(p.Work.Paths) {
		return
	}
	if p.Work = p.Work.Only(left); len(left) == 0 {
		l.Published.Remove(p)
	}
	l.Link.NewWork, l.Changed = true, true
}

// publishEvery is how often new work alone is a reason to push. It also goes with any other push.
const publishEvery = 5 * time.Minute

// OfferWork asks for a push of the work that the remote lacks, if the time has come or it is urgent.
func (l *Ledger) OfferWork(urgent bool, now time.Time) {
	if l.Link != nil && l.Link.NewWork && (urgent || now.Sub(l.Link.Offered).Abs() >= publishEvery) {
		l.Link.Offered, l.Link.Behind, l.Changed = now, true, true
	}
}

// EditedIn returns the roots of the worktrees in which a has automatic claims.
func (l *Ledger) EditedIn(a Actor) (roots []string) {
	for _, r := range l.own(a) {
		if r.Automatic && !slices.Contains(roots, r.Worktree) {
			roots = append(roots, r.Worktree)
		}
	}
	return roots
}
