package lessons

import (
	"reflect"
	"strings"
	"testing"
)

func TestAbout(t *testing.T) {
	l := newLibrary(t, "own", "other")
	own, other := l.Folders[0], l.Folders[1]
	writeLesson(t, own, Lesson{Slug: "old", Title: "Old", Paths: []string{"auth/**"}, CreatedAt: day(1)})
	writeLesson(t, own, Lesson{Slug: "middle", Title: "Middle", Paths: []string{"auth/a.go"}, CreatedAt: day(2)})
	writeLesson(t, other, Lesson{Slug: "new", Title: "New", Tags: []string{"t"}, Paths: []string{"web", "auth/b.go"}, Agent: "bob", CreatedAt: day(3)})
	writeLesson(t, own, Lesson{Slug: "elsewhere", Title: "Elsewhere", Paths: []string{"web"}, CreatedAt: day(4)})
	writeLesson(t, own, Lesson{Slug: "nowhere", Title: "Nowhere", CreatedAt: day(5)})
	warm(t, l)

	got := l.About(func(pattern string) bool { return strings.HasPrefix(pattern, "auth/") }, 2)
	if places(got) != "other/new own/middle" {
		t.Fatalf("got %s", places(got))
	}
	want, err := l.Get("new")
	check(t, err)
	if !reflect.DeepEqual(got[0], want) {
		t.Errorf("got %+v, want %+v", got[0], want)
	}
}
