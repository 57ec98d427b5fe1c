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

// refuseLinks checks .dibs and .dibs/lessons, the parts of Dir that a commit can make links.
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
func (f Folder) load(name string, warn func(error)) (Lesson, error) {
	named := func(err error) error { return fmt.Errorf("%s: %w", filepath.Join(f.Dir, name), err) }
	lesson, modified, err := f.read(name, func(err error) { warn(named(err)) })
	if err != nil {
		return Lesson{}, named(err)
	}
	if lesson.CreatedAt.IsZero() {
		lesson.CreatedAt = modified.UTC().Truncate(time.Second)
	}
	lesson.Title = cmp.Or(lesson.Title, slugOf(name))
	return f.withLocation(lesson, name), nil
}

// withLocation fills in the fields that come from where a lesson lives.
func (f Folder) withLocation(lesson Lesson, name string) Lesson {
	lesson.Slug, lesson.Worktree, lesson.File = slugOf(name), f.Label, filepath.Join(f.Dir, name)
	return lesson
}

func (f Folder) read(name string, warn func(error)) (lesson Lesson, modified time.Time, err error) {
	info, err := os.Lstat(filepath.Join(f.Dir, name))
	switch {
	case err != nil:
		return lesson, modified, err
	case info.Mode()&fs.ModeSymlink != 0:
		return lesson, modified, errSymlink
	case !info.Mode().IsRegular():
		return lesson, modified, errors.New("is not a regular file")
	case info.Size() > maxSize:
		return lesson, modified, errTooLarge
	}
	// A checkout may have put a link or a larger file there since.
	r, err := os.OpenInRoot(f.Dir, name)
	if err != nil {
		return lesson, modified, err
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, maxSize))
	if err == nil {
		lesson, err = parse(data, warn)
	}
	return lesson, info.ModTime(), err
}

func slugOf(name string) string {
	if ext := filepath.Ext(name); strings.EqualFold(ext, extension) {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// An openFolder is a folder that exists, held open for the length of one call.
type openFolder struct {
	Folder
	dir *os.File
}

type openFolders []openFolder

// A file says where a lesson is: an index into openFolders, and a name there.
type file struct {
	folder int
	name   string
}

// open opens the folders that exist. Only an error in the caller's own is
// fatal: another worktree may be half removed, or belong to someone else.
func (l Library) open() (openFolders, error) {
	var all openFolders
	for i, f := range l.Folders {
		opened, err := openFolder{Folder: f}, f.refuseLinks()
		if err == nil {
			opened.dir, err = os.Open(f.Dir)
		}
		switch {
		case err == nil:
			all = append(all, opened)
		case errors.Is(err, fs.ErrNotExist):
		case i == 0 && !errors.Is(err, errSymlink):
			return nil, fmt.Errorf("cannot read lessons: %w", err)
		default:
			l.warn(err)
		}
	}
	return all, nil
}

func (all openFolders) close() {
	for _, f := range all {
		f.dir.Close()
	}
}

// files lists the lessons by name, each from the first folder that has its slug.
// It opens no file, so more worktrees with the same lessons cost next to nothing.
func (all openFolders) files(warn func(error)) []file {
	var files []file
	seen := map[string]bool{}
	for i, f := range all {
		names, err := f.dir.Readdirnames(-1)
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
