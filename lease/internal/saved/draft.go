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
	added int64
	err   error
}

// Begin starts a copy of the worktree that c describes.
func (s Store) Begin(c Copy) *Draft {
	var id [4]byte
	_, _ = rand.Read(id[:]) // never fails
	c.ID, c.At = fmt.Sprintf("%x", id), s.now()
	// The store's clock may be too coarse to put two copies in order.
	c.name = fmt.Sprintf("%012x-%016x.%s", c.At.UnixMilli(), time.Now().UnixNano(), c.ID)
	return &Draft{Copy: c, store: s}
}

// Keep adds a version without reading the file, and reports whether the store still had its content.
func (d *Draft) Keep(f File) bool {
	// A content is as old as the newest copy that has it.
	if f.Hash != "" && os.Chtimes(d.store.path(contents, f.Hash), d.At, d.At) != nil {
		return false
	}
	d.Files = append(d.Files, f)
	return true
}

// Add adds a version that has just been read.
func (d *Draft) Add(f File, content []byte) {
	switch {
	case d.Keep(f):
	case d.added+onDisk(int64(len(content))) > maxNewBytes:
		d.Keep(File{Path: f.Path, LeftOut: TooMuch})
	default:
		if err := d.store.write(contents, f.Hash, content, d.At); err != nil {
			d.err = cmp.Or(d.err, err)
			return
		}
		d.Files, d.added = append(d.Files, f), d.added+onDisk(int64(len(content)))
	}
}

// Finish stores the copy, unless it is empty, and removes the oldest if it is time to.
func (d *Draft) Finish() error {
	if len(d.Files) == 0 {
		return d.err
	}
	size, err := d.store.store(&d.Copy)
	d.store.grow(d.added + onDisk(int64(size)))
	return cmp.Or(d.err, err)
}
