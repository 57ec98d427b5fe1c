package verify

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A notice tells the agent in one worktree that its work fails together with another's.
type notice struct {
	lease.Collision
	ID    string    `json:"id"`
	Names [2]string `json:"names"` // of the two branches or worktrees
	Trees [2]string `json:"trees"` // that they had
}

// noticesOf is the memo that has a worktree's notices.
func noticesOf(s *state.Store, w gitrepo.Worktree) memo.File {
	return s.Memos.File(memo.Handoff, "failed", w.ID)
}

func readNotices(f memo.File) (all []notice) {
	_ = json.Unmarshal(f.Bytes(), &all) // a lost notice is found again by the next run
	return all
}

// mostNotices is how many are kept for one worktree.
const mostNotices = 20

// leaveNotices leaves word for the agents of a pair. The one that asked gives way, since
// it has the log before it, and otherwise the second.
func (t *trial) leaveNotices(first, second piece, r Result) {
	defer t.State.Memos.Named("verify.lock").Lock()()
	pair := [2]piece{first, second}
	if first.Worktree.GitDir == t.Repo.GitDir {
		pair = [2]piece{second, first}
	}
	for i, ours := range pair {
		theirs, evidence := pair[1-i], r.Evidence()
		n := notice{ID: ours.tree + theirs.tree, Trees: [2]string{ours.tree, theirs.tree}}
		n.Names = [2]string{ours.Worktree.Root, cmp.Or(theirs.Worktree.Root, theirs.Branch)}
		n.Collision = lease.Collision{
			Kind: lease.FailsTogether, Log: evidence.Log, Output: evidence.Output, GiveWay: i == 1 || theirs.Worktree.Root == "",
			Worktree: theirs.Worktree.Root, Branch: theirs.Branch, State: lease.Committed,
		}
		if theirs.commit != theirs.Tip {
			n.State = lease.Uncommitted
		}
		if file := noticesOf(t.State, ours.Worktree); ours.Worktree.Root != "" {
			all := append(slices.DeleteFunc(readNotices(file), func(old notice) bool { return old.Names == n.Names }), n)
			data, _ := json.Marshal(all[max(0, len(all)-mostNotices):]) // which cannot fail
			file.Replace(data)
		}
	}
}

// Notices are what verify has found of the work in one worktree.
type Notices struct {
	state  *state.Store
	finder *work.Finder
	all    []notice
}

// NoticesIn returns the notices for a finder's worktree. It runs no git.
func NoticesIn(s *state.Store, f *work.Finder) Notices {
	return Notices{s, f, readNotices(noticesOf(s, f.Repo.Worktree))}
}

// Any reports whether there are any, told or not.
func (ns Notices) Any() bool { return len(ns.all) > 0 }

// Untold returns those that a listener has not been told of, unless either side's files
// have changed since, and takes them as told.
func (ns Notices) Untold(ctx context.Context, listener ledger.Listener) (untold []lease.Collision) {
	for _, n := range ns.all {
		told := ns.state.Memos.File(memo.Told, "failed", listener.Key(), n.ID)
		if listener.OnlyOwn() || told.Exists() {
			continue
		}
		if ns.treeOf(ctx, n.Names[0]) != n.Trees[0] || ns.treeOf(ctx, n.Names[1]) != n.Trees[1] {
			ns.drop(n)
		} else if told.First() {
			untold = append(untold, ns.current(ctx, n))
		}
	}
	return untold
}

// current returns a notice as it is now. If the other work has landed, it is trunk that this work fails with.
func (ns Notices) current(ctx context.Context, n notice) lease.Collision {
	other, err := ns.finder.Piece(ctx, ns.state.Paths, n.Names[1])
	if err != nil || n.State == lease.Uncommitted {
		return n.Collision
	}
	w := ledger.Work{Commit: other.Tip, Paths: slices.Collect(maps.Keys(maps.Collect(other.Diff.All())))}
	landed, _ := ns.finder.Landed(ctx, work.Recorded{Work: w})
	if trunk, err := ns.finder.FindTrunk(ctx); landed && err == nil {
		n.Worktree, n.Branch, n.Trunk, n.GiveWay = "", trunk.Leading.Branch, true, true
	}
	return n.Collision
}

func (ns Notices) drop(n notice) {
	defer ns.state.Memos.Named("verify.lock").Lock()()
	file := noticesOf(ns.state, ns.finder.Repo.Worktree)
	data, _ := json.Marshal(slices.DeleteFunc(readNotices(file), func(old notice) bool { return old.ID == n.ID }))
	file.Replace(data)
}

// treeOf returns the tree of a branch or a worktree as it is now, or "".
func (ns Notices) treeOf(ctx context.Context, name string) string {
	repo := ns.finder.Repo
	p, err := ns.finder.Piece(ctx, ns.state.Paths, name)
	s := work.Scanned{Piece: p}
	if err == nil && p.Worktree.Root != "" {
		s.Files, err = git.Status(ctx, repo.In(p.Worktree), []string{""})
	}
	if err != nil {
		return ""
	}
	store, err := git.NewScratch(repo)
	if err != nil {
		return ""
	}
	defer store.Remove()
	_, tree, _ := snapshot(ctx, repo, store, s)
	return tree
}
