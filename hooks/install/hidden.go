package install

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
)

// Git overwrites or deletes an ignored file in silence, and the user may have added to a
// file that dibs hid. So dibs stops hiding such a file as soon as it can. Until then the file has a [spare].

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

// hiddenFiles lists the trackable files that dibs has in info/exclude.
func (in *Installer) hiddenFiles() set {
	patterns, _ := in.excluded()
	return slices.DeleteFunc(trackableFiles(), func(file string) bool { return !patterns.has(excludePattern(file)) })
}

// rewrote keeps a spare in step with a file that dibs has just replaced.
func (in *Installer) rewrote(path string) error {
	if root, file, ok := in.inWorktree(path); ok && in.hiddenFiles().has(file) {
		return in.keepSpare(root, file)
	}
	return nil
}

// protectHidden looks at what has become of each hidden file, in the worktrees at roots
// and in those that have been removed.
func (in *Installer) protectHidden(ctx context.Context, roots ...string) (err error) {
	for _, s := range in.sparesOfRemoved() {
		err = errors.Join(err, in.rescue(s))
	}
	for _, file := range in.hiddenFiles() {
		showable := ""
		for _, root := range roots {
			switch path := filepath.Join(root, file); {
			case in.Owns(path):
				err = errors.Join(err, in.keepSpare(root, file))
			case in.isGone(ctx, path):
				err = errors.Join(err, in.rescue(in.spareOf(root, file)))
			case exists(path):
				err = errors.Join(err, in.keepSpare(root, file))
				showable = path
			}
		}
		// All worktrees share info/exclude, and in the others an agent would commit dibs's file.
		if showable != "" && !in.needsHiding(file) {
			err = errors.Join(err, in.show(showable))
		}
	}
	return err
}

// isGone reports whether the personal file at path has been deleted, or has made way for a tracked one.
func (in *Installer) isGone(ctx context.Context, path string) bool {
	if exists(path) {
		return in.tracked(ctx, path)
	}
	return !in.stashed(ctx, path)
}

func (in *Installer) needsHiding(file string) bool {
	return slices.ContainsFunc(in.roots, func(root string) bool { return in.Owns(filepath.Join(root, file)) })
}

func (in *Installer) show(path string) error {
	if slices.ContainsFunc(in.personalAdditions(path), func(a addition) bool { return contains(path, a) }) {
		in.report.todo(in.display(path) + " has settings of yours, so git now shows it: dibs's entries in it are for you alone, so take them out if you commit it")
	}
	return in.unexclude(path)
}

func (in *Installer) diagnoseHidden(ctx context.Context) (findings []Finding) {
	found := func(problem string) {
		findings = append(findings, Finding{
			Problem: problem, Remedy: "run 'git dibs doctor --fix'",
			Fix: func(ctx context.Context) error { return in.protectHidden(ctx, in.roots...) },
		})
	}
	orphans := in.sparesOfRemoved()
	for _, file := range in.hiddenFiles() {
		for _, root := range in.roots {
			switch path := filepath.Join(root, file); {
			case in.Owns(path) || in.isGone(ctx, path):
				orphans = append(orphans, in.spareOf(root, file))
			case exists(path) && !in.needsHiding(file):
				found(in.display(path) + " has settings of yours, but dibs hides it from git, so a pull could overwrite it")
			}
		}
	}
	for _, s := range orphans {
		if in.lost(s) != nil {
			found(in.loss(s))
		}
	}
	return append(findings, in.diagnoseRescued()...)
}
