package checkout

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

// A Command is what is known of a tool that may write files which it does not name.
type Command struct {
	ID         string `json:"id,omitempty"` // the same before and after it; "" if there was no hook before
	OnlyUndoes bool   `json:"-"`            // it leaves no new content
	Background bool   `json:"background,omitempty"`
	Commits    bool   `json:"commits,omitempty"`
	Switches   bool   `json:"-"`
	Stashes    bool   `json:"-"`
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

// now returns the time that a file would get if it were written now.
func (t *Tracker) now() int64 {
	clock := t.memos.Named("activity.lock")
	if f, err := os.OpenFile(string(clock), os.O_WRONLY|os.O_TRUNC, 0); err == nil {
		_ = f.Close()
		if _, at := stampOf(string(clock)); at != 0 {
			return at
		}
	}
	return time.Now().UnixNano()
}

func (t *Tracker) begin(c *call) {
	c.By, c.Start, t.Unsaved = t.me, t.now(), true
	// A tool that failed or was declined has no hook after it.
	t.Calls = slices.DeleteFunc(t.Calls, func(old *call) bool {
		return old.End == 0 && time.Duration(c.Start-old.Start).Abs() > time.Hour ||
			old.Command == nil && old.By == t.me && slices.Equal(old.Files, c.Files)
	})
	t.Calls = append(t.Calls[max(0, len(t.Calls)-maxCalls):], c)
}

// BeginCommand notes that the caller is about to run a command.
func (t *Tracker) BeginCommand(ctx context.Context, cmd Command) {
	t.CatchUp(ctx)
	for _, c := range t.Calls {
		c.Unsure = c.Unsure || c.By == t.me && c.End == 0 && c.Command != nil
	}
	c := &call{Command: &cmd, Stash: t.stashTop(ctx)}
	_, c.Head = t.head(ctx)
	t.begin(c)
}

// finish returns the caller's call of a command, which has just ended.
func (t *Tracker) finish(ctx context.Context, cmd Command) *call {
	now := t.now()
	for _, c := range slices.Backward(t.Calls) {
		if c.By == t.me && c.End == 0 && c.Command != nil && c.Command.ID == cmd.ID {
			if c.Command, c.Unsure = &cmd, cmd.Background; !cmd.Background {
				c.End = now
			}
			return c
		}
	}
	c := &call{Command: &cmd, Unsure: true, Stash: t.stashTop(ctx)}
	_, c.Head = t.head(ctx)
	t.begin(c)
	c.Start, c.End = now-int64(time.Minute), now
	return c
}

// abandon ends the caller's calls that had no hook after them.
func (t *Tracker) abandon() {
	for _, c := range t.Calls {
		if c.By == t.me && c.End == 0 {
			c.End, c.Unsure = t.now(), c.Command != nil
		}
	}
}

// beside returns the commands of other sessions that ran during a call.
func (t *Tracker) beside(c *call) []*call {
	return slices.DeleteFunc(slices.Clone(t.Calls), func(other *call) bool {
		return other.Command == nil || other.By.session() == c.By.session() || !other.overlaps(c)
	})
}

// suspects returns the calls that may have changed a file at some time. A tool that names
// the file is far likelier than one that merely ran.
func (t *Tracker) suspects(path saved.Path, at int64) (found []*call) {
	for _, c := range slices.Backward(t.Calls) {
		switch {
		case !c.ranAt(at):
		case slices.Contains(c.Files, path):
			return []*call{c}
		case c.Command != nil:
			found = append(found, c)
		}
	}
	return found
}

// onlySession returns the session of all of calls, or "" if there is not just one.
func onlySession(calls []*call) string {
	if len(calls) == 0 || slices.ContainsFunc(calls, func(c *call) bool { return c.By.session() != calls[0].By.session() }) {
		return ""
	}
	return calls[0].By.session()
}

// culprit returns the one of suspects that must have made a change, or nil.
func culprit(suspects []*call) *call {
	if i := slices.IndexFunc(suspects, func(c *call) bool { return !c.Unsure }); i >= 0 && onlySession(suspects) != "" {
		return suspects[i]
	}
	return nil
}

// forgetCalls drops the calls that were over by some time, at which all changes were looked
// at. One that is still running needs those that ran beside it.
func (t *Tracker) forgetCalls(looked int64) {
	for _, c := range t.Calls {
		if c.End == 0 && c.Command != nil {
			looked = min(looked, c.Start)
		}
	}
	t.Calls = slices.DeleteFunc(t.Calls, func(c *call) bool { return c.End != 0 && c.End <= looked })
}
