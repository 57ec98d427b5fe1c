//go:build unix

package checkout

import (
	"errors"

	"golang.org/x/sys/unix"
)

// lstat also returns when a file last changed, since mv and "cp -p" keep an earlier time of modification.
func lstat(name string) (size, modified, changed int64, err error) {
	var st unix.Stat_t
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		err = unix.Lstat(name, &st)
	}
	return st.Size, st.Mtim.Nano(), st.Ctim.Nano(), err
}
