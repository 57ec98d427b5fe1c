package checkout

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

// A Command is what is known of a tool that may write files which it does not name.
type Command struct {
	ID         string   `json:"id,omitempty"` // the same before and after it; "" if there was no hook before
	OnlyUndoes bool     `json:"-"`            // it leaves no new content
	Background bool     `json:"background,omitempty"`
	Commits    bool     `json:"commits,omitempty"`
	Switches   bool     `json:"-"`
	Stashes    bool     `json:"-"`
	Discards   bool     `json:"discards,omitempty"`
	Branch     string   `json:"-"`
	Dirs       []string `json:"-"`
}

// A call is the time during which one tool ran. Its times are by the clock of the file
// system, which lags behind the real one.
type call struct {
	By    author `json:"by"`
	Start int64  `json:"start"`
	End   int64  `json:"end,omitempty"` // 0 while it runs

	Files   []saved.Path `json:"files,omitempty"`   // those that it names
	Command *Command     `json:"command,omitempty"` // nil if it writes no others
	// Unsure says that it may have been declined, or that its times are not known. It then
	// casts doubt on others, but nothing is taken to be its doing.
	Unsure bool `json:"unsure,omitempty"`

	Head  string       `json:"head,omitempty"`  // at its start
	Stash string       `json:"stash,omitempty"` // likewise
	Wrote []saved.Path `json:"wrote,omitempty"` // the other files that it is known to have changed
}

// maxCalls bounds the calls of a long turn, of which the oldest are forgotten.
const maxCalls = 100

func (c *call) ranAt(at int64) bool { return c.Start <= at && (c.End == 0 || at <= c.End) }

func (c *call) overlaps(other *call) bool { return c.ranAt(other.Start) || other.ranAt(c.Start) }

func (c *call) running() bool { return c.End == 0 }

// calls are a checkout's recent calls, oldest first.
type calls []*call

func (all calls) where(is func(*call) bool) calls {
	return slices.DeleteFunc(slices.Clone(all), func(c *call) bool { return !is(c) })
}

// files returns those that any of the calls names.
func (all calls) files() map[saved.Path]bool {
	named := map[saved.Path]bool{}
	for _, c := range all {
		for _, path := range c.Files {
			named[path] = true
		}
	}
	return named
}

// with adds a call that has just started.
func (all calls) with(c *call) calls {
	// A tool that was declined has no hook after it.
	all = slices.DeleteFunc(all, func(old *call) bool {
		return old.running() && time.Duration(c.Start-old.Start).Abs() > time.Hour ||
			old.Command == nil && old.By == c.By && slices.Equal(old.Files, c.Files)
	})
	return append(all[max(0, len(all)-maxCalls):], c)
}

// overlapping returns the commands of other sessions that ran during a call.
func (all calls) overlapping(c *call) calls {
	return all.where(func(other *call) bool {
		return other.Command != nil && other.By.session() != c.By.session() && other.overlaps(c)
	})
}

// suspects returns the calls that may have changed a file at some time. A tool that names
// the file is far likelier than one that merely ran.
func (all calls) suspects(path saved.Path, at int64) (found calls) {
	for _, c := range slices.Backward(all) {
		switch {
		case !c.ranAt(at):
		case slices.Contains(c.Files, path):
			return calls{c}
		case c.Command != nil:
			found = append(found, c)
		}
	}
	return found
}

// onlySession returns the session of all of them, or "" if there is not just one.
func (all calls) onlySession() string {
	if len(all) == 0 || slices.ContainsFunc(all, func(c *call) bool { return c.By.session() != all[0].By.session() }) {
		return ""
	}
	return all[0].By.session()
}

// culprit returns the one of some suspects that is taken to have made a change, or nil.
func (all calls) culprit() *call {
	if i := slices.IndexFunc(all, func(c *call) bool { return !c.Unsure }); i >= 0 && all.onlySession() != "" {
		return all[i]
	}
	return nil
}

// author returns to whom some suspects give a change that was made at some time.
func (all calls) author(at int64) author {
	switch c := all.culprit(); {
	case c != nil && c.Command == nil:
		return c.By
	case c != nil:
		return c.By.inferred()
	case len(all) > 1 && slices.ContainsFunc(all, (*call).running):
		return doubtAt(at)
	}
	return ""
}

// stillNeeded leaves out the calls that were over by some time, at which all changes were
// looked at. One that is still running needs those that overlap it.
func (all calls) stillNeeded(looked int64) calls {
	for _, c := range all {
		if c.running() && c.Command != nil {
			looked = min(looked, c.Start)
		}
	}
	return all.where(func(c *call) bool { return c.running() || c.End > looked })
}
