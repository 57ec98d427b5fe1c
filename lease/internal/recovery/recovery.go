// Package recovery decides what recover does with the saved versions of files: which of a
// folder's files count as lost, and how a lost change is merged back.
package recovery

import (
	"bytes"
	"context"
	"io/fs"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/saved"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Plan is what is to be done to some files.
type Plan []*Step

// A Step is what is to be done to one file.
type Step struct {
	saved.Change
	Left      string // why the file is left as it is, if it is
	Conflicts bool   // its new content has conflict markers
}

// Why a file is left.
const (
	committedSince = "a commit has changed it since"
	editedSince    = "it has been changed since"
	discarded      = "it was discarded earlier"
	unmergeable    = "what has changed since cannot be merged"
)

// NewPlan returns the plan of making all of some changes.
func NewPlan(changes []saved.Change) (p Plan) {
	for _, c := range changes {
		p = append(p, &Step{Change: c})
	}
	return p
}

// Changes returns the changes that are to be made.
func (p Plan) Changes() (changes []saved.Change) {
	for _, s := range p {
		if s.Left == "" {
			changes = append(changes, s.Change)
		}
	}
	return changes
}

// OnlyLost leaves those of a folder's files that have not been lost. A file that has newer
// work, committed or not, has moved on. And a discard, or a recovery, is taken to have been
// meant unless it is the latest loss.
func (p Plan) OnlyLost(ctx context.Context, repo *gitrepo.Repo) error {
	inFolder := slices.DeleteFunc(slices.Clone(p), func(s *Step) bool { return !s.InFolder })
	if len(inFolder) == 0 {
		return nil
	}
	dirty, err := git.DirtyFiles(ctx, repo, repo.Root, nil, git.AllUntracked)
	if err != nil {
		return err
	}
	edited := map[saved.Path]bool{}
	for _, f := range dirty {
		edited[saved.Path(f.Path)] = f.Unstaged
	}
	objects := git.NewObjects(repo)
	defer objects.Close()
	_, head, _ := repo.Head(ctx)

	var latest *saved.Copy
	for _, s := range inFolder {
		then, _ := objects.Lookup(ctx, s.From.BaseOf(s.Saved.Path), string(s.Saved.Path))
		now, _ := objects.Lookup(ctx, head, string(s.Saved.Path))
		switch {
		case then != now:
			s.Left = committedSince
		case edited[s.Saved.Path] && !s.Present.Deleted() && s.From.Cause != saved.BeforeRecover:
			s.Left = editedSince
		case latest == nil || s.From.Compare(latest) > 0:
			latest = s.From
		}
	}
	for _, s := range inFolder {
		if deliberate := s.From.Cause == saved.BeforeDiscard || s.From.Cause == saved.BeforeRecover; s.Left == "" && deliberate && s.From.ID != latest.ID {
			s.Left = discarded
		}
	}
	return nil
}

// Merged returns the plan of adding what was uncommitted in each saved version to the file as
// it is now. It has no step for a file that has all of that already.
func (p Plan) Merged(ctx context.Context, repo *gitrepo.Repo) (merged Plan, _ error) {
	objects := git.NewObjects(repo)
	defer objects.Close()
	for _, s := range p {
		if s.Left == "" && !s.Present.Deleted() {
			// If that commit has gone, all that differs will conflict, which loses nothing.
			base, _ := objects.Lookup(ctx, s.From.BaseOf(s.Saved.Path), string(s.Saved.Path))
			if err := s.merge(ctx, repo, base); err != nil {
				return nil, err
			}
		}
		if s.Left != "" || s.Saved.Mode != s.Present.Mode || !bytes.Equal(s.Content, s.PresentContent) {
			merged = append(merged, s)
		}
	}
	return merged, nil
}

func (s *Step) merge(ctx context.Context, repo *gitrepo.Repo, from git.Version) error {
	base, err := git.AsCheckedOut(ctx, repo, string(s.Saved.Path), from)
	switch {
	case err != nil:
	case from.Exists() && s.Present.LeftOut == "" && bytes.Equal(base, s.PresentContent):
	case s.Saved.Deleted(), s.Binary(), bytes.IndexByte(base, 0) >= 0, (s.Saved.Mode|s.Present.Mode)&fs.ModeSymlink != 0:
		s.Left = unmergeable
	default:
		s.Content, s.Conflicts, err = git.MergeTexts(ctx, repo, s.PresentContent, base, s.Content)
	}
	return err
}
