package collide

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A side is one piece of work in a merge.
type side struct {
	work.Piece
	*disk

	base    string // the commit since which diff lists what it has committed
	diff    git.Diff
	letters map[string]byte // diff by path, once more than a glance is needed
}

// A disk is what is known of a worktree's uncommitted changes. One git status takes
// longer than a hook may, so files are looked at one by one, as they come up.
type disk struct {
	repo    *gitrepo.Repo          // nil if only commits count
	dirty   map[string]git.Version // the zero Version for a deletion; no id until it is stored
	looked  map[string]bool
	scanned bool // dirty is complete

	lastSnapshot struct { // most often the same for each pair that this side is in
		files  map[string]git.Version
		commit string
	}
}

// scanAbove is how many files are quicker to leave to git status than to read.
const scanAbove = 1000

func (c *comparer) side(p work.Piece) *side {
	s := &side{Piece: p, disk: &disk{dirty: map[string]git.Version{}, looked: map[string]bool{}}, base: p.Fork.Commit, diff: p.Diff}
	if s.scanned = p.Worktree.Root == ""; !s.scanned {
		s.repo = c.finder.Repo.In(p.Worktree)
	}
	return s
}

// since returns s with what it has committed since other commits than its fork.
func (c *comparer) since(s *side, bases ...string) *side {
	moved := &side{Piece: s.Piece, disk: s.disk, base: bases[0]}
	for _, base := range bases {
		diff, err := c.history.Diff(c.ctx, base, s.Tip)
		moved.diff += diff
		c.fail(err)
	}
	return moved
}

// committed returns git's letter for what s's commits have done to a file, or 0.
func (s *side) committed(file string) byte {
	if s.letters == nil {
		if !strings.Contains(string(s.diff), file) {
			return 0
		}
		s.letters = maps.Collect(s.diff.All())
	}
	return s.letters[file]
}

// changes reports whether s is known to have changed a file.
func (s *side) changes(file string) bool {
	_, dirty := s.dirty[file]
	return dirty || s.committed(file) != 0
}

// deletes reports whether s is known to have deleted a file.
func (s *side) deletes(file string) bool {
	if version, dirty := s.dirty[file]; dirty {
		return version.Mode == ""
	}
	return s.committed(file) == 'D'
}

// paths returns all that s is known to have changed.
func (s *side) paths() []string {
	paths := slices.Collect(maps.Keys(s.dirty))
	for file := range s.diff.All() {
		paths = append(paths, file)
	}
	return paths
}

// adds reports whether s has a file that its base lacks.
func (c *comparer) adds(s *side, file string) bool {
	if !s.changes(file) || s.deletes(file) {
		return false
	}
	if letter := s.committed(file); letter != 0 {
		return letter == 'A'
	}
	if before, known := c.before[file]; known && s.disk == c.here {
		return !before.Exists()
	}
	at := c.at(s.base, file)
	return !at.Exists() || at.IsFolder()
}

// changed returns those of paths that s has changed.
func (c *comparer) changed(s *side, paths []string) []string {
	c.look(s, slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return s.scanned || s.committed(file) != 0 }))
	return slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return !s.changes(file) })
}

// look finds out which of paths have uncommitted changes in s.
func (c *comparer) look(s *side, paths []string) {
	if s.scanned {
		return
	}
	paths = slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return s.looked[file] })
	if len(paths) > scanAbove {
		c.scan(s)
		return
	}
	differing, unclear := map[string]git.Version{}, []string(nil)
	for file := range untilDone(c.ctx, paths) {
		s.looked[file] = true
		onDisk, readable := git.ReadDisk(s.repo.Root, file)
		now := onDisk.Version(s.repo.Format)
		// Most often the file is still as it was here before the edit, which settles it without git.
		if before, known := c.before[file]; known && readable && now.ID == before.ID && s.committed(file) == 0 {
			continue
		}
		switch was := c.tipVersion(s, file); {
		case readable && now.ID == was.ID && (now.Mode == was.Mode || !c.trustsModes()), was.Mode == git.ModeSubmodule:
		case !readable && !was.Exists() && isFolder(s, file):
		case !readable, !now.Exists() && git.Sparse(s.Worktree):
			unclear = append(unclear, file)
		case was.Exists() || !c.ignored(s, file):
			differing[file] = git.Version{Mode: now.Mode}
		}
	}
	if len(differing)+len(unclear) == 0 || !s.settled() {
		return
	}
	// Git's filters, such as core.autocrlf, may make a file that differs the same.
	filtered := maps.Clone(differing)
	c.fail(git.Hash(c.ctx, s.repo, filtered))
	for file, now := range differing {
		if was := c.tipVersion(s, file); filtered[file].ID != was.ID || now.Mode != was.Mode && c.trustsModes() {
			s.dirty[file] = now
		}
	}
	if len(unclear) > 0 {
		files, err := git.Status(c.ctx, s.repo, unclear)
		c.take(s, files, err)
	}
}

// tipVersion returns a file as s has committed it. Where it can, it asks about the
// base, since many worktrees have the same one.
func (c *comparer) tipVersion(s *side, file string) git.Version {
	commit := s.Tip
	if s.committed(file) == 0 {
		commit = s.base
	}
	if version := c.at(commit, file); !version.IsFolder() {
		return version
	}
	return git.Version{}
}

// scan finds all of s's uncommitted changes.
func (c *comparer) scan(s *side) {
	if !s.scanned && s.settled() {
		// Those that have been merged keep their ids, by which a conflict's file is known under a new name.
		maps.DeleteFunc(s.dirty, func(_ string, version git.Version) bool { return !version.Exists() })
		stored := maps.Clone(s.dirty)
		files, err := c.finder.Scans.Status(c.ctx, s.repo)
		if c.take(s, files, err); !s.scanned {
			maps.Copy(s.dirty, stored)
		}
	}
	s.scanned = true
}

// take adds what git status has said of s.
func (c *comparer) take(s *side, files map[string]git.Version, err error) {
	if maps.Copy(s.dirty, files); s.settled() { // it may have been removed meanwhile
		c.fail(err)
	}
}

// settled reports whether the files in s's worktree are its own work. They are not while
// it is being made or removed, or in the middle of a merge. Only its commits count then.
func (s *side) settled() bool {
	if _, err := os.Lstat(filepath.Join(s.Worktree.Root, ".git")); err != nil || !git.CheckedOut(s.Worktree) || git.Stopped(s.Worktree) {
		s.scanned = true
		clear(s.dirty)
		return false
	}
	return true
}

func (c *comparer) ignored(s *side, file string) bool {
	ignored, _ := s.repo.Ignored(c.ctx, file)
	return ignored
}

func isFolder(s *side, name string) bool {
	info, err := os.Lstat(filepath.Join(s.Worktree.Root, name))
	return err == nil && info.IsDir()
}
