package collide

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/lines"
	"github.com/git-dibs/git-dibs/lease/internal/work"
)

// keepOwn leaves out the conflicts of a pair that are not between the two sides' own
// unlanded changes. Git also stops where one side has merely taken in a newer trunk than
// the other, or where its change has landed in the meantime. Those are conflicts with
// trunk, and whoever is behind hears of them as such.
func (c *comparer) keepOwn(p *pair, trunks []work.Piece) {
	if len(p.conflicts) > 0 && c.isOwnCopy(p.sides[0], p.sides[1]) {
		p.conflicts = nil
	}
	var own []conflict
	for found := range untilDone(c.ctx, p.conflicts) {
		if c.owns(p, 0, &found, trunks) && c.owns(p, 1, &found, trunks) {
			own = append(own, found)
		}
	}
	p.conflicts = own
}

// isOwnCopy reports whether a branch is only an earlier state of ours, such as what was
// pushed before an amend, or a backup from before a rebase.
func (c *comparer) isOwnCopy(ours, theirs *side) bool {
	return ours.Branch != "" && !theirs.Trunk && theirs.Worktree.Root == "" &&
		(theirs.Remote && theirs.LocalName() == ours.Branch || git.HasBeenAt(c.ctx, c.finder.Repo, ours.Key, theirs.Tip))
}

// owns reports whether a conflict involves one side's own unlanded change. It takes out
// of the conflict the regions that do not.
func (c *comparer) owns(p *pair, i int, found *conflict, trunks []work.Piece) bool {
	s, other := p.sides[i], p.sides[1-i]
	if s.Trunk || found.Kind == unknown {
		return true
	}
	named := append([]string{found.Path}, found.Related...)
	sameFork := s.Fork.Commit == other.Fork.Commit
	sameStart := func(files ...string) bool {
		return sameFork || !other.Trunk &&
			!slices.ContainsFunc(files, func(file string) bool { return c.at(s.Fork.Commit, file) != c.at(other.Fork.Commit, file) })
	}
	name := c.nameIn(s, found.Sides[i], named, p.atRisk)
	if name == "" {
		// It may have undone a change that the other is stacked on, which leaves the file as at its fork.
		undid := slices.ContainsFunc(named, s.changes) && sameStart(named...)
		return sameFork || undid || slices.ContainsFunc(named, func(name string) bool { return c.changesFolder(s, other, name) })
	}
	from, unlanded := c.unlanded(s, name, trunks)
	switch {
	case other.Trunk:
		// The merge will stop even at a change that has landed, if there is still anything to merge.
		// And a file that trunk has renamed is gone there too, though its removal has not landed.
		return unlanded || strings.HasPrefix(found.Kind, "rename/") || c.hasUnlanded(s, trunks)
	case !unlanded:
		return false
	}
	if sameStart(name) && from == c.at(s.Fork.Commit, name) || len(found.regions) == 0 || !from.Exists() {
		return true
	}
	before, after := c.text(from), c.text(found.Sides[i])
	if before == nil || after == nil {
		return true
	}
	changed := lines.Changed(before, after)
	found.regions = slices.DeleteFunc(found.regions, func(r region) bool { return !slices.ContainsFunc(changed, r.lines[i].Touches) })
	return len(found.regions) > 0
}

// unlanded returns the version of a file from which s's change to it has yet to land, if any of it has.
func (c *comparer) unlanded(s *side, file string, trunks []work.Piece) (from git.Version, ok bool) {
	if !c.trunkChanged(s, file, trunks) {
		return c.at(s.Fork.Commit, file), true
	}
	from, ok, err := c.finder.Unlanded(c.ctx, s.Piece, file)
	c.fail(err)
	return from, ok
}

func (c *comparer) trunkChanged(s *side, file string, trunks []work.Piece) bool {
	return slices.ContainsFunc(trunks, func(t work.Piece) bool { return t.Tip != s.Tip && c.at(t.Tip, file) != c.at(s.Fork.Commit, file) })
}

// hasUnlanded reports whether trunk lacks any of s's changes.
func (c *comparer) hasUnlanded(s *side, trunks []work.Piece) bool {
	c.scan(s)
	paths := s.paths()
	return slices.ContainsFunc(paths, func(file string) bool { return !c.trunkChanged(s, file, trunks) }) || // which is quicker to see
		slices.ContainsFunc(paths, func(file string) bool {
			_, ok := c.unlanded(s, file, trunks)
			return ok
		})
}

// changesFolder reports whether s has itself changed a folder of that name, or has moved
// away one that the name is in.
func (c *comparer) changesFolder(s, other *side, name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		byTrunk := !c.at(s.Fork.Commit, dir).IsFolder() && c.at(other.Fork.Commit, dir).IsFolder()
		if !byTrunk && c.removed(s, dir) {
			return true
		}
	}
	return slices.ContainsFunc(s.paths(), func(file string) bool { return strings.HasPrefix(file, name+"/") && c.changedSinceFork(s, file) })
}

func (c *comparer) changedSinceFork(s *side, file string) bool {
	_, dirty := s.dirty[file]
	return dirty || s.committed(file) != 0 && c.at(s.Tip, file) != c.at(s.Fork.Commit, file)
}

// nameIn returns the path under which s has changed a conflicted file, or "". After a
// rename by the other side that is not the path of the conflict, but has the same content.
func (c *comparer) nameIn(s *side, version git.Version, named, atRisk []string) string {
	differs := func(file string) bool { return c.changedSinceFork(s, file) }
	if i := slices.IndexFunc(named, differs); i >= 0 {
		return named[i]
	}
	for _, file := range atRisk {
		if version.Exists() && differs(file) && cmp.Or(s.dirty[file].ID, c.at(s.Tip, file).ID) == version.ID {
			return file
		}
	}
	return ""
}

// fingerprint is the same for the conflicts with several branches that share one change.
func (found conflict) fingerprint() string {
	parts := []string{found.Path, found.Kind}
	for _, r := range found.regions {
		parts = append(parts, r.text[1])
	}
	if len(found.regions) == 0 {
		parts = append(parts, found.Sides[1].ID)
	}
	return digest(parts...)
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// rank orders the pieces that share a change to a file, so that it is reported for the
// first: trunk, the worktree that made it, other worktrees, local branches, remote ones.
func (c *comparer) rank(s *side, file string) int {
	_, dirty := s.dirty[file]
	switch {
	case s.Trunk:
		return 0
	case s.repo == nil && s.Remote:
		return 5
	case s.repo == nil:
		return 4
	case s.committed(file) == 0 && dirty:
		return 2
	}
	steps, _ := c.history.Steps(c.ctx, []string{s.Tip}, []string{s.Fork.Commit}, []string{file})
	if own := steps[file]; len(own) > 0 && git.MadeIn(c.ctx, s.repo, own[0].Commit) {
		return 1
	}
	return 3
}
