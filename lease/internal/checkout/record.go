package checkout

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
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
	Base       string      `json:"base,omitempty"` // HEAD when that version was first seen
	Head       string      `json:"head,omitempty"` // when the oldest of its marks was known to be uncommitted
	Saved      saved.File  `json:"saved,omitzero"` // the last version that was put in a copy
	Blame      lines.Blame `json:"blame"`

	content []byte // if it is the last file to have been read
	fresh   bool   // it has just been read, and differs from what was last seen
}

func (r *record) unsaved() bool { return r.Saved != r.File }

func (r *record) ifUnsaved() *record {
	if r.unsaved() {
		return r
	}
	return nil
}

// records are the records of one checkout. Each is read at most once, and written by flush.
type records struct {
	memos    memo.Folder
	open     map[saved.Path]*record
	unstored map[saved.Path]*record
	lastRead *record
}

func (all *records) file(path saved.Path) memo.File { return all.memos.File(memo.Wrote, string(path)) }

func decodeRecord(file memo.File) (*record, bool) {
	r := new(record)
	return r, json.Unmarshal(file.Bytes(), r) == nil && r.Blame.Valid()
}

// get returns a file's record, which has no stamp if the file has never been seen.
func (all *records) get(path saved.Path) *record {
	if all.open[path] == nil {
		r, ok := decodeRecord(all.file(path))
		if !ok {
			r = &record{File: saved.File{Path: path}}
		}
		all.open[path] = r
	}
	return all.open[path]
}

func (all *records) has(path saved.Path) bool { return all.get(path).Stamp != "" }

// read reads a file into its record. All the contents together might not fit in memory.
func (all *records) read(root string, r *record) {
	if all.lastRead != nil {
		all.lastRead.content = nil
	}
	r.File, r.content = saved.Read(root, r.Path)
	all.lastRead = r
}

// stored returns the files whose records are on the disk, other than some.
func (all *records) stored(except ...saved.Path) (paths []saved.Path) {
	skipped := map[memo.File]bool{}
	for _, path := range except {
		skipped[all.file(path)] = true
	}
	for _, file := range all.memos.Files(memo.Wrote) {
		if skipped[file] {
			continue
		}
		if r, ok := decodeRecord(file); ok {
			paths = append(paths, r.Path)
		} else {
			file.Remove()
		}
	}
	return paths
}

func (all *records) flush() {
	for _, r := range all.unstored {
		data, _ := json.Marshal(r) // which cannot fail
		all.file(r.Path).Overwrite(data)
	}
	clear(all.unstored)
}

// A watch is a file with someone's changes, which every hook looks at.
type watch struct {
	Path  saved.Path `json:"path"`
	Stamp string     `json:"stamp"`
}

// maxWatched bounds the cost of a hook. What wipes out older changes mostly takes newer ones too.
const maxWatched = 100

// store has a changed record written, and its file watched if anyone has changes in it.
func (t *Tracker) store(r *record) {
	t.records.unstored[r.Path] = r
	t.unwatch(r.Path)
	if len(r.Blame.Marks) > 0 {
		t.Watched = append(t.Watched[max(0, len(t.Watched)+1-maxWatched):], watch{r.Path, r.Stamp})
	}
}

func (t *Tracker) dropRecord(path saved.Path) {
	t.records.file(path).Remove()
	delete(t.records.open, path)
	delete(t.records.unstored, path)
	t.unwatch(path)
}

func (t *Tracker) unwatch(path saved.Path) {
	t.Watched = slices.DeleteFunc(t.Watched, func(w watch) bool { return w.Path == path })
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
