package gitrepo

import (
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

const dotJJ = ".jj"

// Jujutsu reports whether w is a workspace of jj that git does not know of. It shares the
// repository's refs and objects, but has no HEAD or index. Its ID is such as "jj:default",
// which no worktree of git's can have, and its GitDir is its .jj.
func (w Worktree) Jujutsu() bool { return filepath.Base(w.GitDir) == dotJJ }

// gitDirForGit returns the folder whose index git is to use. For a jj workspace,
// the main one is the best guess at which files are tracked.
func (r *Repo) gitDirForGit() string {
	if r.Jujutsu() {
		return r.CommonDir
	}
	return r.GitDir
}

// openWorkspace opens the repository behind the jj workspace at root, or else returns nil.
func (s search) openWorkspace(root string) (*Repo, error) {
	switch s.start = gitDirBehind(root); {
	case s.start == "":
		return nil, nil
	case filepath.Base(s.start) == ".git":
		s.start = filepath.Dir(s.start) // as safe.directory names it
	case s.inCheckout(s.start):
		// It may have come with a clone, and its config may name a program for git to run.
		return nil, nil
	}
	r, err := s.openIn(s.start)
	if r == nil || err != nil {
		return nil, err
	}
	return r.In(workspaceAt(root)), nil
}

func (s search) inCheckout(path string) bool {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if r, err := s.openDirOrGitfile(filepath.Join(dir, ".git")); r != nil || err != nil {
			return true
		}
	}
	return false
}

// knownToGit reports whether a workspace is also a worktree of git's.
func knownToGit(root string) bool {
	r, _ := search{start: root}.openDirOrGitfile(filepath.Join(root, ".git"))
	return r != nil
}

// gitDirBehind returns the git folder in which a workspace's commits are stored, or "".
func gitDirBehind(root string) string {
	repo := filepath.Join(root, dotJJ, "repo") // in all but the first workspace, a file with its path
	if path, err := readLine(repo); err == nil {
		repo = joinIfRelative(filepath.Dir(repo), path)
	} else if !isDir(repo) {
		return ""
	}
	store := filepath.Join(repo, "store")
	target, err := readLine(filepath.Join(store, "git_target"))
	if err != nil {
		return ""
	}
	dir, _ := filepath.EvalSymlinks(joinIfRelative(store, target))
	return dir
}

func workspaceAt(root string) Worktree {
	const nameField, longestName = 3, 40
	name := filepath.Base(root)
	state, _ := readFile(filepath.Join(root, dotJJ, "working_copy", "checkout"))
	if names := protobufField(state, nameField); len(names) > 0 {
		name = string(names[0])
	}
	plain := []rune(name) // jj allows any text, and this becomes an agent's name
	for i, c := range plain {
		if !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("._-", c) {
			plain[i] = '-'
		}
	}
	return Worktree{ID: "jj:" + string(plain[max(0, len(plain)-longestName):]), Root: root, GitDir: filepath.Join(root, dotJJ)}
}

// workspaces lists the jj workspaces that git does not know of. An older jj does not
// record where they are, and then only this one is found.
func (r *Repo) workspaces() (found []Worktree) {
	const workspaceField, pathField = 1, 2
	repo := filepath.Join(r.CommonDir, "..", dotJJ, "repo")
	if filepath.Base(r.CommonDir) == "git" { // jj's own, in repo/store
		repo = filepath.Join(r.CommonDir, "..", "..")
	}
	index, _ := readFile(filepath.Join(repo, "workspace_store", "index"))
	for _, workspace := range protobufField(index, workspaceField) {
		for _, path := range protobufField(workspace, pathField) {
			root, err := filepath.EvalSymlinks(joinIfRelative(repo, string(path)))
			if err == nil && !knownToGit(root) && gitDirBehind(root) == r.CommonDir {
				found = append(found, workspaceAt(root))
			}
		}
	}
	if r.Jujutsu() && !slices.Contains(found, r.Worktree) {
		found = append(found, r.Worktree)
	}
	return found
}

// protobufField returns the values of one field. It stops at any that is not a string
// or a message, which is all that these files of jj's have.
func protobufField(message []byte, number byte) (values [][]byte) {
	const lengthDelimited = 2
	for len(message) > 0 && message[0]&7 == lengthDelimited {
		size, n := binary.Uvarint(message[1:])
		if n <= 0 || size > uint64(len(message[1+n:])) {
			break
		}
		if message[0]>>3 == number {
			values = append(values, message[1+n:][:size])
		}
		message = message[1+n:][size:]
	}
	return values
}
