package work

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Piece is one piece of work: a worktree, a branch or trunk.
type Piece struct {
	Key      string // names it for as long as it lives, whatever is committed
	Branch   string // such as "main" or "origin/fix"; "" for a detached HEAD
	Trunk    bool
	Remote   bool
	Worktree gitrepo.Worktree // zero unless it is checked out

	Tip       string
	Committed time.Time // when Tip was; zero for trunk and for a detached HEAD
	Fork      git.Fork
	Diff      git.Diff // from the fork to the tip
}

// KeyOf returns the key of the work in a worktree that is on a branch, or on "".
func KeyOf(w gitrepo.Worktree, branch string) string {
	if branch == "" {
		return "worktree " + w.ID
	}
	return localPrefix + branch
}

func (s *side) piece() Piece {
	p := Piece{Key: KeyOf(s.worktree(), s.branch), Branch: s.branch, Trunk: s.trunk, Remote: s.remote, Worktree: s.worktree(), Tip: s.tip}
	if s.remote {
		p.Key = remotePrefix + s.branch
	}
	return p
}

func (f *Finder) sideOf(p Piece) *side {
	s := &side{branch: p.Branch, tip: p.Tip}
	if p.Worktree.Root != "" {
		s.repo = f.Repo.In(p.Worktree)
	}
	return s
}

// Live is all the live work in a repository: trunk first, then the worktrees, the
// local branches and the remote ones.
type Live struct {
	Refs   git.RefStamp
	Pieces []Piece
}

// Live returns the live work. It runs git only if a ref has moved since any worktree last asked.
func (f *Finder) Live(ctx context.Context) (Live, error) {
	cache := memo.Of(f.Repo).File(memo.Collide, slices.Concat([]string{"live", f.Trunk, f.Dormant.String()}, f.IgnoredBranches)...)
	live, ok := decodeLive(cache.Read())
	if !ok || !live.Refs.Current(f.Repo) {
		var err error
		if live, err = f.findLive(ctx); err != nil || ctx.Err() != nil { // a git that was killed may pass for a missing ref
			return live, cmp.Or(err, ctx.Err())
		}
		cache.Replace(live.encode())
	}
	live.Pieces = slices.DeleteFunc(live.Pieces, func(p Piece) bool { return !p.Trunk && p.Worktree.Root == "" && f.IsOld(p.Committed) })
	return live, nil
}

// IsOld reports whether work that was last touched at t is dormant.
func (f *Finder) IsOld(t time.Time) bool { return f.Dormant > 0 && f.Now().Sub(t) >= f.Dormant }

func (f *Finder) findLive(ctx context.Context) (Live, error) {
	live := Live{Refs: git.StampRefs(f.Repo)}
	r, err := f.open(ctx)
	if err != nil {
		return live, err
	}
	defer r.close()
	pieces, err := r.worktreePieces(ctx)
	if err != nil {
		return live, err
	}
	if len(r.trunks) == 0 && len(pieces) > 0 { // the main worktree's branch stands in
		r.trunks = []*side{{branch: cmp.Or(pieces[0].Branch, pieces[0].Tip), tip: pieces[0].Tip, trunk: true}}
	}
	if live.Pieces, err = r.trunkPieces(ctx); err != nil || len(r.trunks) == 0 {
		return live, err
	}
	if pieces, err = r.addBranches(ctx, pieces); err != nil {
		return live, err
	}
	pieces, err = r.addDiffs(ctx, pieces)
	live.Pieces = append(live.Pieces, pieces...)
	return live, err
}

// trunkPieces gives trunk one key, whether it is the local branch or the remote one that leads.
func (r *reader) trunkPieces(ctx context.Context) (pieces []Piece, _ error) {
	trunks, err := r.leadingTrunks(ctx)
	for i, t := range trunks {
		pieces = append(pieces, t.piece())
		pieces[i].Key = fmt.Sprint("trunk ", i)
	}
	return pieces, err
}

// worktreePieces leaves out a worktree that is being rebased. Its branch counts instead.
func (r *reader) worktreePieces(ctx context.Context) (pieces []Piece, _ error) {
	all, err := r.Repo.Worktrees()
	for _, w := range all {
		if s, err := visit(ctx, r.Repo.In(w)); err == nil && s.tip != "" && !git.Rebasing(w) {
			pieces = append(pieces, s.piece())
		}
	}
	return pieces, err
}

// addBranches adds the live branches that no worktree has checked out.
func (r *reader) addBranches(ctx context.Context, pieces []Piece) ([]Piece, error) {
	branches, err := git.Branches(ctx, r.Repo)
	if err != nil {
		return nil, err
	}
	var globs []pattern.Pattern
	for _, glob := range r.IgnoredBranches {
		p, _ := pattern.Parse(glob) // the settings have been checked
		globs = append(globs, p)
	}
	ignored := pattern.NewSet(globs...)
	for _, b := range branches { // the local ones come first
		if i := slices.IndexFunc(pieces, func(p Piece) bool { return p.Key == b.Ref }); i >= 0 {
			pieces[i].Committed = b.Committed
			continue
		}
		p := Piece{Key: b.Ref, Branch: strings.TrimPrefix(b.Ref, localPrefix), Tip: b.Tip, Committed: b.Committed}
		p.Branch, p.Remote = strings.CutPrefix(p.Branch, remotePrefix)
		if r.IsOld(b.Committed) || ignored.Match(p.Branch) || ignored.Match(p.LocalName()) {
			continue
		}
		// A pushed copy adds nothing to its local branch, unless someone else has pushed to it since.
		outdated := p.Remote && slices.ContainsFunc(pieces, func(local Piece) bool {
			return local.Key == localPrefix+p.LocalName() && !p.Committed.After(local.Committed)
		})
		if !outdated && !slices.ContainsFunc(r.trunks, func(t *side) bool { return t.piece().Key == p.Key }) {
			pieces = append(pieces, p)
		}
	}
	return pieces, nil
}

// LocalName returns the name of p's branch without that of its remote.
func (p Piece) LocalName() string {
	if _, name, _ := strings.Cut(p.Branch, "/"); p.Remote {
		return name
	}
	return p.Branch
}

// addDiffs finds what each piece has committed. It leaves out one that is unrelated to
// trunk, and a branch that trunk has merged.
func (r *reader) addDiffs(ctx context.Context, pieces []Piece) ([]Piece, error) {
	var all []string
	for _, p := range pieces {
		all = append(all, p.Tip)
	}
	forks, err := r.history.Forks(ctx, all, tips(r.trunks...))
	if err != nil {
		return nil, err
	}
	pieces = slices.DeleteFunc(pieces, func(p Piece) bool {
		return forks[p.Tip].Commit == "" || forks[p.Tip].Commit == p.Tip && p.Worktree.Root == ""
	})
	return inParallel(pieces, func(p Piece) (_ Piece, err error) {
		p.Fork = forks[p.Tip]
		p.Diff, err = r.history.Diff(ctx, p.Fork.Commit, p.Tip)
		return p, err
	})
}

// Unlanded returns the version of a file from which p's change to it has yet to land.
// If all of it has landed, as by a squash, ok is false.
func (f *Finder) Unlanded(ctx context.Context, p Piece, path string) (from git.Version, ok bool, _ error) {
	r, err := f.open(ctx)
	if err != nil {
		return from, false, err
	}
	defer r.close()
	known := tips(r.trunks...)
	if known == nil {
		known = []string{p.Fork.Commit}
	}
	left, err := r.comparer().pending(ctx, f.sideOf(p), destination{known: known}, only([]string{path}))
	if len(left) == 0 {
		return from, false, err
	}
	return left[0].base, true, nil
}

// Idle reports whether a worktree's work is dormant, as far as its commit, its index
// and the files at hand show.
func (f *Finder) Idle(p Piece, paths []string) bool {
	return f.IsOld(p.Committed) && !f.touched(filepath.Join(p.Worktree.GitDir, "index")) &&
		!slices.ContainsFunc(paths, func(path string) bool { return f.touched(filepath.Join(p.Worktree.Root, path)) })
}
