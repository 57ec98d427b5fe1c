package saved

import (
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/memo"
)

const (
	keptFor   = 7 * 24 * time.Hour
	maxTotal  = 256 << 20
	blockSize = 4 << 10
	// trimEvery is how long an expired copy, which is no longer listed, may stay on the disk.
	trimEvery = 6 * time.Hour
)

// onDisk returns the room that a file takes.
func onDisk(size int64) int64 { return (size/blockSize + 1) * blockSize }

// grow counts what has been added. The file "blocks" has a byte for each block in use,
// so that processes can add to the count without a lock.
func (s Store) grow(size int64) {
	blocks, err := os.OpenFile(s.path("", "blocks"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	defer blocks.Close()
	_, _ = blocks.Write(make([]byte, size/blockSize))
	if info, err := blocks.Stat(); err == nil && info.Size()*blockSize > maxTotal || !s.trimmed().Within(trimEvery, s.now()) {
		s.trim()
	}
}

func (s Store) trimmed() memo.File { return memo.File(s.path("", "trimmed")) }

// trim removes what has expired, and then the oldest until there is room again. No copy
// outlives a content that it needs, since none is newer.
func (s Store) trim() {
	type entry struct {
		fs.FileInfo
		folder string
	}
	var all []entry
	var total int64
	for _, folder := range []string{copies, contents} {
		entries, _ := os.ReadDir(s.path(folder, ""))
		for _, e := range entries {
			if info, err := e.Info(); err == nil {
				all, total = append(all, entry{info, folder}), total+onDisk(info.Size())
			}
		}
	}
	slices.SortStableFunc(all, func(a, b entry) int { return a.ModTime().Compare(b.ModTime()) })
	for _, e := range all {
		if total <= maxTotal-maxTotal/16 && s.now().Sub(e.ModTime()) <= keptFor {
			break
		}
		_ = os.Remove(s.path(e.folder, e.Name()))
		total -= onDisk(e.Size())
	}
	_ = os.Truncate(s.path("", "blocks"), total/blockSize)
	_ = os.WriteFile(string(s.trimmed()), nil, 0o600)
	s.trimmed().Touch(s.now())
}
