package checkout

import (
	"strconv"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// An author is a session, or one of its sub-agents. "" is someone unknown. In a file's
// blame, an author also says how good the evidence is: see [author.inferred] and [doubtAt].
type author string

func authorOf(a ledger.Actor) author {
	if a.Session == "" {
		return ""
	}
	return author(a.Listener())
}

func (a author) session() string {
	id, _, _ := strings.Cut(string(a), "\x00")
	return id
}

// parent returns the session itself, without the sub-agent.
func (a author) parent() author { return authorOf(ledger.Actor{Session: a.session()}) }

// otherName returns a's name, and whether a is in a live session other than the caller's.
// Sessions to which the user has given one name count as one.
func (a author) otherName(v *state.View) (name string, other bool) {
	name, live := v.SessionName(a.session())
	return name, live && a.session() != v.Actor.Session && name != v.Actor.Name
}

const inferredSuffix = "\x00\x00?"

// inferred returns the author of lines that changed while a command of a's ran, which did not
// name their file. A person may have written them meanwhile.
func (a author) inferred() author { return a + inferredSuffix }

// plain undoes [author.inferred].
func (a author) plain() author { return author(strings.TrimSuffix(string(a), inferredSuffix)) }

// doubtAt returns the author of lines that changed while several sessions' commands seemed
// to run. It is in no session.
func doubtAt(at int64) author { return author("\x00" + strconv.FormatInt(at, 10)) }

// doubt undoes [doubtAt].
func (a author) doubt() (at int64, ok bool) {
	digits, ok := strings.CutPrefix(string(a), "\x00")
	at, _ = strconv.ParseInt(digits, 10, 64)
	return at, ok
}
