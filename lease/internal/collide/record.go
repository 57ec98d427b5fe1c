package collide

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/work"
)

// A record is what one piece of work was last found to collide with. It is a memo: if
// it is lost, everything is compared and told again.
type record struct {
	Refs  git.RefStamp        `json:"refs,omitempty"` // when all commits were last compared
	Tips  map[string]string   `json:"tips,omitempty"` // for each piece, a digest of its commits then
	Fork  string              `json:"fork,omitempty"`
	Alone bool                `json:"alone,omitempty"` // there was no other work
	With  map[string]*meeting `json:"with,omitempty"`  // by the other piece's key
	Clean map[string]string   `json:"clean,omitempty"` // for each piece, the inputs of the last merge if it was clean
}

// A meeting is the collisions with one other piece of work.
type meeting struct {
	Worktree string `json:"worktree,omitempty"` // the other's root
	Paths    []byte `json:"paths"`              // those that they depend on, with NULs between
	// Stamp is that of those files, on both sides, when they were merged. It is "" for
	// collisions that the other side has found, and this one has yet to confirm.
	Stamp      string      `json:"stamp,omitempty"`
	Collisions []collision `json:"collisions"`
}

type collision struct {
	lease.Collision
	Key  string `json:"key"`  // the same from both sides, whenever the collision is there
	ID   string `json:"id"`   // new each time that it comes back
	Same string `json:"same"` // shared by the collisions with one change on several branches, or with rivals
	Rank int    `json:"rank"` // of those, the lowest is told

	fresh bool // this call has found it, or has been given its file
}

func (m *meeting) paths() []string { return strings.Split(string(m.Paths), "\x00") }

// stampOf changes when one of paths does in either of two worktrees.
func stampOf(paths []string, roots ...string) string {
	var parts []string
	for _, root := range slices.DeleteFunc(roots, func(root string) bool { return root == "" }) {
		for _, file := range paths {
			if info, err := os.Lstat(filepath.Join(root, file)); err == nil {
				parts = append(parts, fmt.Sprint(root, file, info.Size(), info.ModTime().UnixNano()))
			}
		}
	}
	return digest(parts...)
}

// records are the records of all of a repository's work.
type records struct{ memo.Folder }

func (all records) read(key string) *record {
	r := new(record)
	if json.Unmarshal(all.File(memo.Collide, "record", key).Bytes(), r) != nil {
		r = new(record)
	}
	if r.With == nil {
		r.With = map[string]*meeting{}
	}
	if r.Clean == nil {
		r.Clean = map[string]string{}
	}
	return r
}

func (all records) write(key string, r *record) {
	data, _ := json.Marshal(r) // which cannot fail
	all.File(memo.Collide, "record", key).Replace(data)
}

// update stores what has been found between ours and each of some other pieces, where nil
// is no collision. It leaves word for the other side too, so that both name the same one
// to give way. It returns our record.
func (all records) update(ours work.Piece, found map[string]*meeting, change func(*record)) *record {
	defer all.Named("collide.lock").Lock()()
	r := all.read(ours.Key)
	for key, m := range found {
		old := r.With[key]
		if delete(r.With, key); m != nil {
			m.continueFrom(old)
			r.With[key] = m
		}
		if there := cmp.Or(m, old); there != nil && there.Worktree != "" && !slices.Equal(m.ids(), old.ids()) {
			theirs := all.read(key)
			if delete(theirs.With, ours.Key); m != nil {
				theirs.With[ours.Key] = m.fromOtherSide(ours)
			}
			all.write(key, theirs)
		}
	}
	change(r)
	all.write(ours.Key, r)
	return r
}

// continueFrom keeps the id of each collision that was known, and who gives way in it.
func (m *meeting) continueFrom(old *meeting) {
	known := map[string]collision{}
	if old != nil {
		for _, c := range old.Collisions {
			known[c.Key] = c
		}
	}
	for i := range m.Collisions {
		c := &m.Collisions[i]
		if earlier, ok := known[c.Key]; ok {
			c.ID, c.GiveWay = earlier.ID, earlier.GiveWay
		} else {
			c.ID, c.fresh = ledger.NewID(), true
		}
	}
}

func (m *meeting) ids() (ids []string) {
	if m != nil {
		for _, c := range m.Collisions {
			ids = append(ids, c.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

func (m *meeting) fromOtherSide(ours work.Piece) *meeting {
	theirs := &meeting{Worktree: ours.Worktree.Root, Paths: m.Paths}
	for _, c := range m.Collisions {
		theirs.Collisions = append(theirs.Collisions, collision{Key: c.Key, ID: c.ID, Collision: lease.Collision{GiveWay: !c.GiveWay}})
	}
	return theirs
}
