//go:build !unix

package lessons

import (
	"os"
	"path/filepath"
)

func (s shelf) stamp(name string) stamp {
	info, err := os.Lstat(filepath.Join(s.Dir, name))
	if err != nil {
		return stamp{}
	}
	modified := info.ModTime().UnixNano()
	return stamp{modified: modified, changed: modified, size: info.Size()}
}
