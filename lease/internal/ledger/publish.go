package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/unmerged"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// maxPublishedPaths bounds what one release adds to every later push.
const maxPublishedPaths = 1000

// A Publication tells other machines of work that they cannot see: what an
// agent had changed when it released its lease.
type Publication struct {
	Agent     string        `json:"agent"`
	Worktree  string        `json:"worktree"`
	Origin    string        `json:"origin"`
	Work      unmerged.Work `json:"work"`
	ExpiresAt time.Time     `json:"expires_at"`
}

func (p Publication) summarize() summary {
	return summary{expires: p.ExpiresAt.UnixMilli(), bounds: boundsOf(literals(p.Work.Paths))}
}

// A publicationID tells a publication from the others, in any copy of the ledger.
type publicationID struct {
	origin, worktree, commit string
	expires                  int64
}

func (p *Publication) id() publicationID {
	return publicationID{p.Origin, p.Worktree, p.Work.Commit, p.ExpiresAt.UnixNano()}
}

// Publish shares until a time all the work that a has done within patterns. It
// replaces older word of them, so work that was taken back is forgotten.
func (l *Ledger) Publish(a Actor, patterns []pattern.Pattern, work unmerged.Work, until time.Time) {
	if l.Link == nil || len(patterns) == 0 {
		return
	}
	set := pattern.NewSet(patterns...)
	for _, p := range l.published.near(set) {
		if p.Origin != l.Clone || p.Worktree != a.Checkout || p.Work.Branch != work.Branch {
			continue
		}
		if p.Work = only(p.Work, slices.DeleteFunc(p.Work.Paths, set.Match)); len(p.Work.Paths) == 0 {
			l.published.remove(p)
		}
	}
	if work = only(work, work.Paths[:min(len(work.Paths), maxPublishedPaths)]); len(work.Paths) > 0 {
		l.published.add(&Publication{Agent: a.Name, Worktree: a.Checkout, Origin: l.Clone, Work: work, ExpiresAt: until})
	}
	l.changed = true
}

// only returns the part of work that is in paths.
func only(work unmerged.Work, paths []string) unmerged.Work {
	traces := make(map[string]unmerged.Trace, len(paths))
	for _, path := range paths {
		traces[path] = work.Traces[path]
	}
	work.Paths, work.Traces = slices.Clone(paths), traces
	return work
}

// Published returns other machines' work that touches set.
func (l *Ledger) Published(set *pattern.Set) []*Publication {
	return slices.DeleteFunc(l.published.near(set), func(p *Publication) bool {
		return p.Origin == l.Clone || !slices.ContainsFunc(p.Work.Paths, set.Match)
	})
}

// Unlanded returns this clone's publications that are not known to have landed.
func (l *Ledger) Unlanded() []*Publication {
	return slices.DeleteFunc(l.published.all(), func(p *Publication) bool { return l.foreign(p.Origin) || p.Work.Landing != "" })
}

// MarkLanded tells other machines that a commit of the remote's trunk has some
// published work.
func (l *Ledger) MarkLanded(landed []*Publication, commit string) {
	ids := publicationIDs(landed)
	for _, p := range l.Unlanded() {
		if ids[p.id()] && l.Link != nil {
			p.Work.Landing, l.Link.Behind, l.changed = commit, true, true
		}
	}
}

// lacksLandings reports whether the remote has yet to hear of one from MarkLanded.
func (l *Ledger) lacksLandings(remote *Ledger) bool {
	unlanded := publicationIDs(slices.DeleteFunc(remote.published.all(), func(p *Publication) bool { return p.Work.Landing != "" }))
	return slices.ContainsFunc(l.published.all(), func(p *Publication) bool { return p.Work.Landing != "" && unlanded[p.id()] })
}

func publicationIDs(all []*Publication) map[publicationID]bool {
	ids := make(map[publicationID]bool, len(all))
	for _, p := range all {
		ids[p.id()] = true
	}
	return ids
}

// Ending returns the patterns that other machines will see freed when a's turn,
// or its whole session, ends.
func (l *Ledger) Ending(a Actor, session bool) []pattern.Pattern {
	var patterns []pattern.Pattern
	for _, r := range l.own(a) {
		if r.travels() && a.made(r) && !r.Fixed && (session || r.Automatic) {
			patterns = append(patterns, r.patterns()...)
		}
	}
	return patterns
}
