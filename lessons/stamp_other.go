//go:build !unix

package lessons

import (
	"os"
	"path/filepath"
)

func (f openFolder) stamp(name string) stamp {
	info, err := os.Lstat(filepath.Join(f.Dir, name))
	if err != nil {
		return stamp{}
	}
	modified := info.ModTime().UnixNano()
	return stamp{modified: modified, changed: modified, size: info.Size()}
}
