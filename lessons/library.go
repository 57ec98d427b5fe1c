package lessons

import (
	"fmt"
	"slices"
	"strings"
)

// A Library is the lessons of several folders, seen as one collection. It
// holds no state, and any number of goroutines and processes may use it at once.
type Library struct {
	// Folders are where lessons live. The first is the caller's own. Of the
	// lessons that share a slug, only the one in the earliest folder is seen.
	Folders []Folder
	// CacheDir holds files named "lessons-*" that make Search and About
	// faster. Results are the same if it is "", read-only, deleted or damaged.
	CacheDir string
	// Warn, if set, is told of each file or folder that had to be left out.
	Warn func(error)
}

// List returns every lesson, newest first.
func (l Library) List() ([]Lesson, error) {
	folders, err := l.open()
	if err != nil {
		return nil, err
	}
	defer folders.close()

	all := []Lesson{}
	for _, f := range folders.files(l.warn) {
		lesson, err := folders[f.folder].load(f.name, l.warn)
		if err != nil {
			l.warn(err)
			continue
		}
		all = append(all, lesson)
	}
	slices.SortFunc(all, newestFirst)
	return all, nil
}

// Get returns the lesson with the given slug or file name, or the only one
// whose slug starts that way. If there is none, the error is [ErrNotFound].
func (l Library) Get(slug string) (Lesson, error) {
	folders, err := l.open()
	if err != nil {
		return Lesson{}, err
	}
	defer folders.close()

	found := bestMatches(folders.files(l.warn), slug)
	switch len(found) {
	case 0:
		return Lesson{}, fmt.Errorf("%w: %q", ErrNotFound, slug)
	case 1:
		return folders[found[0].folder].load(found[0].name, l.warn)
	}
	var some []string
	for _, f := range found[:min(len(found), 5)] {
		some = append(some, slugOf(f.name))
	}
	return Lesson{}, fmt.Errorf("%q is ambiguous: %d lessons start that way, such as %s", slug, len(found), strings.Join(some, ", "))
}

// bestMatches returns the files whose slugs match what a user typed most exactly.
func bestMatches(files []file, typed string) []file {
	want := slugOf(typed)
	if want == "" {
		return nil
	}
	for _, matches := range []func(slug string) bool{
		func(slug string) bool { return slug == typed },
		func(slug string) bool { return slug == want },
		func(slug string) bool { return withoutSuffix(slug) == want },
		func(slug string) bool { return strings.HasPrefix(slug, want) },
	} {
		found := slices.DeleteFunc(slices.Clone(files), func(f file) bool { return !matches(slugOf(f.name)) })
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func (l Library) warn(err error) {
	if l.Warn != nil {
		l.Warn(err)
	}
}
