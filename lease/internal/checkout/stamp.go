package checkout

import (
	"fmt"
	"os"
	"path/filepath"
)

// stampOf returns a text that changes whenever a file does, and when that last was. For a
// file that is missing it goes by the nearest folder.
func stampOf(name string) (stamp string, at int64) {
	info, err := os.Lstat(name)
	if parent := filepath.Dir(name); err != nil {
		if parent != name {
			_, at = stampOf(parent)
		}
		return "missing", at
	}
	at = changeTime(name, info)
	return fmt.Sprintf("%x-%x-%x", info.Size(), info.ModTime().UnixNano(), at), at
}
