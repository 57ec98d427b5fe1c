package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// An addition is something that dibs keeps in a file that may be the user's.
// Nil content stands for a file that does not exist.
type addition interface {
	add(content []byte) ([]byte, error)
	// remove returns nil if the file held nothing else.
	remove(content []byte) ([]byte, error)
	in(content []byte) bool
}

func readFile(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

func contains(path string, a addition) bool {
	content, _ := readFile(path)
	return a.in(content)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// add puts a in the file at path. If removing a would not give back the same
// bytes, it keeps the original in the record.
func (in *Installer) add(path string, a addition, what string) error {
	before, err := readFile(path)
	if err != nil {
		return err
	}
	after, err := a.add(before)
	if err != nil {
		return in.leftAlone(path, err)
	}
	if bytes.Equal(before, after) {
		return nil
	}
	target := resolve(path)
	if in.rootOf(target) == "" {
		return in.leftAlone(path, errors.New("it leads outside the repository"))
	}
	if before == nil && exists(path) {
		return in.leftAlone(path, errors.New("it is a link to nothing"))
	}
	if stripped, _ := a.remove(after); !a.in(before) && !same(stripped, before) {
		if in.record.Originals == nil {
			in.record.Originals = map[string][]byte{}
		}
		in.record.Originals[originalKey(in.key(target), stripped)] = before
	}
	action, mode := Changed, fs.FileMode(0o666)
	if before == nil {
		action = Created
		if err := in.makeDir(filepath.Dir(target)); err != nil {
			return err
		}
	}
	if _, ok := a.(gitHook); ok {
		mode = 0o777
	}
	if err := replaceFile(target, after, mode); err != nil {
		return err
	}
	in.report.changed(path, action, what)
	return in.rewrote(target)
}

// remove takes a out of the file at path, and deletes what that leaves empty.
func (in *Installer) remove(path string, a addition, what string) error {
	before, err := readFile(path)
	target := resolve(path)
	if before == nil || in.rootOf(target) == "" {
		return err
	}
	after, err := a.remove(before)
	if err != nil {
		return in.leftAlone(path, err)
	}
	if same(before, after) {
		return nil
	}
	after = in.record.original(in.key(target), after)
	if after != nil {
		in.report.changed(path, Changed, what)
		return errors.Join(replaceFile(target, after, 0o666), in.rewrote(target))
	}
	if err := os.Remove(target); err != nil {
		return err
	}
	in.report.changed(path, Removed, what)
	in.pruneDir(filepath.Dir(target))
	return nil
}

func (in *Installer) leftAlone(path string, cause error) error {
	return fmt.Errorf("%s was left alone: %w", in.display(path), cause)
}

// same is bytes.Equal, except that an empty file differs from a missing one.
func same(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

// makeDir creates dir. If the deepest folder that already exists is empty, it
// records that, so that pruneDir does not delete it later.
func (in *Installer) makeDir(dir string) error {
	existing := dir
	for !exists(existing) {
		existing = filepath.Dir(existing)
	}
	if entries, err := os.ReadDir(existing); err == nil && len(entries) == 0 {
		in.record.EmptyDirs.add(in.key(existing))
	}
	return os.MkdirAll(dir, 0o777)
}

func (in *Installer) pruneDir(dir string) {
	for root := in.rootOf(dir); root != "" && dir != root; dir = filepath.Dir(dir) {
		if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
			return
		}
		if in.record.EmptyDirs.remove(in.key(dir)) || os.Remove(dir) != nil {
			return
		}
	}
}

// replaceFile swaps in the content at once, because a client or git may be
// reading it. A file that is there keeps its mode.
func replaceFile(path string, content []byte, mode fs.FileMode) error {
	temp := fmt.Sprintf("%s.dibs-%d", path, os.Getpid())
	defer os.Remove(temp)
	info, statErr := os.Stat(path)
	if statErr == nil {
		mode = info.Mode().Perm()
	}
	if err := os.WriteFile(temp, content, mode); err != nil {
		return err
	}
	if statErr == nil {
		if err := os.Chmod(temp, info.Mode()); err != nil { // past the umask
			return err
		}
	}
	return os.Rename(temp, path)
}

// resolve follows the symlinks in as much of path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(resolve(dir), filepath.Base(path))
	}
	return path
}
