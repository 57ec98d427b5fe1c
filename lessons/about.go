package lessons

import (
	"slices"
	"time"
)

// About returns the newest lessons that have a path pattern which touches
// accepts, without their bodies: at most limit of them, or all if limit is not
// positive. It is meant to run beside other work, so every failure goes to Warn.
func (l Library) About(touches func(pattern string) bool, limit int) []Lesson {
	found := []Lesson{}
	shelves, err := l.open()
	if err != nil {
		l.warn(err)
		return found
	}
	defer shelves.close()

	for _, c := range l.cards(shelves, "paths", digestHeader) {
		d := decoder(c.digest)
		if paths := d.list(); slices.ContainsFunc(paths, touches) {
			lesson := Lesson{Paths: paths, Title: d.text(), Tags: d.list(), Agent: d.text()}
			lesson.CreatedAt = time.Unix(d.number(), d.number()).UTC()
			found = append(found, shelves[c.shelf].place(lesson, c.name))
		}
	}
	slices.SortFunc(found, newestFirst)
	if limit > 0 && limit < len(found) {
		return found[:limit]
	}
	return found
}

// digestHeader puts the paths first, as About seldom needs the rest.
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
