package memo

import (
	"slices"
	"time"
)

const keptFor = 7 * 24 * time.Hour

// tidied lists the kinds that pile up, and how many of each to keep. Those with no
// number belong to running processes, or to a cache in another folder.
var tidied = [...]struct {
	kind Kind
	most int
}{
	{Told, 2000},
	{Made, 2000},
	{Collide, 2000},
	{Session, 300},
	{Handoff, 300},
	{seen, 200},
	{Landing, 0},
	{Results, 0},
	{tickets, 0},
}

// Tidy removes, at most once a day, the memos that have not been touched for a week.
func (f Folder) Tidy() {
	if last, now := f.File(When, "tidied"), time.Now(); !last.Within(24*time.Hour, now) {
		last.Touch(now)
		for _, t := range tidied {
			f.RemoveIf(t.kind, func(file File) bool { return now.Sub(file.Time()) > keptFor })
		}
	}
}

// Trim removes the oldest memos of each kind that has too many, but none that is in use.
func (f Folder) Trim(inUse []File) {
	for _, t := range tidied {
		if t.most == 0 {
			continue
		}
		files := f.Files(t.kind)
		if len(files) <= t.most {
			continue
		}
		times := make(map[File]time.Time, len(files))
		for _, file := range files {
			times[file] = file.Time()
		}
		slices.SortFunc(files, func(a, b File) int { return times[b].Compare(times[a]) })
		for _, file := range files[t.most*3/4:] { // so that the next few calls find nothing to do
			if !slices.Contains(inUse, file) {
				file.Remove()
			}
		}
	}
}
