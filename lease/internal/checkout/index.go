package checkout

import (
	"sync"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

// manyFiles is the most files of one tool that each get a record, whether or not they change.
const manyFiles = 100

// An index is what git's index has of some files. It is read on first use.
type index struct {
	tracker *Tracker
	ids     func() map[string]string
	many    bool
}

func (t *Tracker) indexOf(paths []saved.Path) index {
	return index{t, sync.OnceValue(func() map[string]string {
		files := make([]string, len(paths))
		for i, path := range paths {
			files[i] = string(path)
		}
		return t.repo.IndexIDs(files)
	}), len(paths) > manyFiles}
}

// has reports whether the index has a file as it is now. It reads the file if content is nil.
func (x index) has(path saved.Path, content []byte) bool {
	id := x.ids()[string(path)]
	if id != "" && content == nil {
		_, content = saved.Read(x.tracker.repo.Root, path)
	}
	return content != nil && id == git.BlobID(x.tracker.repo.Format, string(content))
}

// passesOver reports whether a file is one of many, and nothing has happened to it.
// A tool such as sed is given thousands, and often changes few.
func (x index) passesOver(path saved.Path) bool {
	return x.many && !x.tracker.records.has(path) && x.has(path, nil)
}
