package lessons

import (
	"slices"
	"time"
)

// About returns the newest lessons that have a path pattern for which touches
// is true, without their bodies: at most limit of them, or all if limit is not
// positive. It must not fail the claim or edit that asks, so errors go to Warn.
func (l Library) About(touches func(pattern string) bool, limit int) []Lesson {
	found := []Lesson{}
	folders, err := l.open()
	if err != nil {
		l.warn(err)
		return found
	}
	defer folders.close()

	for _, c := range l.cards(folders, "paths", digestHeader) {
		d := decoder(c.digest)
		if paths := d.list(); slices.ContainsFunc(paths, touches) {
			lesson := Lesson{Paths: paths, Title: d.text(), Tags: d.list(), Agent: d.text()}
			lesson.CreatedAt = time.Unix(d.number(), d.number()).UTC()
			found = append(found, folders[c.folder].withLocation(lesson, c.name))
		}
	}
	slices.SortFunc(found, newestFirst)
	if limit > 0 && limit < len(found) {
		return found[:limit]
	}
	return found
}

// digestHeader encodes a lesson's front matter. The paths come first, since About
// decodes the rest only if they match.
func digestHeader(lesson Lesson) string {
	var e encoder
	e.list(lesson.Paths)
	if len(lesson.Paths) > 0 {
		e.text(lesson.Title)
		e.list(lesson.Tags)
		e.text(lesson.Agent)
		e.number(lesson.CreatedAt.Unix())
		e.number(int64(lesson.CreatedAt.Nanosecond()))
	}
	return string(e)
}
