package saved

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// A Change puts a saved version in the place of the present one.
type Change struct {
	From           *Copy // without its other files
	Saved, Present File
	// Content is what the file is to have, and PresentContent what it has.
	Content, PresentContent []byte
	// InFolder is set if the file was not asked for by name. Saved is then its newest version.
	InFolder bool
}

// Newest chooses the newest version from a worktree that differs from each named file, and
// for a named folder, the newest version of each file in it, if that differs. A deletion counts only if it undoes a recovery: otherwise
// asking for a file back could remove it.
func (s Store) Newest(checkout, root string, names []string) ([]Change, error) {
	return s.choose(root, names, s.All(), func(c *Copy, f File) bool {
		return c.Checkout == checkout && (!f.Deleted() || c.Cause == BeforeRecover)
	})
}

// From chooses the files of one copy that differ from the files now: those under names, or else all.
func (s Store) From(id, root string, names []string) ([]Change, error) {
	c, err := s.find(id)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		names = []string{""}
	}
	return s.choose(root, names, slices.Values([]*Copy{c}), func(*Copy, File) bool { return true })
}

func noCopy(name, leftOut string) error {
	if leftOut != "" {
		return fmt.Errorf("%s was not saved: %s", name, leftOut)
	}
	return fmt.Errorf("there is no saved copy of %s here; 'git dibs recover' lists the copies of every worktree, and '--from <id>' takes the file from one", cmp.Or(name, "any file"))
}

func (s Store) choose(root string, names []string, among iter.Seq[*Copy], counts func(*Copy, File) bool) ([]Change, error) {
	changes, found, leftOut := map[Path]*Change{}, map[string]bool{}, map[string]string{}
	for c := range among {
		for _, f := range c.Files {
			for _, name := range names {
				if !f.Path.Under(name) || !counts(c, f) {
					continue
				}
				if f.LeftOut != "" {
					leftOut[name] = cmp.Or(leftOut[name], f.LeftOut)
					continue
				}
				change := changes[f.Path]
				found[name] = true
				if change == nil {
					change = &Change{InFolder: !slices.Contains(names, string(f.Path))}
					change.Present, change.PresentContent = Read(root, f.Path)
					changes[f.Path] = change
				}
				if change.From == nil && (change.InFolder || !f.same(change.Present)) {
					from := *c
					from.Files = []File{f}
					change.From, change.Saved = &from, f
				}
			}
		}
	}
	for _, name := range names {
		if !found[name] {
			return nil, noCopy(name, leftOut[name])
		}
	}
	var chosen []Change
	for _, file := range slices.Sorted(maps.Keys(changes)) {
		if change := changes[file]; change.From != nil && !change.Saved.same(change.Present) {
			var err error
			if change.Content, err = s.content(change.Saved); err != nil {
				return nil, err
			}
			chosen = append(chosen, *change)
		}
	}
	return chosen, nil
}

// Binary reports whether either version has no lines to compare.
func (c Change) Binary() bool {
	return c.Present.LeftOut != "" || bytes.IndexByte(c.Content, 0) >= 0 || bytes.IndexByte(c.PresentContent, 0) >= 0
}

// Diff shows what c would do to the file.
func (c Change) Diff() string {
	name := string(c.Saved.Path)
	if c.Binary() {
		return "Binary files a/" + name + " and b/" + name + " differ\n"
	}
	return udiff.Unified("a/"+name, "b/"+name, string(c.PresentContent), string(c.Content))
}

// Restore makes changes in the worktree of undo, to which it first adds the present
// versions. It changes nothing unless each of those can be had back.
func (s Store) Restore(changes []Change, undo *Draft) error {
	atRisk := false
	for _, c := range changes {
		undo.Add(c.Present, c.PresentContent)
		atRisk = atRisk || !c.Present.Deleted()
	}
	for _, f := range undo.Files {
		if f.LeftOut != "" {
			return fmt.Errorf("%s as it is now cannot be saved first (%s): move it away, and try again", f.Path, f.LeftOut)
		}
	}
	if err := undo.Finish(); err != nil && atRisk {
		return fmt.Errorf("nothing was changed: %w; 'git dibs recover --diff' prints a patch instead", err)
	}
	root, err := os.OpenRoot(undo.Worktree)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, c := range changes {
		if err := c.apply(root); err != nil {
			return fmt.Errorf("cannot put back %s: %w", c.Saved.Path, err)
		}
	}
	return nil
}

func (c Change) apply(root *os.Root) error {
	name := string(c.Saved.Path)
	if c.Saved.Deleted() {
		return root.Remove(name)
	}
	err := root.MkdirAll(path.Dir(name), 0o777)
	if err != nil {
		return err
	}
	draft := path.Join(path.Dir(name), ".dibs-"+strings.ToLower(rand.Text()))
	if c.Saved.Mode&fs.ModeSymlink != 0 {
		err = root.Symlink(string(c.Content), draft)
	} else {
		err = root.WriteFile(draft, c.Content, c.Saved.Mode.Perm())
	}
	if err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		_ = root.Remove(draft)
	}
	return err
}
