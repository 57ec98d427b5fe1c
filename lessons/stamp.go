package lessons

import "time"

// A stamp tells whether a file or folder has changed, without reading it.
// The zero stamp stands for "unknown".
type stamp struct {
	modified, changed int64 // in nanoseconds since 1970
	size, inode       int64
}

// vouchesFor reports whether s proves that a file now stamped current is unchanged.
func (s stamp) vouchesFor(current stamp) bool {
	return s == current && s != stamp{}
}

// settled returns s if any write after now is sure to alter it, and otherwise
// the zero stamp. File times advance in ticks, and a second write within one
// tick leaves them as they were; git's index has the same rule.
func (s stamp) settled(now time.Time) stamp {
	last := time.Unix(0, s.changed)
	if last.Nanosecond() == 0 {
		last = last.Add(2 * time.Second) // the tick of the coarsest file system, FAT
	}
	if !last.Before(now) {
		return stamp{}
	}
	return s
}
