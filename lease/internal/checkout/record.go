package checkout

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/lines"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

// A record is what is known of a file that has, or may have, uncommitted changes.
type record struct {
	saved.File             // as it was last seen
	Stamp      string      `json:"stamp"`          // likewise; "" if it never was
	Head       string      `json:"head,omitempty"` // when the oldest of its marks was known to be uncommitted
	Saved      saved.File  `json:"saved,omitzero"` // the last version that was put in a copy
	Blame      lines.Blame `json:"blame"`

	content []byte // if it has just been read
	fresh   bool   // it has, and differs from what was last seen
}

func (r *record) unsaved() bool { return r.Saved != r.File }

func (t *Tracker) recordFile(path saved.Path) memo.File {
	return t.memos.File(memo.Wrote, string(path))
}

func decodeRecord(file memo.File) (*record, bool) {
	r := new(record)
	return r, json.Unmarshal(file.Bytes(), r) == nil && r.Blame.Valid()
}

func (t *Tracker) record(path saved.Path) *record {
	if r, ok := decodeRecord(t.recordFile(path)); ok {
		return r
	}
	return &record{File: saved.File{Path: path}}
}

// A watch is a file with someone's changes, which every hook looks at.
type watch struct {
	Path  saved.Path `json:"path"`
	Stamp string     `json:"stamp"`
}

// maxWatched bounds the cost of a hook. What wipes out older changes mostly takes newer ones too.
const maxWatched = 100

func (t *Tracker) keep(r *record) {
	data, _ := json.Marshal(r) // which cannot fail
	_ = t.recordFile(r.Path).WriteBytes(data)
	if t.unwatch(r.Path); len(r.Blame.Marks) > 0 {
		t.Watched = append(t.Watched[max(0, len(t.Watched)+1-maxWatched):], watch{r.Path, r.Stamp})
	}
}

func (t *Tracker) forget(path saved.Path) {
	t.recordFile(path).Remove()
	t.unwatch(path)
}

func (t *Tracker) unwatch(path saved.Path) {
	t.Watched = slices.DeleteFunc(t.Watched, func(w watch) bool { return w.Path == path })
}

func (t *Tracker) stamp(path saved.Path) (string, int64) {
	return stampOf(filepath.Join(t.repo.Root, string(path)))
}

// text returns a version as it is compared. Its first line stands for the file itself, so
// that an empty file differs from none, and a new mode is a change.
func text(mode, content string) string {
	if mode == "" {
		return ""
	}
	return mode + "\n" + content
}

// text returns the version that has just been read. One that could not be read keeps a line
// for each time that it has changed, and so keeps all its authors.
func (r *record) text() string {
	switch {
	case r.LeftOut != "":
		var changes strings.Builder
		for i := range r.Blame.Lines() + 1 {
			fmt.Fprintln(&changes, "change", i)
		}
		return changes.String()
	case r.Deleted():
		return ""
	case r.Mode&fs.ModeSymlink != 0:
		return text(git.ModeSymlink, string(r.content))
	case r.Mode&0o100 != 0:
		return text(git.ModeExecutable, string(r.content))
	}
	return text(git.ModeFile, string(r.content))
}

// stored returns the text of a version in git. It is empty if that cannot be had, so that
// all of a file counts as changed.
func (t *Tracker) stored(ctx context.Context, v git.Version) string {
	if !v.Exists() {
		return ""
	}
	content, _ := t.objects.Blob(ctx, v.ID)
	return text(v.Mode, content)
}

func (t *Tracker) committed(ctx context.Context, commit string, path saved.Path) string {
	v, _ := t.objects.Lookup(ctx, commit, string(path))
	return t.stored(ctx, v)
}
