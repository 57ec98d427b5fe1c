package refstore

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

const (
	maxNames   = 20_000
	maxEntries = 2 * maxNames // folders included
	maxTrees   = 8 << 20      // bytes in all, which is more than maxEntries can fill

	fileMode = "100644" // of a tree's entry for a plain file
)

var errTooMany = fmt.Errorf("over the limit of %d blobs", maxNames)

// Snapshot is the content of a remote's ref at one moment. The zero Snapshot is a
// ref that does not exist.
type Snapshot struct {
	Commit ID
	blobs  map[string]ID
}

// Names returns the names of its blobs, sorted.
func (s Snapshot) Names() []string { return slices.Sorted(maps.Keys(s.blobs)) }

// treeReader reads a commit that came from other people. It refuses anything
// that Push could not have written, because the next Push would drop it.
type treeReader struct {
	cache   cache
	blobs   map[string]ID
	trees   []ID
	entries int
	size    int
}

func (c cache) readCommit(id ID) (*treeReader, error) {
	data, err := c.read(id, plumbing.CommitObject)
	if err != nil {
		return nil, err
	}
	first, _, _ := bytes.Cut(data, []byte("\n"))
	t := &treeReader{cache: c, blobs: map[string]ID{}}
	return t, t.tree(ID(bytes.TrimPrefix(first, []byte("tree "))), "")
}

func (t *treeReader) tree(id ID, dir string) error {
	data, err := t.cache.read(id, plumbing.TreeObject)
	if err != nil {
		return err
	}
	if t.size += len(data); t.size > maxTrees {
		return errTooMany
	}
	t.trees = append(t.trees, id)
	entries, err := t.cache.format.DecodeTree(data)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if t.entries++; t.entries > maxEntries || len(t.blobs) == maxNames {
			return errTooMany
		}
		path := dir + e.Name
		switch err = checkName(path); {
		case err != nil:
		case e.Mode == gitrepo.TreeMode:
			err = t.tree(ID(e.ID), path+"/")
		case e.Mode != fileMode || t.blobs[path] != "":
			err = fmt.Errorf("%s is not one plain file", path)
		default:
			t.blobs[path] = ID(e.ID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// objectSet gathers the objects of a new commit.
type objectSet struct {
	format gitrepo.Format
	byID   map[ID]object
}

func (s objectSet) add(o object) ID {
	id := o.id(s.format)
	s.byID[id] = o
	return id
}

// addBlobs adds the changed blobs, and returns the ids of all by name. A nil value deletes its name.
func (s objectSet) addBlobs(base map[string]ID, changes map[string][]byte) (map[string]ID, error) {
	blobs := map[string]ID{}
	maps.Copy(blobs, base)
	for name, data := range changes {
		switch err := checkName(name); {
		case err != nil:
			return nil, err
		case len(data) > maxBlobSize:
			return nil, fmt.Errorf("%s is %w", name, errTooLarge)
		case data == nil:
			delete(blobs, name)
		default:
			blobs[name] = s.add(object{plumbing.BlobObject, data})
		}
	}
	if len(blobs) > maxNames {
		return nil, errTooMany
	}
	return blobs, nil
}

// addTree adds the trees that hold blobs under their slash-separated names.
func (s objectSet) addTree(blobs map[string]ID) (ID, error) {
	var entries []gitrepo.TreeEntry
	folders := map[string]map[string]ID{}
	for name, id := range blobs {
		folder, rest, nested := strings.Cut(name, "/")
		if !nested {
			entries = append(entries, gitrepo.TreeEntry{Mode: fileMode, Name: name, ID: string(id)})
			continue
		}
		if blobs[folder] != "" {
			return "", fmt.Errorf("%s cannot be both a blob and a folder", folder)
		}
		if folders[folder] == nil {
			folders[folder] = map[string]ID{}
		}
		folders[folder][rest] = id
	}
	for folder, inside := range folders {
		id, err := s.addTree(inside)
		if err != nil {
			return "", err
		}
		entries = append(entries, gitrepo.TreeEntry{Mode: gitrepo.TreeMode, Name: folder, ID: string(id)})
	}
	return s.add(object{plumbing.TreeObject, gitrepo.EncodeTree(entries)}), nil
}
