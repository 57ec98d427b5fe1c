package checkout

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

// now returns the time that a file would get if it were written now.
func (t *Tracker) now() int64 {
	clock := t.memos.Named("activity.lock")
	if f, err := os.OpenFile(string(clock), os.O_WRONLY|os.O_TRUNC, 0); err == nil {
		_ = f.Close()
		if _, at := stampOf(string(clock)); at != 0 {
			return at
		}
	}
	return time.Now().UnixNano()
}

func (t *Tracker) stamp(path saved.Path) (string, int64) {
	return stampOf(filepath.Join(t.repo.Root, string(path)))
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// keptByRename returns the part of a stamp that stays the same when its file is moved.
func keptByRename(stamp string) string { return stamp[:max(0, strings.LastIndexByte(stamp, '-'))] }

// stampOf returns a text that changes whenever a file does, and when that last was. For a
// file that is missing it goes by the nearest folder.
func stampOf(name string) (stamp string, at int64) {
	size, modified, changed, err := lstat(name)
	if parent := filepath.Dir(name); err != nil {
		if parent != name {
			_, at = stampOf(parent)
		}
		return "missing", at
	}
	return fmt.Sprintf("%x-%x-%x", size, modified, changed), changed
}
