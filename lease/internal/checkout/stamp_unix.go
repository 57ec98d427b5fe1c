//go:build unix

package checkout

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// changeTime is not the time of modification, which mv and "cp -p" keep from earlier.
func changeTime(name string, info fs.FileInfo) int64 {
	var st unix.Stat_t
	if unix.Lstat(name, &st) != nil {
		return info.ModTime().UnixNano()
	}
	return st.Ctim.Nano()
}
