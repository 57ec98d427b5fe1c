package replica

import (
	"maps"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

// rebasePublished takes others' published work, and finds out what the remote lacks of ours.
func (l Replica) rebasePublished(remote *ledger.Ledger, now time.Time) {
	foreign := func(p *ledger.Publication) bool { return l.Foreign(p.Origin) }
	known := map[ledger.PublicationID]ledger.Work{}
	for _, p := range l.Published.All() {
		known[p.ID()] = p.Work
	}
	ours := slices.DeleteFunc(l.Published.All(), foreign)
	l.Published = ledger.Table[ledger.Publication]{}
	var pushed []*ledger.Publication
	for _, p := range remote.Published.All() {
		if theirs := *p; foreign(p) {
			theirs.Work = p.Work.WithLinesOf(known[p.ID()]) // an older release drops them when it pushes
			l.Published.Add(&theirs)
		} else {
			pushed = append(pushed, p)
			// That the work has landed cannot wait, since it ends others' warnings.
			l.Link.Behind = l.Link.Behind || p.Work.Landing == "" && known[p.ID()].Landing != ""
		}
	}
	l.Published.Add(ours...)
	l.Link.NewWork = !maps.Equal(sizes(ours, now), sizes(pushed, now))
	l.Link.Behind = l.Link.Behind || l.Link.NewWork && l.Link.Offered.After(l.Link.Pushed.At)
}

// sizes returns how many paths each live publication has. They can only lose some.
func sizes(all []*ledger.Publication, now time.Time) map[ledger.PublicationID]int {
	sizes := map[ledger.PublicationID]int{}
	for _, p := range all {
		if p.ExpiresAt.After(now) {
			sizes[p.ID()] = len(p.Work.Paths)
		}
	}
	return sizes
}
