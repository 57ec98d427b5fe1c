package install

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Git overwrites an ignored file in silence when it checks out a tracked one of that name,
// and the user may have added to a file that dibs hid. So dibs stops hiding such a file as
// soon as it can. Until then the file has a spare: a hard link in the git folder, which
// follows the user's edits, and outlives the name that git replaces.

const (
	sparesName   = "dibs-spares"   // in each worktree's git folder
	replacedName = "dibs-replaced" // in the common folder; only the user deletes what is there
)

// trackableFiles lists the personal files that a team might come to track.
func trackableFiles() (files set) {
	for _, c := range clients() {
		files.add(c.serverFile)
		if c.personalFile == c.teamFile {
			files.add(c.personalFile)
		}
	}
	return files
}

func (in *Installer) spareDir(root string) string {
	return filepath.Join(in.repos[root].GitDir, sparesName)
}

// hiddenFiles lists the trackable files that dibs has in info/exclude.
func (in *Installer) hiddenFiles() set {
	patterns, _ := in.excluded()
	return slices.DeleteFunc(trackableFiles(), func(file string) bool { return !patterns.has(excludePattern(file)) })
}

// keepSpare links the spare of a hidden file to the file as it now is. Where
// the file system has no hard links, there is no spare.
func (in *Installer) keepSpare(root, file string) {
	if in.dropSpare(root, file); isLink(filepath.Join(root, file)) {
		return
	}
	if spare := filepath.Join(in.spareDir(root), file); os.MkdirAll(filepath.Dir(spare), 0o700) == nil {
		_ = os.Link(filepath.Join(root, file), spare)
	}
}

func (in *Installer) dropSpare(root, file string) {
	_ = os.Remove(filepath.Join(in.spareDir(root), file))
}

// rewrote keeps a spare in step with a file that dibs has just replaced.
func (in *Installer) rewrote(path string) {
	if root, file, ok := in.inWorktree(path); ok && in.hiddenFiles().has(file) {
		in.keepSpare(root, file)
	}
}

// protectHidden looks at what has become of each hidden file in the worktrees at roots.
func (in *Installer) protectHidden(ctx context.Context, roots ...string) (err error) {
	for _, file := range in.hiddenFiles() {
		showable := false
		for _, root := range roots {
			switch path := filepath.Join(root, file); {
			case !exists(path):
			case in.Owns(path):
				if !in.spareIsCurrent(root, file) {
					in.keepSpare(root, file)
				}
			case in.tracked(ctx, path):
				err = errors.Join(err, in.rescue(root, file))
			default:
				in.keepSpare(root, file)
				showable = true
			}
		}
		// All worktrees share info/exclude, and in the others an agent would commit dibs's file.
		if showable && !in.needsHiding(file) {
			err = errors.Join(err, in.unexclude(filepath.Join(roots[0], file)))
		}
	}
	return err
}

func (in *Installer) needsHiding(file string) bool {
	return slices.ContainsFunc(in.roots, func(root string) bool { return in.Owns(filepath.Join(root, file)) })
}

func (in *Installer) spareIsCurrent(root, file string) bool {
	now, _ := os.Lstat(filepath.Join(root, file))
	spare, _ := os.Lstat(filepath.Join(in.spareDir(root), file))
	return os.SameFile(now, spare)
}

// replaced returns what a file that git now tracks held before, if that was partly the user's.
func (in *Installer) replaced(root, file string) []byte {
	path := filepath.Join(root, file)
	before, _ := readFile(filepath.Join(in.spareDir(root), file))
	if now, _ := readFile(path); before == nil || same(before, now) || in.holdsOnlyOurs(path, before) {
		return nil
	}
	return before
}

// rescue saves what git has replaced, and tells the user.
func (in *Installer) rescue(root, file string) error {
	if content := in.replaced(root, file); content != nil {
		saved := filepath.Join(in.commonDir, replacedName, fmt.Sprintf("%.4x", sha256.Sum256(content)), file)
		if err := os.MkdirAll(filepath.Dir(saved), 0o700); err != nil {
			return err
		}
		if err := replaceFile(saved, content, 0o600); err != nil {
			return err
		}
		in.report.todo(fmt.Sprintf("git replaced %s, which had settings of yours: take what you need from %s, then delete that",
			in.display(filepath.Join(root, file)), in.display(saved)))
	}
	in.dropSpare(root, file)
	return nil
}

func (in *Installer) diagnoseHidden(ctx context.Context) (findings []Finding) {
	fix := func(ctx context.Context) error { return in.protectHidden(ctx, in.roots...) }
	for _, file := range in.hiddenFiles() {
		for _, root := range in.roots {
			path, problem := filepath.Join(root, file), ""
			switch {
			case !exists(path) || in.Owns(path):
			case in.tracked(ctx, path):
				if in.replaced(root, file) != nil {
					problem = "git replaced %s, which had settings of yours"
				}
			case !in.needsHiding(file):
				problem = "%s has settings of yours, but dibs hides it from git, so a pull could overwrite it"
			}
			if problem != "" {
				findings = append(findings, Finding{Problem: fmt.Sprintf(problem, in.display(path)), Remedy: "run 'git dibs doctor --fix'", Fix: fix})
			}
		}
	}
	_ = filepath.WalkDir(filepath.Join(in.commonDir, replacedName), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			findings = append(findings, Finding{
				Problem: fmt.Sprintf("git replaced a file that had settings of yours, which are kept in %s", in.display(path)),
				Remedy:  "take what you need from it, then delete it",
			})
		}
		return err
	})
	return findings
}
