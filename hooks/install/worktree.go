package install

import (
	"bytes"
	"context"
	"path/filepath"
	"runtime"
	"strings"
)

// rootOf returns the innermost of the repository's folders that holds a
// resolved path: a worktree's root or the common folder. Outside, it is "".
func (in *Installer) rootOf(path string) (root string) {
	for _, dir := range append([]string{in.commonDir}, in.roots...) {
		if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) && len(dir) > len(root) {
			root = dir
		}
	}
	return root
}

// inWorktree splits a path, as git would know it, if it lies in a worktree.
func (in *Installer) inWorktree(path string) (root, rel string, ok bool) {
	path = resolve(path)
	if root = in.rootOf(path); root == "" || root == in.commonDir {
		return "", "", false
	}
	rel, err := filepath.Rel(root, path)
	return root, filepath.ToSlash(rel), err == nil
}

func (in *Installer) tracked(ctx context.Context, path string) bool {
	root, rel, ok := in.inWorktree(path)
	if !ok {
		return false
	}
	out, _ := in.views[root].Git(ctx, "ls-files", "--", rel)
	return len(out) > 0
}

// committed reports whether the last commit has a in the file at path.
func (in *Installer) committed(ctx context.Context, path string, a addition) bool {
	root, rel, ok := in.inWorktree(path)
	if !ok {
		return false
	}
	content, err := in.views[root].Git(ctx, "cat-file", "blob", "HEAD:"+rel)
	return err == nil && a.in(content)
}

// mainRoot is the root of the main worktree, which a bare repository lacks.
func (in *Installer) mainRoot() string {
	if len(in.roots) == 0 || in.views[in.roots[0]].ID != "" {
		return ""
	}
	return in.roots[0]
}

// display shortens a path that lies in this worktree.
func (in *Installer) display(path string) string {
	if rel, err := filepath.Rel(in.root, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

func (in *Installer) home() string {
	if runtime.GOOS == "windows" {
		return in.repo.Getenv("USERPROFILE")
	}
	return in.repo.Getenv("HOME")
}

// addUnseen adds a to a file that git status should not show if it is new.
func (in *Installer) addUnseen(path string, a addition, what string) error {
	if !exists(path) {
		if err := in.exclude(path, (*set).add); err != nil {
			return err
		}
	}
	return in.add(path, a, what)
}

// reveal lets git status show the file at path again, in every worktree.
func (in *Installer) reveal(path string) error {
	return in.exclude(path, (*set).remove)
}

// exclude changes dibs's patterns in info/exclude, which all worktrees share.
func (in *Installer) exclude(path string, change func(patterns *set, pattern string) bool) error {
	_, rel, ok := in.inWorktree(path)
	if !ok {
		return nil
	}
	file := in.excludeFile()
	content, err := readFile(file)
	if err != nil {
		return err
	}
	var patterns set
	b := commentBlock("")
	if start, end, _ := b.locate(content); start >= 0 {
		for line := range bytes.Lines(content[start:end]) {
			if line[0] == '/' {
				patterns.add(string(bytes.TrimSpace(line)))
			}
		}
	}
	change(&patterns, "/"+strings.NewReplacer(`\`, `\\`, `[`, `\[`, `*`, `\*`, `?`, `\?`).Replace(rel))
	if len(patterns) == 0 {
		return in.remove(file, b, "")
	}
	return in.add(file, commentBlock(strings.Join(patterns, "\n")+"\n"), "")
}

func (in *Installer) excludeFile() string { return filepath.Join(in.commonDir, "info", "exclude") }
