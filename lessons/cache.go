package lessons

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	cachePrefix = "lessons-"
	// cacheVersion must rise whenever the same file would get another card:
	// with a change to the parser, a digest, the stemmer or the layout below.
	cacheVersion = 2
	// cacheLifetime is how long the cache of a removed worktree stays around.
	cacheLifetime = 7 * 24 * time.Hour
)

// A cache is the path of a stored catalog, or "" for none. Nothing that goes
// wrong with one is an error: the lessons are read again instead.
type cache string

// newCache gives each worktree its own cache, as each sees its own lessons.
func newCache(dir, kind, own string) cache {
	if dir == "" {
		return ""
	}
	name := fmt.Sprintf("%s%s-%08x.v%d", cachePrefix, kind, crc32.ChecksumIEEE([]byte(own)), cacheVersion)
	return cache(filepath.Join(dir, name))
}

// load returns the stored catalog, or an empty one.
func (c cache) load() catalog {
	data, _ := os.ReadFile(string(c))
	return decodeCatalog(data)
}

// A draft is the temporary file that will replace a cache. The zero draft is
// that of a cache that cannot be written.
type draft struct {
	file *os.File
	// began is by the file system's clock, which runs behind the process's.
	began time.Time
}

func (c cache) begin() (d draft) {
	dir := filepath.Dir(string(c))
	if c == "" || os.MkdirAll(dir, 0o777) != nil {
		return d
	}
	d.file, _ = os.CreateTemp(dir, filepath.Base(string(c))+".*")
	if info, err := d.file.Stat(); err == nil { // a nil file gives an error
		d.began = info.ModTime()
	}
	return d
}

// commit does not sync to disk: the checksum catches a file that a crash damaged.
func (c cache) commit(d draft, fresh catalog) {
	if d.file == nil {
		return
	}
	_, err := d.file.Write(encodeCatalog(fresh))
	if errors.Join(err, d.file.Close()) != nil || os.Rename(d.file.Name(), string(c)) != nil {
		os.Remove(d.file.Name())
	}
	pruneCaches(filepath.Dir(string(c)), d.began.Add(-cacheLifetime))
}

func pruneCaches(dir string, before time.Time) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), cachePrefix) {
			continue
		}
		if info, err := e.Info(); err == nil && info.ModTime().Before(before) {
			os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}

func encodeCatalog(c catalog) []byte {
	var e encoder
	e.number(int64(len(c.folders)))
	for _, f := range c.folders {
		e.text(f.dir)
		e.stamp(f.stamp)
	}
	e.number(int64(len(c.cards)))
	for _, c := range c.cards {
		e.number(int64(c.folder))
		e.text(c.name)
		e.stamp(c.stamp)
		e.text(c.digest)
		e.text(c.problem)
	}
	return binary.BigEndian.AppendUint32(e, crc32.ChecksumIEEE(e))
}

// decodeCatalog returns an empty catalog for damaged data.
func decodeCatalog(data []byte) catalog {
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return catalog{}
	}
	d := decoder(data[:end])
	c := catalog{folders: make([]listing, d.length())}
	for i := range c.folders {
		c.folders[i] = listing{d.text(), d.stamp()}
	}
	c.cards = make([]card, d.length())
	for i := range c.cards {
		f := file{int(d.number()), d.text()}
		if f.folder < 0 || f.folder >= len(c.folders) {
			return catalog{}
		}
		c.cards[i] = card{f, d.stamp(), d.text(), d.text()}
	}
	return c
}
