package cli

import (
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// userFile returns the path of a file that the user named. Git runs an alias in
// the worktree's root, and puts the folder that the user was in into GIT_PREFIX.
func (a *app) userFile(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	if _, err := os.Lstat(filepath.Join(a.Dir, ".git")); err == nil {
		return filepath.Join(a.Dir, a.getenv("GIT_PREFIX"), name)
	}
	return filepath.Join(a.Dir, name)
}

// asUTF8 decodes text that starts with a byte order mark, as PowerShell's may.
func asUTF8(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }
