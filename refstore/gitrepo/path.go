package gitrepo

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// PathFrom returns the path that a person or a program in the folder dir means by name. It
// leaves ".." in place, since that means something else after a symlink. On Windows it
// also reads other spellings of C:\x, such as Git Bash's /c/x, and takes \x to be on dir's drive.
func PathFrom(dir, name string) string {
	if runtime.GOOS == "windows" {
		name = withPlainDrive(name)
	}
	switch {
	case dir == "" || name == "" || filepath.IsAbs(name):
		return cmp.Or(name, dir)
	case os.IsPathSeparator(name[0]):
		return filepath.VolumeName(dir) + name
	}
	return strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator) + name
}

// withPlainDrive respells the start of a Windows path, and keeps the rest as it is.
func withPlainDrive(name string) string {
	slashed := strings.ReplaceAll(name, `\`, "/")
	if strings.HasPrefix(slashed, "//?/UNC/") {
		return `\\` + name[len("//?/UNC/"):]
	}
	for _, prefix := range []string{"//?/", "//./", "/cygdrive/", "/"} {
		rest, ok := strings.CutPrefix(slashed, prefix)
		drive, _, _ := strings.Cut(rest, "/")
		letter, colon := strings.CutSuffix(strings.ToUpper(drive), ":")
		// Windows itself takes \c\x for a folder named c.
		if ok && len(letter) == 1 && 'A' <= letter[0] && letter[0] <= 'Z' && (colon || name[0] == '/') {
			return letter + ":" + cmp.Or(name[len(prefix)+len(drive):], `\`)
		}
	}
	return name
}
