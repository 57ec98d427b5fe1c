package gitrepo

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// readFile is os.ReadFile in half the system calls, for the dozens of tiny files
// that a hook reads. Unless given O_NONBLOCK, package os sets and clears that mode.
func readFile(path string) ([]byte, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	buf := bytes.NewBuffer(make([]byte, 0, 2*bytes.MinRead))
	_, err = buf.ReadFrom(f)
	return buf.Bytes(), err
}

// realPath is filepath.EvalSymlinks, but does not look again at the folders
// that path shares with known, which is resolved already.
func realPath(path, known string) (string, error) {
	const separator = string(filepath.Separator)
	if runtime.GOOS == "windows" { // where EvalSymlinks also settles short names and letter case
		return filepath.EvalSymlinks(path)
	}
	path = filepath.Clean(path)
	for dir := path; !strings.HasPrefix(known+separator, dir+separator); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			break
		}
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
			return filepath.EvalSymlinks(path)
		}
	}
	return path, nil
}

// absent reports whether err says that there is no file at a path.
func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.EISDIR)
}

// readLine reads one of git's one-line files.
func readLine(path string) (string, error) {
	data, err := readFile(path)
	return strings.TrimRight(string(data), "\r\n"), err
}

// joinIfRelative interprets a path that may be relative to dir.
func joinIfRelative(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
