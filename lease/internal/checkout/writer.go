package checkout

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/paths"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A lastWrite is the memo of who last wrote a file. It outlasts the automatic claim.
// It is made before the tool runs, which may yet fail or be declined, so it counts
// only once the file has changed.
type lastWrite struct {
	memo     memo.File
	session  string
	previous string // the last writer until then
	stamp    string // the file's size and time until then
}

func (e Edit) lastWrite(f paths.File) lastWrite {
	w := lastWrite{memo: memo.Of(e.Repo).File(memo.Wrote, e.Place.Checkout, f.Pattern.Key())}
	var rest string
	w.session, rest, _ = strings.Cut(w.memo.Read(), "\x00")
	w.previous, w.stamp, _ = strings.Cut(rest, "\x00")
	return w
}

// LastWriter returns the session that last wrote one of e's files, or "".
func (e Edit) LastWriter(f paths.File) string {
	w := e.lastWrite(f)
	if w.stamp == stamp(f) {
		return w.previous
	}
	return w.session
}

// RecordWriter notes that a session is about to write e's files.
func (e Edit) RecordWriter(session string) {
	for _, f := range e.Files {
		if w := e.lastWrite(f); !f.Folder && w.session != session {
			w.memo.Write(session + "\x00" + e.LastWriter(f) + "\x00" + stamp(f))
		}
	}
}

// ForgetWriters forgets who wrote files in the caller's checkout, once they are committed.
func ForgetWriters(s *state.Store, files []pattern.Pattern) {
	for _, p := range files {
		s.Memos.File(memo.Wrote, s.Caller.Checkout, p.Key()).Remove()
	}
}

func stamp(f paths.File) string {
	info, err := os.Lstat(filepath.Join(f.Worktree.Root, f.Path))
	if err != nil {
		return "missing"
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}
