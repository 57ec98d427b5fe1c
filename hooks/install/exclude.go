package install

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// addExcluded is add, and lists a new file in info/exclude to keep it out of git status.
func (in *Installer) addExcluded(ctx context.Context, path string, a addition, what string) error {
	if !exists(path) {
		if err := in.exclude(ctx, path); err != nil {
			return err
		}
	}
	return in.add(path, a, what)
}

// exclude hides the file at path from git in every worktree, as they all share info/exclude.
func (in *Installer) exclude(ctx context.Context, path string) error {
	_, file, ok := in.inWorktree(path)
	patterns, err := in.excluded()
	if !ok || err != nil || !patterns.add(excludePattern(file)) {
		return err
	}
	for _, root := range in.roots {
		if other := filepath.Join(root, file); trackableFiles().has(file) && exists(other) && !in.tracked(ctx, other) {
			err = errors.Join(err, in.keepSpare(root, file))
		}
	}
	return errors.Join(err, in.setExcluded(patterns))
}

// unexclude lets git status show the file at path again, in every worktree.
func (in *Installer) unexclude(path string) error {
	_, file, ok := in.inWorktree(path)
	patterns, err := in.excluded()
	if !ok || err != nil || !patterns.remove(excludePattern(file)) {
		return err
	}
	for _, root := range in.roots {
		_ = os.Remove(in.spareOf(root, file).path)
	}
	return in.setExcluded(patterns)
}

func excludePattern(file string) string {
	return "/" + strings.NewReplacer(`\`, `\\`, `[`, `\[`, `*`, `\*`, `?`, `\?`).Replace(file)
}

// excluded returns the lines of dibs's block in info/exclude.
func (in *Installer) excluded() (patterns set, _ error) {
	content, err := readFile(in.excludeFile())
	if start, end, _ := commentBlock("").locate(content); start >= 0 {
		for line := range bytes.Lines(content[start:end]) {
			if !isMarker(line) {
				patterns.add(string(bytes.TrimSpace(line)))
			}
		}
	}
	return patterns, err
}

func (in *Installer) setExcluded(patterns set) error {
	if len(patterns) == 0 {
		return in.remove(in.excludeFile(), commentBlock(""), "")
	}
	return in.add(in.excludeFile(), commentBlock(strings.Join(patterns, "\n")+"\n"), "")
}

func (in *Installer) excludeFile() string { return filepath.Join(in.commonDir, "info", "exclude") }
