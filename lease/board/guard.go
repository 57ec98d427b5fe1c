package board

import (
	"context"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/guard"
	"github.com/git-dibs/git-dibs/lessons"
)

// A Write is a change that an agent is about to make to a file, or to a folder
// and all that is in it.
type Write struct {
	// Path is absolute, or relative to the board's folder. It is never a glob.
	Path string
	// Entry is set if the name itself is removed or replaced, as by rm or mv, so
	// that a symlink there is not followed.
	Entry bool
}

// A Verdict answers a guard.
type Verdict struct {
	// Blocked says that the work must not go ahead. If it is false and there are
	// findings, dibs.guard is "warn", and they have not been reported before.
	Blocked   bool
	Conflicts []lease.Conflict
	// Unmerged are others' changes that stand in the way: those that a discard
	// would destroy, or that stop an edit under dibs.unmerged=deny.
	Unmerged []lease.Unmerged
	// You is the name of the agent that edits. It is also a holder's if one of
	// its sub-agents stands in another's way.
	You string
	// Advised says that [Board.Advise] has nothing to add about the same writes.
	Advised bool
	// Incidents are what else a git command would do to others' work.
	Incidents []lease.Incident
}

func verdict(v guard.Verdict, err error) (Verdict, error) { return Verdict(v), err }

// Edit guards writes that an agent is about to make. If none is stopped, it
// claims the files that the agent does not hold yet, all in one step. Paths
// outside the repository are none of its business. Even with no writes, it
// keeps an active agent's leases alive.
//
// It also saves what the writes would replace, if that exists nowhere else.
// For files that the agent holds, it runs no process and writes no ref.
func (b *Board) Edit(ctx context.Context, writes ...Write) (Verdict, error) {
	edits, err := b.edits(ctx, writes)
	if err != nil {
		return Verdict{}, err
	}
	return verdict(b.guard.Edit(ctx, edits))
}

// Advice is what an agent should know about files that it edits.
type Advice struct {
	Unmerged []lease.Unmerged
	Lessons  []lessons.Lesson // without their bodies
}

// Advise returns what the session has not yet been told about files that
// [Board.Edit] let it write. It looks once for each file and lease. A hook's
// board returns unmerged changes only if dibs.notices is "overlaps".
func (b *Board) Advise(ctx context.Context, writes ...Write) (Advice, error) {
	edits, err := b.edits(ctx, writes)
	if err != nil {
		return Advice{}, err
	}
	advice, err := b.guard.Advise(ctx, edits)
	if len(advice.Files) == 0 {
		return Advice{}, err
	}
	return Advice{Unmerged: advice.Unmerged, Lessons: b.lessonsAbout(advice.To, advice.Files)}, err
}

// CheckCommit guards a commit of files, given as git names them: from the root.
// Under dibs.guard=warn it reports conflicts every time, without blocking.
func (b *Board) CheckCommit(ctx context.Context, files []string) (Verdict, error) {
	return verdict(b.guard.CheckCommit(ctx, files))
}

// CheckNextCommit is [Board.CheckCommit] for what is staged, or for what s selects
// if it is not nil. The files that a merge or a rebase brings along do not count.
func (b *Board) CheckNextCommit(ctx context.Context, s *Selection) (Verdict, error) {
	files, err := checkout.BeforeCommit(ctx, b.Repo(), (*checkout.Selection)(s))
	if err != nil {
		return Verdict{}, err
	}
	return b.CheckCommit(ctx, files)
}

// RecordCommit journals a commit that has been made, and returns the other
// agents' leases that it went into.
func (b *Board) RecordCommit(ctx context.Context, commit string, files []string) ([]lease.Conflict, error) {
	return b.guard.RecordCommit(ctx, commit, files)
}

// RecordLastCommit is [Board.RecordCommit] for the commit that git has just made.
func (b *Board) RecordLastCommit(ctx context.Context) ([]lease.Conflict, error) {
	commit, files, err := checkout.AfterCommit(ctx, b.Repo())
	if err != nil {
		return nil, err
	}
	return b.RecordCommit(ctx, commit, files)
}
