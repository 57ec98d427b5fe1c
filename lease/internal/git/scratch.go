package git

import (
	"bytes"
	"compress/zlib"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Scratch is a temporary object store that lies over the repository's own.
type Scratch struct {
	dir    string
	forget func()
	format gitrepo.Format
	env    []string // makes git write here, and read both

	mu      sync.Mutex
	packer  *zlib.Writer
	written map[string]bool
}

const scratchPrefix = "git-dibs-"

// NewScratch makes a store in the temporary folder.
func NewScratch(repo *gitrepo.Repo) (*Scratch, error) {
	dir, err := os.MkdirTemp(repo.Getenv("TMPDIR"), scratchPrefix)
	if err != nil {
		return nil, err
	}
	env := []string{
		"GIT_OBJECT_DIRECTORY=" + dir,
		"GIT_ALTERNATE_OBJECT_DIRECTORIES=" + QuotePath(filepath.Join(repo.CommonDir, "objects")),
	}
	packer, err := zlib.NewWriterLevel(nil, zlib.NoCompression)
	return &Scratch{dir: dir, forget: memo.Of(repo).Temporary(dir, scratchPrefix), format: repo.Format, env: env, packer: packer, written: map[string]bool{}}, err
}

// QuotePath writes a folder for one of git's lists of object stores, which a colon would split.
func QuotePath(dir string) string {
	if dir == "" {
		return ""
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(dir) + `"`
}

// Remove deletes the store.
func (s *Scratch) Remove() {
	_ = os.RemoveAll(s.dir)
	s.forget()
}

func (s *Scratch) write(kind, content string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := s.format.ObjectID(kind, []byte(content))
	if s.written[id] {
		return id, nil
	}
	name := filepath.Join(s.dir, id[:2], id[2:])
	s.written[id] = true
	var packed bytes.Buffer
	s.packer.Reset(&packed)
	fmt.Fprintf(s.packer, "%s %d\x00%s", kind, len(content), content) // a Buffer takes everything
	_ = s.packer.Close()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return "", err
	}
	return id, os.WriteFile(name, packed.Bytes(), 0o600)
}

// read returns a tree or a blob, if s is not nil, has it, and it is within MaxFileSize.
func (s *Scratch) read(id string) (content string, ok bool) {
	if s == nil {
		return "", false
	}
	f, err := os.Open(filepath.Join(s.dir, id[:2], id[2:]))
	if err != nil {
		return "", false
	}
	defer f.Close()
	z, err := zlib.NewReader(f)
	if err != nil {
		return "", false
	}
	data, err := io.ReadAll(io.LimitReader(z, MaxFileSize))
	_, content, _ = strings.Cut(string(data), "\x00")
	return content, err == nil && len(data) < MaxFileSize
}

// Add stores those files of a worktree that have no id yet, and fills the ids in.
func (s *Scratch) Add(ctx context.Context, repo *gitrepo.Repo, files map[string]Version) error {
	return hash(ctx, repo, files, s)
}

// Placeholder returns the id of a blob to stand for a file whose content does not matter.
func (s *Scratch) Placeholder() (string, error) { return s.write("blob", "\x00not read") }

// Snapshot returns the commit that a worktree at tip would make if it committed files.
// An index would cost time for every file in the tree, and this only for those.
func (s *Scratch) Snapshot(ctx context.Context, objects *Objects, repo *gitrepo.Repo, tip string, files map[string]Version) (string, error) {
	if len(files) == 0 {
		return tip, nil
	}
	root, err := s.overlay(ctx, objects, tip, files)
	if err != nil {
		return "", err
	}
	if !root.Exists() {
		root.ID = EmptyTree(s.format)
	}
	return s.commit(root.ID, append(strings.Fields(tip), MergeHeads(repo)...)...)
}

func (s *Scratch) commit(tree string, parents ...string) (string, error) {
	commit := "tree " + strings.Join(slices.Insert(parents, 0, tree), "\nparent ") + "\n"
	// Git walks history newest first, so a date in the past would make it walk all of it.
	const stamp = " dibs <> 4000000000 +0000\n"
	return s.write("commit", commit+"author"+stamp+"committer"+stamp+"\nsnapshot\n")
}

// overlay writes a tree with the given files put in it or taken out. An empty tree is absent.
func (s *Scratch) overlay(ctx context.Context, objects *Objects, id string, files map[string]Version) (Version, error) {
	old, err := objects.tree(ctx, id)
	if err != nil {
		return Version{}, err
	}
	entries, folders := tree{}, map[string]map[string]Version{}
	maps.Copy(entries, old)
	for path, file := range files {
		name, rest, inFolder := strings.Cut(path, "/")
		if !inFolder {
			entries[name] = file
			continue
		}
		if folders[name] == nil {
			folders[name] = map[string]Version{}
		}
		folders[name][rest] = file
	}
	for name, inside := range folders {
		if files[name].Exists() { // a file has taken the folder's place
			continue
		}
		id := ""
		if old[name].Mode == modeTree {
			id = old[name].ID
		}
		if entries[name], err = s.overlay(ctx, objects, id, inside); err != nil {
			return Version{}, err
		}
	}
	content := entries.encode()
	if content == "" {
		return Version{}, nil
	}
	id, err = s.write("tree", content)
	return Version{modeTree, id}, err
}

func (t tree) encode() string {
	var entries []gitrepo.TreeEntry
	for name, file := range t {
		if file.Exists() {
			entries = append(entries, gitrepo.TreeEntry{Mode: file.Mode, Name: name, ID: file.ID})
		}
	}
	return string(gitrepo.EncodeTree(entries))
}
