package saved

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// maxFileSize is the size of the largest file that is saved.
const maxFileSize = 10 << 20

// Why a file is left out of a copy.
const (
	Ignored    = "ignored"
	TooLarge   = "over 10 MiB"
	TooMuch    = "too much at once"
	Unreadable = "unreadable"
)

// A Path leads from a worktree's root to a file. JSON would not keep one that is not UTF-8.
type Path string

// MarshalText quotes p.
func (p Path) MarshalText() ([]byte, error) { return strconv.AppendQuote(nil, string(p)), nil }

// UnmarshalText undoes MarshalText.
func (p *Path) UnmarshalText(quoted []byte) error {
	text, err := strconv.Unquote(string(quoted))
	*p = Path(text)
	return err
}

// Under reports whether p is a file or folder, or is in it. The root is "".
func (p Path) Under(name string) bool {
	return name == "" || strings.HasPrefix(string(p)+"/", name+"/")
}

// A File is one version of a file.
type File struct {
	Path    Path        `json:"path"`
	Mode    fs.FileMode `json:"mode,omitempty"`
	Hash    string      `json:"hash,omitempty"` // of its content; "" if it is deleted or left out
	LeftOut string      `json:"left_out,omitempty"`
}

// Deleted reports whether f stands for the absence of a file.
func (f File) Deleted() bool { return f.Hash == "" && f.LeftOut == "" }

// same compares what git would: the content, and whether it is a link or can be run.
func (f File) same(other File) bool {
	return f.Hash == other.Hash && f.LeftOut == other.LeftOut && (f.Mode^other.Mode)&(fs.ModeSymlink|0o100) == 0
}

// Read returns a file as it lies in a worktree. The content of a symlink is its target.
func Read(root string, path Path) (f File, content []byte) {
	name := filepath.Join(root, string(path))
	info, err := os.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), err == nil && info.IsDir():
		return File{Path: path}, nil
	case err != nil:
	case info.Mode()&fs.ModeSymlink != 0:
		var target string
		target, err = os.Readlink(name)
		content = []byte(target)
	case !info.Mode().IsRegular():
		err = fs.ErrInvalid
	case info.Size() > maxFileSize:
		return File{Path: path, LeftOut: TooLarge}, nil
	default:
		content, err = os.ReadFile(name)
	}
	if err != nil {
		return File{Path: path, LeftOut: Unreadable}, nil
	}
	return File{Path: path, Mode: info.Mode() & (fs.ModeSymlink | fs.ModePerm), Hash: hash(content)}, content
}

func hash(content []byte) string { return fmt.Sprintf("%.16x", sha256.Sum256(content)) }

// content returns what was saved of f.
func (s Store) content(f File) ([]byte, error) {
	if f.Deleted() {
		return nil, nil
	}
	data, err := os.ReadFile(s.path(contents, filepath.Base(f.Hash)))
	if err != nil || hash(data) != f.Hash {
		return nil, fmt.Errorf("the saved copy of %s is damaged or gone", f.Path)
	}
	return data, nil
}
