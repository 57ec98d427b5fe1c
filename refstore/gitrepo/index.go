package gitrepo

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// tracked reports whether the index holds path, or anything under it.
func (r *Repo) tracked(path string) (found bool, err error) {
	inside := path + "/"
	scanErr := r.scanIndex(func(name, _ []byte) bool {
		head := name[:min(len(name), len(inside))]
		if found = string(name) == path || string(head) == inside; !found && name[len(name)-1] == '/' && strings.HasPrefix(path, string(name)) {
			err = errAskGit // a sparse index lists this folder, and not its files
		}
		return !found && err == nil && string(head) < inside
	})
	return found, cmp.Or(scanErr, err)
}

// IndexIDs returns the ids that the index has for files, by their paths from the root.
// It never runs git, and so leaves out those of a split or sparse index.
func (r *Repo) IndexIDs(files []string) map[string]string {
	ids, rest := map[string]string{}, slices.Sorted(slices.Values(files))
	_ = r.scanIndex(func(name, id []byte) bool {
		for ; len(rest) > 0 && rest[0] <= string(name); rest = rest[1:] {
			if rest[0] == string(name) {
				ids[rest[0]] = hex.EncodeToString(id)
			}
		}
		return len(rest) > 0
	})
	return ids
}

// scanIndex streams the sorted entries for as long as more returns true. Decoding and
// checksumming a whole index would cost more than asking git.
func (r *Repo) scanIndex(more func(name, id []byte) bool) error {
	entries, _ := os.ReadDir(r.gitDirForGit())
	if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), "sharedindex.") }) {
		return errAskGit // a split index
	}
	f, err := os.Open(cmp.Or(r.index, filepath.Join(r.gitDirForGit(), "index")))
	if absent(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer f.Close()

	index := indexReader{in: bufio.NewReaderSize(f, 32<<10), hashSize: r.Format.idLength() / 2}
	header, err := index.in.Peek(12)
	if err != nil || string(header[:7]) != "DIRC\x00\x00\x00" || header[7] < 2 || header[7] > 4 {
		return errAskGit
	}
	index.compressed = header[7] == 4
	count := binary.BigEndian.Uint32(header[8:])
	_, _ = index.in.Discard(len(header))

	for range count {
		if !index.next() {
			return errAskGit
		}
		if !more(index.name, index.id) {
			break
		}
	}
	return nil
}

// indexReader reads the names in an index, as gitformat-index(5) lays it out.
type indexReader struct {
	in         *bufio.Reader
	hashSize   int
	compressed bool // each name is a change to the one before
	name, id   []byte
}

func (x *indexReader) next() bool {
	const statSize, extendedFlag = 40, 0x40
	size := statSize + x.hashSize + 2
	fixed, err := x.in.Peek(size)
	if err != nil {
		return false
	}
	x.id = append(x.id[:0], fixed[statSize:size-2]...)
	if fixed[size-2]&extendedFlag != 0 {
		size += 2
	}
	_, _ = x.in.Discard(size) // a short file fails the read below

	keep := 0
	if x.compressed {
		drop := -1
		for more := true; more && drop <= len(x.name); {
			c, _ := x.in.ReadByte()
			drop, more = (drop+1)<<7|int(c&0x7f), c&0x80 != 0
		}
		keep = len(x.name) - drop
	}
	rest, err := x.in.ReadSlice(0)
	if err != nil || keep < 0 {
		return false
	}
	x.name = append(x.name[:keep], rest[:len(rest)-1]...)
	if !x.compressed {
		_, _ = x.in.Discard(-(size + len(rest)) & 7)
	}
	return len(x.name) > 0
}
