package unmerged

import (
	"bytes"
	"compress/zlib"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A scratch is a temporary object store that lies over the repository's own.
type scratch struct {
	dir    string
	format gitrepo.Format
	env    []string // makes git write here, and read both

	mu     sync.Mutex
	packer *zlib.Writer
}

func newScratch(repo *gitrepo.Repo) (*scratch, error) {
	dir, err := os.MkdirTemp(repo.Getenv("TMPDIR"), "git-dibs-")
	if err != nil {
		return nil, err
	}
	// Quoted, or a colon in the path would split it.
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	env := []string{
		"GIT_OBJECT_DIRECTORY=" + dir,
		`GIT_ALTERNATE_OBJECT_DIRECTORIES="` + quote.Replace(filepath.Join(repo.CommonDir, "objects")) + `"`,
	}
	packer, err := zlib.NewWriterLevel(nil, zlib.NoCompression)
	return &scratch{dir: dir, format: repo.Format, env: env, packer: packer}, err
}

func (s *scratch) remove() { _ = os.RemoveAll(s.dir) }

func (s *scratch) write(kind, content string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := s.format.ObjectID(kind, []byte(content))
	name := filepath.Join(s.dir, id[:2], id[2:])
	if _, err := os.Lstat(name); err == nil {
		return id, nil
	}
	var packed bytes.Buffer
	s.packer.Reset(&packed)
	fmt.Fprintf(s.packer, "%s %d\x00%s", kind, len(content), content) // a Buffer takes everything
	_ = s.packer.Close()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return "", err
	}
	return id, os.WriteFile(name, packed.Bytes(), 0o600)
}

// snapshot returns the commit that a worktree would make if it committed
// everything now. Going through an index would cost time for every file in the
// tree, where this costs it for the changed ones.
func (v *view) snapshot(ctx context.Context, store *scratch, m member) (string, error) {
	if len(m.files) == 0 {
		return m.tip, nil
	}
	files := maps.Clone(m.files)
	if err := hashFiles(ctx, m.repo, files, store); err != nil {
		return "", err
	}
	root, err := v.overlay(ctx, store, m.tip, files)
	if err != nil {
		return "", err
	}
	if !root.exists() {
		root.id = emptyTree(v.Repo.Format)
	}
	commit := "tree " + strings.Join(append([]string{root.id}, m.parents()...), "\nparent ") + "\n"
	// Git walks history newest first, so a date in the past would make it walk all of it.
	const stamp = " dibs <> 4000000000 +0000\n"
	return store.write("commit", commit+"author"+stamp+"committer"+stamp+"\nsnapshot\n")
}

// parents returns those of the site's next commit, which may conclude a merge.
func (s *site) parents() []string {
	parents := tips(s)
	if s.repo != nil {
		merging, _ := os.ReadFile(filepath.Join(s.repo.GitDir, "MERGE_HEAD"))
		for id := range strings.FieldsSeq(string(merging)) {
			if s.repo.Format.IsID(id) {
				parents = append(parents, id)
			}
		}
	}
	return parents
}

// overlay writes a tree with the given files put in it or taken out. An empty tree is absent.
func (v *view) overlay(ctx context.Context, store *scratch, id string, files map[string]version) (version, error) {
	old, err := v.objects.tree(ctx, id)
	if err != nil {
		return version{}, err
	}
	entries, folders := tree{}, map[string]map[string]version{}
	maps.Copy(entries, old)
	for path, file := range files {
		name, rest, inFolder := strings.Cut(path, "/")
		if !inFolder {
			entries[name] = file
			continue
		}
		if folders[name] == nil {
			folders[name] = map[string]version{}
		}
		folders[name][rest] = file
	}
	for name, inside := range folders {
		if files[name].exists() { // a file has taken the folder's place
			continue
		}
		id := ""
		if old[name].mode == modeTree {
			id = old[name].id
		}
		if entries[name], err = v.overlay(ctx, store, id, inside); err != nil {
			return version{}, err
		}
	}
	content := entries.encode()
	if content == "" {
		return version{}, nil
	}
	id, err = store.write("tree", content)
	return version{modeTree, id}, err
}

func (t tree) encode() string {
	var entries []gitrepo.TreeEntry
	for name, file := range t {
		if file.exists() {
			entries = append(entries, gitrepo.TreeEntry{Mode: file.mode, Name: name, ID: file.id})
		}
	}
	return string(gitrepo.EncodeTree(entries))
}
