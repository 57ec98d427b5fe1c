package board

import (
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Memo is a small file in the private folder, in which a front end leaves a fact
// for a later run. The folder may be read-only, or be deleted at any time.
type Memo struct{ file memo.File }

// MemoOf returns a repository's memo on a topic. With a key, such as a session's id,
// it is one of many, and is removed after a week without a write.
func MemoOf(repo *gitrepo.Repo, topic string, key ...string) Memo {
	if len(key) == 0 {
		return Memo{memo.Of(repo).Named(topic)}
	}
	return Memo{memo.Of(repo).File(memo.Handoff, append([]string{topic}, key...)...)}
}

// Read returns the memo's text, or "" if there is none.
func (m Memo) Read() string { return m.file.Read() }

// Write replaces the memo's text, if it can.
func (m Memo) Write(text string) { m.file.Write(text) }

// Remove reports whether it removed the memo. Of two callers at once, only one does.
func (m Memo) Remove() bool { return m.file.Remove() }

// Path returns where the memo is, for a caller that needs to lock it or make it a folder.
func (m Memo) Path() string { return string(m.file) }
