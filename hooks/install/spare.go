package install

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Both folders are in the common one, since a worktree's own git folder goes with it.
const (
	sparesName   = "dibs-spares"
	replacedName = "dibs-replaced" // only the user deletes what is there
)

// A spare is a hard link to a hidden file. It follows the user's edits, and
// outlives the name that git replaces or deletes.
type spare struct {
	path string
	file string // relative to root
	root string // "" if the worktree has been removed
}

func (in *Installer) spareOf(root, file string) spare {
	dir := filepath.Join(in.commonDir, sparesName)
	if id := in.repos[root].ID; id != "" {
		dir = filepath.Join(dir, "worktrees", id)
	}
	return spare{filepath.Join(dir, file), file, root}
}

func (in *Installer) sparesOfRemoved() (spares []spare) {
	dir := filepath.Join(in.commonDir, sparesName, "worktrees")
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		id := entry.Name()
		// One that was added a moment ago is not among the roots yet.
		if exists(filepath.Join(in.commonDir, "worktrees", id)) || slices.ContainsFunc(in.roots, func(root string) bool { return in.repos[root].ID == id }) {
			continue
		}
		for _, file := range trackableFiles() {
			if path := filepath.Join(dir, id, file); exists(path) {
				spares = append(spares, spare{path: path, file: file})
			}
		}
	}
	return spares
}

// keepSpare links the spare of a hidden file to the file as it now is. Where
// the file system has no hard links, there is no spare.
func (in *Installer) keepSpare(root, file string) error {
	s, path := in.spareOf(root, file), filepath.Join(root, file)
	now, _ := os.Lstat(path)
	if before, _ := os.Lstat(s.path); os.SameFile(now, before) {
		return nil
	}
	if !in.Owns(path) {
		_ = os.Remove(s.path) // the file is a later version of the user's
	} else if err := in.rescue(s); err != nil {
		return err
	}
	if !isLink(path) && os.MkdirAll(filepath.Dir(s.path), 0o700) == nil {
		_ = os.Link(path, s.path)
	}
	return nil
}

// lost returns what a spare holds, if that is partly the user's and the file no longer has it.
// The file of a removed worktree was often a copy of another's, and then nothing is lost.
func (in *Installer) lost(s spare) []byte {
	content, _ := readFile(s.path)
	if content == nil || holdsOnly(content, in.clientAdditions(s.file)) {
		return nil
	}
	roots := in.roots
	if s.root != "" {
		roots = []string{s.root}
	}
	for _, root := range roots {
		if now, _ := readFile(filepath.Join(root, s.file)); same(content, now) {
			return nil
		}
	}
	return content
}

func (in *Installer) loss(s spare) string {
	name := "a removed worktree's " + s.file
	if s.root != "" {
		name = in.display(filepath.Join(s.root, s.file))
	}
	return name + ", which dibs hid from git, has been replaced or deleted with settings of yours in it"
}

// rescue drops a spare. What would be lost with it is saved first, and the user is told.
func (in *Installer) rescue(s spare) error {
	if content := in.lost(s); content != nil {
		saved := filepath.Join(in.commonDir, replacedName, fmt.Sprintf("%.4x", sha256.Sum256(content)), s.file)
		if err := os.MkdirAll(filepath.Dir(saved), 0o700); err != nil {
			return err
		}
		if err := replaceFile(saved, content, 0o600); err != nil {
			return err
		}
		in.report.todo(fmt.Sprintf("%s: take what you need from %s, then delete that", in.loss(s), in.display(saved)))
	}
	if os.Remove(s.path) == nil {
		in.pruneDir(filepath.Dir(s.path))
	}
	return nil
}

func (in *Installer) diagnoseRescued() (findings []Finding) {
	_ = filepath.WalkDir(filepath.Join(in.commonDir, replacedName), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			findings = append(findings, Finding{
				Problem: "a file with settings of yours was replaced or deleted, and is kept in " + in.display(path),
				Remedy:  "take what you need from it, then delete it",
			})
		}
		return err
	})
	return findings
}
