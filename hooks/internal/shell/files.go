package shell

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// path returns the absolute path that a word names, or unknown.
func (sh *shell) path(name string) string {
	switch alone := gitrepo.PathFrom("", name); {
	case name == "" || !known(name) || strings.Contains(name, "\x00"):
		return unknown
	case filepath.IsAbs(alone):
		return alone
	case !known(sh.dir) || strings.HasPrefix(name, "/"): // on Windows, a root that only the shell can place
		return unknown
	case name == ".":
		return sh.dir
	}
	return gitrepo.PathFrom(sh.dir, name)
}

// entry describes what has a name now, or returns nil.
func (sh *shell) entry(name string) fs.FileInfo {
	if path := sh.path(name); known(path) {
		info, _ := os.Lstat(path)
		return info
	}
	return nil
}

// isFolder reports whether a name leads to a folder, or will by this point in the command.
func (sh *shell) isFolder(name string) bool {
	path := sh.path(name)
	if !known(path) {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || slices.Contains(sh.folders, filepath.Clean(path))
}

// fill notes what a file now has in it. A patch is often saved by one command and applied by the next.
func (sh *shell) fill(name string, text stream) {
	if sh.texts == nil {
		sh.texts = map[string]stream{}
	}
	sh.texts[filepath.Clean(sh.path(name))] = text
}

// contents returns the text that a file will have by this point in the command.
func (sh *shell) contents(name string) stream {
	path := sh.path(name)
	if text, written := sh.texts[filepath.Clean(path)]; written || !known(path) {
		return text
	}
	return func() string {
		// Opening a pipe or a device could block, or take what is meant for the command.
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() || !sh.within(PatchTooBig, info.Size() <= maxPatchFile) || !sh.spend(int(info.Size())/bytesPerStep) {
			return ""
		}
		data, _ := os.ReadFile(path)
		return string(data)
	}
}

func (sh *shell) record(name string, entry bool) {
	sh.Reach = Anything
	if !known(name) && entry {
		sh.risk()
	}
	if path := sh.path(name); known(path) && sh.spend(stepsPerWrite) {
		sh.Writes = append(sh.Writes, Write{Path: path, Entry: entry})
	}
}

// risk records that something may be removed or discarded here, without saying what.
func (sh *shell) risk() {
	if known(sh.dir) && !slices.Contains(sh.AtRisk, sh.dir) {
		sh.AtRisk = append(sh.AtRisk, sh.dir)
	}
}

// maxDirs bounds the folders that a loop can add.
const maxDirs = 100

// visit records that something runs here.
func (sh *shell) visit() {
	if known(sh.dir) && len(sh.Dirs) < maxDirs && !slices.Contains(sh.Dirs, sh.dir) {
		sh.Dirs = append(sh.Dirs, sh.dir)
	}
}

// writeFile records that a file's contents change.
func (sh *shell) writeFile(name string) {
	device := strings.HasPrefix(name, "/dev/") && !strings.HasPrefix(name, "/dev/shm/") || runtime.GOOS == "windows" && strings.EqualFold(name, "nul")
	if !device && !sh.isFolder(name) {
		sh.record(name, false)
	}
}

// expected reports whether a command will find a file of that name. One that is
// missing now counts, as a merge earlier on the line may bring it. A glob that
// matched nothing does not, nor an assignment or git's magic.
func (sh *shell) expected(name string) bool {
	return !hasAny(name, "*?=:") || sh.entry(name) != nil
}

// rewrite records changes to files that a command expects.
func (sh *shell) rewrite(names []string) {
	for _, name := range names {
		if sh.expected(name) {
			sh.writeFile(name)
		}
	}
}

// remove records that a name goes, and with recursive even a folder's.
func (sh *shell) remove(name string, recursive bool) {
	info := sh.entry(name)
	folder := info != nil && info.IsDir()
	if !sh.expected(name) || folder && !recursive {
		return
	}
	sh.record(name, true)
	sh.removeLessons(name)
	if !folder {
		return
	}
	// A linked worktree takes all its uncommitted work with it.
	if link := sh.entry(name + "/.git"); link != nil && !link.IsDir() {
		sh.in(name).discard(Discard{Changes: Tracked | Untracked})
	}
}

// hasAny reports whether a path has any of chars, other than in a drive's name.
func hasAny(name, chars string) bool {
	name = gitrepo.PathFrom("", name)
	return strings.ContainsAny(name[len(filepath.VolumeName(name)):], chars)
}
