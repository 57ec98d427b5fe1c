package gitrepo

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// TreeMode is the mode of a tree's entry for a folder.
const TreeMode = "40000"

// ObjectID returns the id of a "blob", a "tree" or a "commit". It does not look
// for SHA-1 collisions, which is slower, since git checks whatever it fetches.
func (f Format) ObjectID(kind string, data []byte) string {
	h := sha1.New()
	if f.Hash == "sha256" {
		h = sha256.New()
	}
	fmt.Fprintf(h, "%s %d\x00", kind, len(data))
	h.Write(data)
	return hex.EncodeToString(h.Sum(nil))
}

// A TreeEntry is one name in a tree. Its mode is in octal, and its id in hex.
type TreeEntry struct {
	Mode, Name, ID string
}

// EncodeTree returns the content of the tree that holds entries, which it sorts.
func EncodeTree(entries []TreeEntry) []byte {
	key := func(e TreeEntry, from int) string {
		if e.Mode == TreeMode {
			return e.Name[from:] + "/" // as git sorts folders
		}
		return e.Name[from:]
	}
	slices.SortFunc(entries, func(a, b TreeEntry) int {
		n := min(len(a.Name), len(b.Name))
		if order := strings.Compare(a.Name[:n], b.Name[:n]); order != 0 {
			return order
		}
		return strings.Compare(key(a, n), key(b, n))
	})
	data := make([]byte, 0, 64*len(entries))
	for _, e := range entries {
		data = append(append(append(append(data, e.Mode...), ' '), e.Name...), 0)
		data, _ = hex.AppendDecode(data, []byte(e.ID))
	}
	return data
}

// DecodeTree returns the entries in a tree's content.
func (f Format) DecodeTree(data []byte) ([]TreeEntry, error) {
	var entries []TreeEntry
	for idSize := f.idLength() / 2; len(data) > 0; {
		head, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, _ := strings.Cut(string(head), " ")
		if len(rest) < idSize || strings.Contains(name, "/") {
			return nil, errors.New("its tree is malformed")
		}
		// Some old tools padded a folder's mode.
		entries = append(entries, TreeEntry{strings.TrimPrefix(mode, "0"), name, hex.EncodeToString(rest[:idSize])})
		data = rest[idSize:]
	}
	return entries, nil
}
