package install

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// recordName lies beside the private folder, not in it: that folder may be
// deleted at any time, and new worktrees must still be set up afterwards.
const recordName = "dibs-setup.json"

// A record holds what cannot be read off the installed files.
type record struct {
	// Hooks and Servers name the targets that every worktree should have, for
	// this person alone.
	Hooks   set `json:"hooks,omitempty"`
	Servers set `json:"servers,omitempty"`
	// OwnServers are the files in which the user had registered the server themselves.
	OwnServers set `json:"own_servers,omitempty"`
	// OnPath says that PATH led to the native program, so that binDirKey is only a fallback.
	OnPath bool `json:"on_path,omitempty"`
	// EmptyDirs were there before, with nothing in them.
	EmptyDirs set `json:"empty_dirs,omitempty"`
	// Originals are for the few files that removal alone would not restore, such
	// as one that held only {}. The key is the file's name and a hash of what
	// removal leaves, so an original is not restored once the user has edited the file.
	Originals map[string][]byte `json:"originals,omitempty"`
}

func (in *Installer) recordPath() string { return filepath.Join(in.commonDir, recordName) }

func (in *Installer) loadRecord() error {
	content, err := readFile(in.recordPath())
	if content == nil {
		return err
	}
	if err := json.Unmarshal(content, &in.record); err != nil {
		return fmt.Errorf("%s is damaged; delete it and run 'git dibs init --all' again: %w", in.display(in.recordPath()), err)
	}
	return nil
}

func (in *Installer) saveRecord() error {
	content, err := json.MarshalIndent(in.record, "", "  ")
	if err != nil {
		return err
	}
	old, err := readFile(in.recordPath())
	switch {
	case err != nil, same(old, content):
		return err
	case string(content) != "{}":
		return replaceFile(in.recordPath(), content, 0o600) // settings can hold secrets
	case old != nil:
		return os.Remove(in.recordPath())
	}
	return nil
}

// key names a path in a way that survives moving the repository.
func (in *Installer) key(path string) string {
	if rel, err := filepath.Rel(in.commonDir, path); err == nil {
		return filepath.ToSlash(rel)
	}
	return path
}

func originalKey(file string, stripped []byte) string {
	return fmt.Sprintf("%s %x", file, sha256.Sum256(stripped))
}

// original returns what the file held when it was last without dibs.
func (r *record) original(file string, stripped []byte) []byte {
	key := originalKey(file, stripped)
	original, ok := r.Originals[key]
	if !ok {
		return stripped
	}
	delete(r.Originals, key)
	return original
}

// A set is a short list without repeats.
type set []string

func (s set) has(name string) bool { return slices.Contains(s, name) }

func (s *set) add(name string) (added bool) {
	if added = !s.has(name); added {
		*s = append(*s, name)
	}
	return added
}

func (s *set) remove(name string) (found bool) {
	found = s.has(name)
	*s = slices.DeleteFunc(slices.Clone(*s), func(other string) bool { return other == name })
	return found
}
