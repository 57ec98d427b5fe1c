package lessons

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// Add writes a new lesson into the first folder, creating that if need be,
// and returns the lesson as it will be read. It never replaces a file. The
// given Slug, Worktree and File are ignored: the slug is made from the title
// and a random suffix, so that branches which add the same title still merge.
func (l Library) Add(lesson Lesson) (Lesson, error) {
	if len(l.Folders) == 0 {
		return Lesson{}, errors.New("there is no folder to add the lesson to")
	}
	if strings.TrimSpace(lesson.Title) == "" {
		return Lesson{}, errors.New("a lesson needs a title")
	}
	data, err := format(lesson)
	if err != nil {
		return Lesson{}, err
	}
	own := l.Folders[0]
	name, err := own.create(lesson.Title, data)
	if err != nil {
		return Lesson{}, fmt.Errorf("cannot add the lesson: %w", err)
	}
	return own.load(name, l.warn)
}

// create stores data under a name that was free, and returns the name.
func (f Folder) create(title string, data []byte) (string, error) {
	if err := f.refuseLinks(); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if err := os.MkdirAll(f.Dir, 0o777); err != nil {
		return "", err
	}
	root, err := os.OpenRoot(f.Dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	for {
		name := newSlug(title) + extension
		if err := writeNew(root, name, data); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
	}
}

// writeNew makes the file appear whole or not at all, and fails with
// [fs.ErrExist] if the name is taken. The temporary file also locks the
// name, so this needs no hard links, which some file systems lack.
func writeNew(root *os.Root, name string, data []byte) (err error) {
	draft := "." + name + ".tmp"
	w, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = root.Remove(draft) // The first error is the one to report.
		}
	}()
	_, err = w.Write(data)
	if err := errors.Join(err, w.Sync(), w.Close()); err != nil {
		return err
	}
	if _, err := root.Lstat(name); err == nil {
		return fs.ErrExist
	}
	return root.Rename(draft, name)
}
