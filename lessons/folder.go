package lessons

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const extension = ".md"

// A repository can commit a link to anywhere, so none is followed.
var errSymlink = errors.New("is a symbolic link, which lessons never follow")

// A Folder is a worktree's .dibs/lessons.
type Folder struct {
	// Dir need not exist. Neither it nor its parent may be a symbolic link.
	Dir string
	// Label becomes the Worktree of the lessons found there.
	Label string
}

// refuseLinks checks the two steps of Dir that a commit has control of.
func (f Folder) refuseLinks() error {
	dir := filepath.Clean(f.Dir)
	for _, path := range []string{filepath.Dir(dir), dir} {
		info, err := os.Lstat(path)
		if err != nil {
			return err
		}
		if info.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%s %w", path, errSymlink)
		}
		if !info.IsDir() {
			return fmt.Errorf("%s is not a folder", path)
		}
	}
	return nil
}

// load reads the lesson in the named file. An error names the file.
func (f Folder) load(name string) (Lesson, error) {
	data, modified, err := f.read(name)
	if err != nil {
		return Lesson{}, fmt.Errorf("%s: %w", filepath.Join(f.Dir, name), err)
	}
	lesson, err := parse(data)
	if err != nil {
		return Lesson{}, fmt.Errorf("%s: %w", filepath.Join(f.Dir, name), err)
	}
	if lesson.CreatedAt.IsZero() {
		lesson.CreatedAt = modified.UTC().Truncate(time.Second)
	}
	lesson.Title = cmp.Or(lesson.Title, slugOf(name))
	return f.place(lesson, name), nil
}

// place fills in the fields that come from where a lesson lives.
func (f Folder) place(lesson Lesson, name string) Lesson {
	lesson.Slug, lesson.Worktree, lesson.File = slugOf(name), f.Label, filepath.Join(f.Dir, name)
	return lesson
}

func (f Folder) read(name string) (data []byte, modified time.Time, err error) {
	info, err := os.Lstat(filepath.Join(f.Dir, name))
	switch {
	case err != nil:
		return nil, modified, err
	case info.Mode()&fs.ModeSymlink != 0:
		return nil, modified, errSymlink
	case !info.Mode().IsRegular():
		return nil, modified, errors.New("is not a regular file")
	case info.Size() > maxSize:
		return nil, modified, errTooLarge
	}
	// A checkout may have put a link or a larger file there since.
	r, err := os.OpenInRoot(f.Dir, name)
	if err != nil {
		return nil, modified, err
	}
	defer r.Close()
	data, err = io.ReadAll(io.LimitReader(r, maxSize))
	return data, info.ModTime(), err
}

// slugOf returns a file's name without its extension.
func slugOf(name string) string {
	if ext := filepath.Ext(name); strings.EqualFold(ext, extension) {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// A shelf is a folder that exists, held open for the length of one call.
type shelf struct {
	Folder
	dir *os.File
}

type shelves []shelf

// A file is a lesson's place among shelves.
type file struct {
	shelf int
	name  string
}

// open opens the folders that exist. Only the caller's own is worth failing
// for: another worktree may be half removed, or belong to someone else.
func (l Library) open() (shelves, error) {
	var all shelves
	for i, f := range l.Folders {
		s, err := f.open()
		switch {
		case err == nil:
			all = append(all, s)
		case errors.Is(err, fs.ErrNotExist):
		case i == 0 && !errors.Is(err, errSymlink):
			return nil, fmt.Errorf("cannot read lessons: %w", err)
		default:
			l.warn(err)
		}
	}
	return all, nil
}

func (f Folder) open() (shelf, error) {
	if err := f.refuseLinks(); err != nil {
		return shelf{}, err
	}
	dir, err := os.Open(f.Dir)
	return shelf{f, dir}, err
}

func (all shelves) close() {
	for _, s := range all {
		s.dir.Close()
	}
}

// files lists each slug's first file, by name. It opens none, so that more
// checkouts of the same lessons cost next to nothing.
func (all shelves) files(warn func(error)) []file {
	var files []file
	seen := map[string]bool{}
	for i, s := range all {
		names, err := s.dir.Readdirnames(-1)
		if err != nil {
			warn(err)
		}
		for _, name := range names {
			// Editors keep their locks and macOS its metadata in hidden "*.md" files.
			if slug := slugOf(name); slug != name && name[0] != '.' && !seen[slug] {
				seen[slug] = true
				files = append(files, file{i, name})
			}
		}
	}
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.name, b.name) })
	return files
}
