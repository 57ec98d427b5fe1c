package refstore

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// The cache is cut back to its last few commits whenever it has gathered more.
const keepCommits, maxCommits = 3, 10

// cache is a private object directory for what is fetched and pushed, so that
// none of it gets among the user's objects. Its objects are loose, so that they
// can be read without git and deleted one by one.
type cache struct {
	dir    string
	format gitrepo.Format
	files  fileMaker
}

func (c cache) objects() string { return filepath.Join(c.dir, "objects") }
func (c cache) log() string     { return filepath.Join(c.dir, "commits") }

func (c cache) read(id ID, kind plumbing.ObjectType) ([]byte, error) {
	if !c.format.IsID(string(id)) {
		return nil, fmt.Errorf("%.80q is not an object id", id)
	}
	return readLoose(loosePath(c.objects(), id), kind)
}

func (c cache) load(commit ID) (Snapshot, error) {
	t, err := c.readCommit(commit)
	if err != nil {
		return Snapshot{}, err
	}
	return Snapshot{Commit: commit, blobs: t.blobs}, nil
}

// add writes the objects that the cache lacks, and returns their ids.
func (c cache) add(set objectSet) (added []ID, err error) {
	for id, o := range set.byID {
		if path := loosePath(c.objects(), id); !exists(path) {
			if err := c.files.writeObject(path, func(f *os.File) error { return o.writeStored(f) }); err != nil {
				return added, err
			}
			added = append(added, id)
		}
	}
	return added, nil
}

func (c cache) clear() { _ = os.RemoveAll(c.dir) }

// commits returns those that were seen on the remote, oldest first.
func (c cache) commits() []string {
	data, _ := os.ReadFile(c.log())
	return strings.Fields(string(data))
}

// latest returns the last commit seen on the remote, if it is still here.
func (c cache) latest() ID {
	if commits := c.commits(); len(commits) > 0 {
		commit := ID(commits[len(commits)-1])
		if _, err := c.read(commit, plumbing.CommitObject); err == nil {
			return commit
		}
	}
	return ""
}

// logCommit records that the remote has commit. A failure only makes a later fetch larger.
func (c cache) logCommit(commit ID) {
	commits := c.commits()
	if n := len(commits); n > 0 && commits[n-1] == string(commit) {
		return
	}
	if commits = append(commits, string(commit)); len(commits) > maxCommits {
		commits = commits[len(commits)-keepCommits:]
		c.prune(commits)
	}
	_ = c.files.overwrite(c.log(), strings.Join(commits, "\n")+"\n")
}

// prune deletes every file that the given commits do not need, among them what
// killed processes have left.
func (c cache) prune(commits []string) {
	needed := map[ID]bool{}
	for _, commit := range commits {
		if t, err := c.readCommit(ID(commit)); err == nil {
			for _, id := range slices.AppendSeq(append(t.trees, ID(commit)), maps.Values(t.blobs)) {
				needed[id] = true
			}
		}
	}
	transports, _ := fs.Glob(os.DirFS(c.dir), transportPrefix+"*")
	for _, name := range transports {
		_ = os.RemoveAll(filepath.Join(c.dir, name))
	}
	folders, _ := os.ReadDir(c.objects())
	for _, folder := range folders {
		dir := filepath.Join(c.objects(), folder.Name())
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			if !needed[ID(folder.Name()+file.Name())] {
				_ = os.Remove(filepath.Join(dir, file.Name()))
			}
		}
		_ = os.Remove(dir) // if that emptied it
	}
}
