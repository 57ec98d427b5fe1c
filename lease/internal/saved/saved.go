// Package saved keeps copies of uncommitted files, and puts them back. They lie in the
// private folder, where no ref leads to them and git gc does not look.
package saved

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
)

// A Cause says why a copy was saved.
type Cause string

// The causes.
const (
	BeforeEdit    Cause = "before an edit"
	Edit          Cause = "edit"
	Changed       Cause = "found changed" // by a command, or by someone unknown
	Gone          Cause = "found undone"  // the versions from before that
	BeforeDiscard Cause = "before a discard"
	TurnEnd       Cause = "end of turn"
	BeforeRecover Cause = "before recover"
)

// A Copy is some files of one worktree at one moment.
type Copy struct {
	ID       string    `json:"id"`
	At       time.Time `json:"at"`
	Agent    string    `json:"agent"`
	Checkout string    `json:"checkout"` // the worktree's name, which outlasts a move
	Worktree string    `json:"worktree"`
	Cause    Cause     `json:"cause"`
	Files    []File    `json:"files"`
	Head     string    `json:"head,omitempty"`  // the worktree's commit
	Bases    []Base    `json:"bases,omitempty"` // of the files that date from another commit

	name string // of its file
}

// A Base is the commit on top of which a file was changed.
type Base struct {
	Path   Path   `json:"path"`
	Commit string `json:"commit"`
}

// BaseOf returns the commit on top of which one of c's files was changed.
func (c *Copy) BaseOf(path Path) string {
	if i := slices.IndexFunc(c.Bases, func(b Base) bool { return b.Path == path }); i >= 0 {
		return c.Bases[i].Commit
	}
	return c.Head
}

// Compare orders two copies by when they were saved.
func (c *Copy) Compare(other *Copy) int { return strings.Compare(c.name, other.name) }

// View returns c as callers see it.
func (c *Copy) View() lease.Copy {
	v := lease.Copy{ID: c.ID, At: c.At, Agent: c.Agent, Worktree: c.Worktree, Cause: string(c.Cause), Files: []string{}}
	for _, f := range c.Files {
		if f.LeftOut == "" {
			v.Files = append(v.Files, string(f.Path))
		} else {
			v.LeftOut = append(v.LeftOut, lease.LeftOut{Path: string(f.Path), Why: f.LeftOut})
		}
	}
	return v
}

// A Store is all of a repository's copies.
type Store struct {
	dir string
	now func() time.Time
}

// In returns the store in a private folder.
func In(private memo.Folder, now func() time.Time) Store {
	return Store{string(private.Named("saved")), now}
}

// The store's folders. A copy is a list of files, whose contents are named by their hashes.
const (
	copies   = "copies"
	contents = "contents"
)

func (s Store) path(folder, name string) string { return filepath.Join(s.dir, folder, name) }

// write makes a file that only its owner can read, and that no one sees in part.
func (s Store) write(folder, name string, data []byte, at time.Time) error {
	draft := s.path(folder, "draft-"+rand.Text())
	err := os.WriteFile(draft, data, 0o600)
	if os.IsNotExist(err) && os.MkdirAll(filepath.Dir(s.dir), 0o777) == nil && os.MkdirAll(filepath.Dir(draft), 0o700) == nil {
		err = os.WriteFile(draft, data, 0o600)
	}
	if err == nil {
		_ = os.Chtimes(draft, at, at)
		err = os.Rename(draft, s.path(folder, name))
	}
	if err != nil {
		_ = os.Remove(draft)
		return fmt.Errorf("cannot save a copy: %w", err)
	}
	return nil
}

func (s Store) store(c *Copy) (size int, _ error) {
	data, _ := json.Marshal(c) // which cannot fail
	return len(data), s.write(copies, c.name, data, c.At)
}

// All yields the copies that have not expired, newest first.
func (s Store) All() iter.Seq[*Copy] { return s.stored("", keptFor) }

// stored yields the copies up to some age whose ids start with prefix, newest first.
func (s Store) stored(prefix string, age time.Duration) iter.Seq[*Copy] {
	return func(yield func(*Copy) bool) {
		entries, _ := os.ReadDir(s.path(copies, ""))
		for _, e := range slices.Backward(entries) {
			c := &Copy{name: e.Name()}
			if _, id, ok := strings.Cut(c.name, "."); !ok || !strings.HasPrefix(id, prefix) {
				continue
			}
			data, _ := os.ReadFile(s.path(copies, c.name))
			if json.Unmarshal(data, c) == nil && s.now().Sub(c.At) <= age && !yield(c) {
				return
			}
		}
	}
}

// find returns the one copy whose id starts with prefix.
func (s Store) find(prefix string) (*Copy, error) {
	switch found := slices.Collect(s.stored(prefix, keptFor)); len(found) {
	case 0:
		return nil, fmt.Errorf("no saved copy has the id %s; 'git dibs recover' lists them", prefix)
	case 1:
		return found[0], nil
	default:
		return nil, fmt.Errorf("id %s is ambiguous: %d saved copies start with it", prefix, len(found))
	}
}
