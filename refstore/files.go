package refstore

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// fileMaker makes files and folders that everyone who shares the repository
// can use.
type fileMaker struct {
	shared fs.FileMode // the mode of folders, or 0 to leave it to the umask
	link   func(oldPath, newPath string) error
}

func newFileMaker(config *gitrepo.Config, objects string) (fileMaker, error) {
	m := fileMaker{link: os.Link}
	switch value, _ := config.Get("core.sharedRepository"); value {
	case "", "umask", "false", "no", "off", "0":
		if !config.Bool("core.sharedRepository") {
			return m, nil
		}
	}
	info, err := os.Stat(objects)
	if err != nil {
		return m, err
	}
	m.shared = info.Mode() & (fs.ModePerm | fs.ModeSetgid)
	return m, nil
}

func (m fileMaker) mkdir(dir string) error {
	err := m.withParents(dir, func() error { return os.Mkdir(dir, 0o777) })
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err == nil && m.shared != 0 {
		return os.Chmod(dir, m.shared)
	}
	return err
}

// withParents runs create, which makes path, and makes path's folder if that is
// missing. Git removes empty folders at any moment, so once may not be enough.
func (m fileMaker) withParents(path string, create func() error) error {
	err := create()
	for try := 0; try < 4 && errors.Is(err, fs.ErrNotExist) && filepath.Dir(path) != path; try++ {
		if err = m.mkdir(filepath.Dir(path)); err == nil {
			err = create()
		}
	}
	return err
}

// create makes a file that must not exist yet.
func (m fileMaker) create(path string, perm fs.FileMode) (f *os.File, err error) {
	err = m.withParents(path, func() error {
		f, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
		return err
	})
	if err == nil && m.shared != 0 {
		_ = f.Chmod(perm & m.shared) // as for git, a file system without modes is no reason to fail
	}
	return f, err
}

// write makes a new file from what fill writes, and leaves none if it fails.
func (m fileMaker) write(path string, perm fs.FileMode, fill func(*os.File) error) error {
	f, err := m.create(path, perm)
	if err != nil {
		return err
	}
	if err = cmp.Or(fill(f), f.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

// overwrite replaces a small file, even one that another user owns.
func (m fileMaker) overwrite(path, text string) error {
	_ = os.Remove(path)
	return m.write(path, 0o666, func(f *os.File) error {
		_, err := f.WriteString(text)
		return err
	})
}

func (m fileMaker) rename(oldPath, newPath string) error {
	return m.withParents(newPath, func() error { return replace(oldPath, newPath) })
}

func (m fileMaker) hardLink(oldPath, newPath string) error {
	return m.withParents(newPath, func() error { return m.link(oldPath, newPath) })
}

// duplicate gives an object file a second path: a hard link where the file
// system has them, or else a copy.
func (m fileMaker) duplicate(oldPath, newPath string) error {
	if err := m.hardLink(oldPath, newPath); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return retryIfPruned(func() error { return m.copy(oldPath, newPath) })
}

// retryIfPruned repeats a write among git's objects that fails, because
// gc --prune=now deletes even the temporary files there.
func retryIfPruned(write func() error) error {
	err := write()
	for try := 0; try < 8 && err != nil; try++ {
		err = write()
	}
	return err
}

func (m fileMaker) copy(oldPath, newPath string) error {
	source, err := os.Open(oldPath)
	if err != nil {
		return err
	}
	defer source.Close()
	return m.writeObject(newPath, func(f *os.File) error {
		_, err := io.Copy(f, source)
		return cmp.Or(err, f.Sync())
	})
}

// writeObject makes a read-only file that appears whole or not at all.
func (m fileMaker) writeObject(path string, fill func(*os.File) error) error {
	temp := tempPath(filepath.Dir(path))
	defer os.Remove(temp)
	if err := m.write(temp, 0o444, fill); err != nil {
		return err
	}
	return m.rename(temp, path)
}

// tempPath names a temporary file as git does, so that fsck passes over one
// that is left among the objects, and gc removes it.
func tempPath(dir string) string {
	return filepath.Join(dir, "tmp_obj_"+strconv.FormatUint(rand.Uint64(), 36))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// markReadOnly adds ErrReadOnly to an error that means that we may not write.
func markReadOnly(err error) error {
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return fmt.Errorf("%w: %w", ErrReadOnly, err)
	}
	return err
}
