//go:build unix

package lessons

import "golang.org/x/sys/unix"

// stamp looks name up in the open folder, which spares the kernel a walk of
// the whole path for each lesson. The change time catches an edit whose
// modification time was put back, as by "cp -p".
func (f openFolder) stamp(name string) stamp {
	var st unix.Stat_t
	if unix.Fstatat(int(f.dir.Fd()), name, &st, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return stamp{}
	}
	return stamp{modified: st.Mtim.Nano(), changed: st.Ctim.Nano(), size: st.Size, inode: int64(st.Ino)}
}
