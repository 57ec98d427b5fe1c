package refstore

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

const (
	maxNames   = 20_000
	maxEntries = 2 * maxNames // folders included
	maxTrees   = 8 << 20      // bytes in all, which is more than maxEntries can fill

	blobMode, treeMode = "100644", "40000"
)

var errTooMany = fmt.Errorf("over the limit of %d blobs", maxNames)

// Snapshot is what a remote's ref held at one moment. The zero Snapshot is a
// ref that does not exist.
type Snapshot struct {
	Commit ID
	blobs  map[string]ID
}

// Names returns the names of its blobs, sorted.
func (s Snapshot) Names() []string { return slices.Sorted(maps.Keys(s.blobs)) }

// treeReader reads a commit that came from other people. It refuses anything
// that Push could not have written, rather than drop it at the next one.
type treeReader struct {
	cache   cache
	blobs   map[string]ID
	trees   []ID
	entries int
	size    int
}

func (t *treeReader) commit(id ID) error {
	data, err := t.cache.read(id, "commit")
	if err != nil {
		return err
	}
	first, _, _ := bytes.Cut(data, []byte("\n"))
	t.blobs = map[string]ID{}
	return t.tree(ID(bytes.TrimPrefix(first, []byte("tree "))), "")
}

func (t *treeReader) tree(id ID, dir string) error {
	data, err := t.cache.read(id, "tree")
	if err != nil {
		return err
	}
	if t.size += len(data); t.size > maxTrees {
		return errTooMany
	}
	t.trees = append(t.trees, id)
	for idSize := len(id) / 2; len(data) > 0; {
		head, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, _ := strings.Cut(string(head), " ")
		if len(rest) < idSize || strings.Contains(name, "/") {
			return errors.New("its tree is malformed")
		}
		if t.entries++; t.entries > maxEntries || len(t.blobs) == maxNames {
			return errTooMany
		}
		entry, path := ID(hex.EncodeToString(rest[:idSize])), dir+name
		switch err = checkName(path); {
		case err != nil:
		case mode == treeMode:
			err = t.tree(entry, path+"/")
		case mode != blobMode || t.blobs[path] != "":
			err = fmt.Errorf("%s is not one plain file", path)
		default:
			t.blobs[path] = entry
		}
		if err != nil {
			return err
		}
		data = rest[idSize:]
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

// addTree adds the trees that hold blobs under their slash-separated names.
func (s objectSet) addTree(blobs map[string]ID) (ID, error) {
	// Git sorts a folder as if its name ended in a slash.
	entries := map[string]ID{}
	folders := map[string]map[string]ID{}
	for name, id := range blobs {
		folder, rest, nested := strings.Cut(name, "/")
		if !nested {
			entries[name] = id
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
		entries[folder+"/"] = id
	}
	var tree []byte
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		mode := blobMode
		name, isFolder := strings.CutSuffix(key, "/")
		if isFolder {
			mode = treeMode
		}
		tree, _ = hex.AppendDecode(fmt.Appendf(tree, "%s %s\x00", mode, name), []byte(entries[key])) // every id here is hex
	}
	return s.add(object{"tree", tree}), nil
}
