package board

import (
	"context"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/land"
	"github.com/git-dibs/git-dibs/lease/internal/verify"
)

// A VerifyRequest chooses the work to verify, besides this worktree's.
type VerifyRequest struct {
	With      []string // branches and worktrees
	All       bool     // all live work on this machine
	Again     bool     // run the command even if its result is known
	LocalOnly bool     // refuse to run a fetched branch
	// Progress, unless it is nil, is told of each thing that takes time.
	Progress func(string)
}

// A Verification answers [Board.Verify].
type Verification struct {
	Passed   bool            `json:"passed"`
	Failures []lease.Failure `json:"failures"`
}

// Verify runs dibs.verify on some work, uncommitted files included, merged with trunk in
// a scratch checkout. If that fails, it finds the work to blame. It changes no branch.
func (b *Board) Verify(ctx context.Context, req VerifyRequest) (Verification, error) {
	failures, err := b.verifier(req).Verify(ctx)
	if err != nil {
		return Verification{}, err
	}
	return verification(failures), nil
}

// VerifyOnChange is [Board.Verify] at once, and again whenever some of the work has changed
// and its agent's turn has ended. It returns when ctx ends or report fails.
func (b *Board) VerifyOnChange(ctx context.Context, req VerifyRequest, report func(Verification) error) error {
	return b.verifier(req).Watch(ctx, func(failures []lease.Failure) error { return report(verification(failures)) })
}

func verification(failures []lease.Failure) Verification {
	for i := range failures {
		failures[i].Paths = orEmpty(failures[i].Paths)
	}
	return Verification{len(failures) == 0, orEmpty(failures)}
}

func (b *Board) verifier(req VerifyRequest) *verify.Verifier {
	return &verify.Verifier{
		Checker: b.checker(req.Again, req.Progress), State: b.state, Finder: b.work,
		With: req.With, All: req.All, LocalOnly: req.LocalOnly,
	}
}

func (b *Board) checker(again bool, progress func(string)) *verify.Checker {
	if progress == nil {
		progress = func(string) {}
	}
	return &verify.Checker{Repo: b.Repo(), Command: b.settings.Verify, Timeout: b.settings.VerifyTimeout, Again: again, Progress: progress}
}

// A LandRequest asks for branches to be landed.
type LandRequest struct {
	Branches  []string // in order; the default is this worktree's
	Push      bool     // land on the remote's trunk
	NoVerify  bool
	Again     bool         // as in [VerifyRequest]
	LocalOnly bool         // likewise
	Progress  func(string) // likewise
}

// A Landing answers [Board.Land].
type Landing struct {
	Landed  []string        `json:"landed"`
	Refused []lease.Refusal `json:"refused"`
	Trunk   string          `json:"trunk"` // its commit afterwards
	// Onto is trunk's name, such as "main" or "origin/main".
	Onto string `json:"onto"`
	// Already are those of Landed that had no commit which trunk lacked.
	Already []string `json:"already,omitempty"`
	// Uncommitted has, by branch, the files whose changes were left out.
	Uncommitted map[string][]string `json:"uncommitted,omitempty"`
}

// Land merges branches onto trunk, verifies that very tree, and only then moves trunk.
// It waits for those who asked before. After an error, some branches may have landed.
func (b *Board) Land(ctx context.Context, req LandRequest) (Landing, error) {
	l := land.Lander{
		State: b.state, Share: b.share, Finder: b.work, Checker: b.checker(req.Again, req.Progress),
		Method: land.Method(b.settings.Land), Push: req.Push, NoVerify: req.NoVerify, LocalOnly: req.LocalOnly, Interactive: b.opts.Interactive,
	}
	o, err := l.Land(ctx, req.Branches)
	for i := range o.Refused {
		o.Refused[i].Paths, o.Refused[i].Update = orEmpty(o.Refused[i].Paths), b.settings.update(o.TrunkName)
	}
	return Landing{orEmpty(o.Landed), orEmpty(o.Refused), o.Trunk, o.TrunkName, o.Already, o.Uncommitted}, err
}
