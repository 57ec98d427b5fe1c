package board

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

// A signature tells who last wrote a file, and outlasts the automatic claim. It
// is made before the tool runs, which may yet fail or be declined, so it counts
// only once the file has changed.
type signature struct {
	session  string
	previous string // the author until then
	stamp    string // of the file, until then
}

func (b *Board) signature(e edit, t target) (s signature) {
	var rest string
	s.session, rest, _ = strings.Cut(b.memory.get(authors, e.place.Checkout, t.pattern.Key()), "\x00")
	s.previous, s.stamp, _ = strings.Cut(rest, "\x00")
	return s
}

// author returns the session that last wrote t, or "".
func (s signature) author(t target) string {
	if s.stamp == t.stamp() {
		return s.previous
	}
	return s.session
}

func (t target) stamp() string {
	info, err := os.Lstat(filepath.Join(t.worktree.Root, t.path))
	if err != nil {
		return "missing"
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

func (b *Board) sign(a ledger.Actor, edits []edit) {
	for _, e := range edits {
		for _, t := range e.targets {
			if s := b.signature(e, t); !t.folder && s.session != a.Session {
				b.memory.put(a.Session+"\x00"+s.author(t)+"\x00"+t.stamp(), authors, e.place.Checkout, t.pattern.Key())
			}
		}
	}
}
