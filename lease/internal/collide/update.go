package collide

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/lines"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/work"
)

// An update is one round of comparing this worktree's work with the rest.
type update struct {
	*Watcher
	*comparer
	scan  bool
	stale map[string]bool // the pieces with which a file that collided has changed since

	ours   *side
	trunks []work.Piece
	clean  map[string]string // news for the record's Clean
}

func (u *update) run(ctx context.Context, known map[string]*meeting) error {
	live, err := u.Finder.Live(ctx)
	if err != nil {
		return err
	}
	me := work.Piece{Key: u.key()}
	var others []work.Piece
	if i := slices.IndexFunc(live.Pieces, func(p work.Piece) bool { return p.Worktree.GitDir == u.Finder.Repo.GitDir }); i >= 0 {
		me = live.Pieces[i]
		others = slices.DeleteFunc(slices.Clone(live.Pieces), func(p work.Piece) bool {
			return p.Key == me.Key || p.Trunk && p.Tip == me.Fork.Commit || memo.AreRivals(me.Worktree, p.Worktree)
		})
	}
	if me.Key != u.key() { // the worktree is switching branches just now
		return nil
	}
	u.trunks = slices.DeleteFunc(slices.Clone(live.Pieces), func(p work.Piece) bool { return !p.Trunk })
	u.comparer = newComparer(ctx, u.Finder)
	found := map[string]*meeting{}
	for key := range known {
		if !slices.ContainsFunc(others, func(p work.Piece) bool { return p.Key == key }) {
			found[key] = nil
		}
	}
	if len(others) > 0 {
		u.begin(me)
		u.compare(others, known, found)
	}
	if err := u.close(); err != nil {
		return err
	}
	if u.record.With = known; len(found)+len(u.clean) == 0 && live.Refs == u.record.Refs {
		return nil
	}
	u.record = u.records().update(me, found, func(r *record) {
		r.Refs, r.Fork, r.Alone, r.Tips = live.Refs, me.Fork.Commit, len(others) == 0, map[string]string{}
		for _, p := range append(others, me) {
			r.Tips[p.Key] = commitsOf(p)
		}
		maps.Copy(r.Clean, u.clean)
		maps.DeleteFunc(r.Clean, func(key, _ string) bool { return r.Tips[key] == "" })
	})
	return nil
}

func commitsOf(p work.Piece) string {
	return fmt.Sprintf("%.10s %.10s %s", p.Tip, p.Fork.Commit, p.Worktree.ID)
}

// begin finds out what there is to know of our own side.
func (u *update) begin(me work.Piece) {
	u.ours = u.side(me)
	u.here, u.comparer.before = u.ours.disk, map[string]git.Version{}
	if u.scan {
		u.unscanned().Remove()
		u.comparer.scan(u.ours)
		return
	}
	for file := range untilDone(u.ctx, u.written) {
		if id := u.Watcher.before(file).Read(); id != "" && u.record.Fork == me.Fork.Commit {
			u.comparer.before[file] = git.Version{ID: strings.TrimPrefix(id, "-")}
		}
		// A tool has just written it, so there is no need to ask git whether it has changed.
		if info, err := os.Lstat(filepath.Join(me.Worktree.Root, file)); err == nil && git.ModeOf(info) != "" {
			u.ours.dirty[file], u.ours.looked[file] = git.Version{Mode: git.ModeOf(info)}, true
		}
	}
}

// compare puts into found the collisions with each piece that there is reason to compare.
func (u *update) compare(others []work.Piece, known, found map[string]*meeting) {
	u.look(u.ours, u.written)
	var pairs []*pair
	for other := range untilDone(u.ctx, others) {
		old := known[other.Key]
		moved := func(p work.Piece) bool { return u.record.Tips[p.Key] != commitsOf(p) }
		again := old != nil && (u.stale[other.Key] || moved(other) || moved(u.ours.Piece))
		if len(u.written) == 0 && !u.scan && !again && !moved(other) && !moved(u.ours.Piece) {
			continue
		}
		p := u.pairWith(u.ours, u.side(other), len(u.trunks))
		paths := slices.Clone(u.written)
		if u.scan || moved(u.ours.Piece) {
			paths = append(paths, p.sides[0].paths()...)
		}
		if moved(other) || u.record.Fork != u.ours.Fork.Commit {
			paths = append(paths, p.sides[1].paths()...)
		}
		if u.examine(p, paths); old != nil && (again || len(p.atRisk)+len(p.numbers) > 0) {
			u.look(p.sides[0], old.paths())
			u.look(p.sides[1], old.paths())
			u.examine(p, append(paths, old.paths()...))
		} else if len(p.atRisk)+len(p.numbers) == 0 {
			continue
		}
		if w := other.Worktree; w.Root != "" && (memo.Paused(w, u.Finder.Now()) || u.Finder.Idle(other, p.paths())) {
			p.atRisk, p.numbers = nil, nil
		}
		// The end of a turn mostly finds the very files that were merged after each edit.
		if inputs := p.inputs(); old != nil || !u.scan || u.record.Clean[other.Key] != inputs {
			pairs, u.clean[other.Key] = append(pairs, p), inputs
		}
	}
	u.merge(pairs)
	for p := range untilDone(u.ctx, pairs) {
		u.keepOwn(p, u.trunks)
		key, m := p.sides[1].Key, u.meeting(p)
		if m != nil || known[key] != nil {
			found[key] = m
		}
		// A deleted file may live on under a name that is not among the inputs.
		if m != nil || slices.ContainsFunc(p.atRisk, p.sides[0].deletes) || slices.ContainsFunc(p.atRisk, p.sides[1].deletes) {
			u.clean[key] = ""
		}
	}
}

// inputs changes when anything does on which the merge of a pair depends.
func (p *pair) inputs() string {
	a, b := p.sides[0], p.sides[1]
	return digest(append(p.paths(), commitsOf(a.Piece), commitsOf(b.Piece), stampOf(p.paths(), a.Worktree.Root, b.Worktree.Root))...)
}

// examine finds what is at risk among paths. Exempt files never are.
func (u *update) examine(p *pair, paths []string) {
	paths = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths))), u.Finder.Exempt)
	p.atRisk, p.numbers = u.atRisk(p.sides[0], p.sides[1], paths), u.sameNumbers(p.sides[0], p.sides[1], paths)
}

// meeting returns what there is to tell of a pair, or nil.
func (u *update) meeting(p *pair) *meeting {
	ours, theirs := p.sides[0], p.sides[1]
	m := &meeting{Worktree: theirs.Worktree.Root}
	add := func(c collision, ourFile, theirFile string) {
		c.Worktree, c.Branch, c.Trunk, c.State = theirs.Worktree.Root, theirs.Branch, theirs.Trunk, lease.Committed
		if _, dirty := theirs.dirty[theirFile]; dirty {
			c.State = lease.Uncommitted
		}
		c.fresh = u.wrote(ourFile)
		c.GiveWay = theirs.Trunk || c.fresh || !changedAt(ours, ourFile).Before(changedAt(theirs, theirFile))
		c.Rank = u.rank(theirs, theirFile)
		if group := memo.Group(theirs.Worktree); group != "" {
			c.Same = digest(group, c.Path) // only one of its members will land
		}
		m.Collisions = append(m.Collisions, c)
	}
	for found := range untilDone(u.ctx, p.conflicts) {
		if found.Kind == unknown {
			u.fail(git.ErrMissingContent)
		} else if !u.Finder.Exempt(found.Path) {
			c := collision{Key: digest(found.Path), Same: found.fingerprint()}
			c.Path, c.Kind, c.Lines = found.Path, found.Kind, lines.Format(rangesOf(found.regions, 0))
			names := append([]string{found.Path}, found.Related...)
			add(c, cmp.Or(u.nameIn(ours, found.Sides[0], names, p.atRisk), c.Path), cmp.Or(u.nameIn(theirs, found.Sides[1], names, p.atRisk), c.Path))
		}
	}
	for _, files := range p.numbers {
		c := collision{Key: digest(min(files[0], files[1]), max(files[0], files[1])), Same: digest(files[:]...)}
		c.Path, c.Other, c.Kind = files[0], files[1], lease.SameNumber
		add(c, files[0], files[1])
	}
	if len(m.Collisions) == 0 {
		return nil
	}
	m.Paths, m.Stamp = []byte(strings.Join(p.paths(), "\x00")), stampOf(p.paths(), ours.Worktree.Root, m.Worktree)
	return m
}

// wrote reports whether a tool has just written a file, or one in a folder of that name.
func (u *update) wrote(name string) bool {
	_, found := slices.BinarySearch(u.written, name)
	i, _ := slices.BinarySearch(u.written, name+"/")
	return found || i < len(u.written) && strings.HasPrefix(u.written[i], name+"/")
}

// changedAt returns when s last changed a file, as near as can be told.
func changedAt(s *side, file string) time.Time {
	var onDisk time.Time
	for name := filepath.Join(s.Worktree.Root, file); s.repo != nil && onDisk.IsZero() && name != filepath.Dir(name); name = filepath.Dir(name) {
		if info, err := os.Lstat(name); err == nil { // a deletion goes by the folder that it was in
			onDisk = info.ModTime()
		}
	}
	// A commit's time is in whole seconds. A file that is newer than that was only checked out.
	if _, dirty := s.dirty[file]; dirty || s.Committed.IsZero() || s.repo != nil && onDisk.Sub(s.Committed) < time.Second {
		return onDisk
	}
	return s.Committed
}
