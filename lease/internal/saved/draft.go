package saved

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"time"
)

// maxNewBytes is how much one copy may add, so that it does not push out all the others.
const maxNewBytes = maxTotal / 2

// A Draft is a copy that is being made.
type Draft struct {
	Copy
	store Store
	has   map[File]bool
	added int64 // bytes of new contents
	err   error

	// As of the last Finish:
	stored  int   // files
	counted int64 // bytes
}

// Begin starts a copy of the worktree that c describes.
func (s Store) Begin(c Copy) *Draft {
	var id [4]byte
	_, _ = rand.Read(id[:]) // never fails
	c.ID, c.At = fmt.Sprintf("%x", id), s.now()
	// The store's clock may be too coarse to put two copies in order.
	c.name = fmt.Sprintf("%012x-%016x.%s", c.At.UnixMilli(), time.Now().UnixNano(), c.ID)
	return &Draft{Copy: c, store: s, has: map[File]bool{}}
}

// Has reports whether a version is in the copy.
func (d *Draft) Has(f File) bool { return d.has[f] }

func (d *Draft) list(f File) { d.Files, d.has[f] = append(d.Files, f), true }

// Reuse adds a version without reading the file, and reports whether the store still had its content.
func (d *Draft) Reuse(f File) bool {
	if d.has[f] {
		return true
	}
	// A content is as old as the newest copy that has it.
	if f.Hash != "" && os.Chtimes(d.store.path(contents, f.Hash), d.At, d.At) != nil {
		return false
	}
	d.list(f)
	return true
}

// Add adds a version that has just been read.
func (d *Draft) Add(f File, content []byte) {
	switch {
	case d.Reuse(f):
	case d.added+onDisk(int64(len(content))) > maxNewBytes:
		d.Reuse(File{Path: f.Path, LeftOut: TooMuch})
	default:
		if err := d.store.write(contents, f.Hash, content, d.At); err != nil {
			d.err = cmp.Or(d.err, err)
			return
		}
		d.list(f)
		d.added += onDisk(int64(len(content)))
	}
}

// SetBase says on top of which commit one of the copy's files was changed.
func (d *Draft) SetBase(path Path, commit string) {
	if d.BaseOf(path) != commit {
		d.Bases = append(d.Bases, Base{path, commit})
	}
}

// Finish stores the copy, unless it is empty, and removes the oldest if it is time to.
// It may be called again, when more has been added.
func (d *Draft) Finish() error {
	if len(d.Files) == d.stored {
		return d.err
	}
	size, err := d.store.store(&d.Copy)
	d.store.grow(d.added - d.counted + onDisk(int64(size)))
	d.stored, d.counted = len(d.Files), d.added
	return cmp.Or(d.err, err)
}
