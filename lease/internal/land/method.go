package land

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/git/change"
	"github.com/git-dibs/git-dibs/lease/internal/verify"
)

// A Method is a way to put a branch on trunk.
type Method string

// The methods, by their names in dibs.land.
const (
	Merge  Method = "merge"
	Squash Method = "squash"
	Rebase Method = "rebase"
)

// put makes the commits that put a branch on top of another commit, or returns the
// paths at which git would stop. It moves no ref.
func (l *Lander) put(ctx context.Context, top verify.Candidate, e entry) (s step, conflicts []string, _ error) {
	repo, tip := l.State.Repo, e.Tip
	s = step{entry: e, Candidate: top}
	s.What += " + " + e.Branch
	own, err := change.Since(ctx, repo, top.Commit, tip)
	if err != nil || len(own) == 0 {
		return s, nil, err
	}
	m, own := l.merge(ctx, top, tip, own)
	if m.Err != nil || len(m.Conflicts) > 0 {
		return s, m.Paths(), m.Err
	}
	ahead := slices.ContainsFunc(own, func(c change.Commit) bool { return slices.Contains(c.Parents, top.Commit) })
	linear := !slices.ContainsFunc(own, func(c change.Commit) bool { return len(c.Parents) > 1 })
	made := tip
	switch {
	case ahead && (l.Method == Merge || l.Method == Rebase && linear): // a fast-forward
	case l.Method == Merge:
		made, err = change.Commit{Tree: m.Tree, Parents: []string{top.Commit, tip}, Message: "Merge branch '" + e.Branch + "'\n"}.Make(ctx, repo)
	case len(own) == 0, l.Method == Squash && m.Tree == top.Tree: // trunk has it all
		return s, nil, nil
	case l.Method == Squash:
		made, err = change.Commit{Tree: m.Tree, Parents: []string{top.Commit}, Message: squashMessage(e.Branch, own)}.Make(ctx, repo)
	default:
		made, conflicts, err = l.replay(ctx, top, own, m.Tree)
	}
	if err != nil || conflicts != nil {
		return s, conflicts, err
	}
	s.Commit, s.Tree = made, m.Tree
	s.diff, err = l.history.Diff(ctx, top.Commit, made)
	return s, nil, err
}

// merge merges a branch into top, and returns those of its own commits that have yet to
// land. A branch may have gone on after its first ones were squashed or rebased onto trunk.
func (l *Lander) merge(ctx context.Context, top verify.Candidate, tip string, own []change.Commit) (*git.Merge, []change.Commit) {
	repo, landed := l.State.Repo, 0
	if l.Method != Merge {
		copied, err := change.Copied(ctx, repo, top.Commit, tip)
		if err != nil {
			return &git.Merge{Err: err}, nil
		}
		for i, c := range own {
			if copied[c.ID] {
				landed = i + 1
			} else if len(c.Parents) == 1 {
				break
			}
		}
	}
	if landed == 0 {
		return git.MergeInto(ctx, repo, top.Commit, tip), own
	}
	return change.Commit{ID: top.Commit, Tree: top.Tree}.MergeSince(ctx, repo, own[landed-1].ID, tip), own[landed:]
}

// replay copies commits onto top, as git rebase would. The copies must come to the
// wanted tree: git leaves merges out, and with them what was changed in one.
func (l *Lander) replay(ctx context.Context, top verify.Candidate, commits []change.Commit, want string) (tip string, conflicts []string, err error) {
	repo, tip, tree := l.State.Repo, top.Commit, top.Tree
	for _, c := range commits {
		if len(c.Parents) != 1 {
			continue
		}
		m := c.Pick(ctx, repo, tree)
		if m.Err != nil || len(m.Conflicts) > 0 {
			return "", m.Paths(), m.Err
		}
		if m.Tree != tree {
			c.Tree, c.Parents, tree = m.Tree, []string{tip}, m.Tree
			if tip, err = c.Make(ctx, repo); err != nil {
				return "", nil, err
			}
		}
	}
	if tree != want {
		conflicts, err = git.ChangedBy(ctx, repo, tree, want)
	}
	return tip, conflicts, err
}

// squashMessage names each commit as 'git merge --squash' does, which is how dibs later
// knows that the work has landed.
func squashMessage(branch string, commits []change.Commit) string {
	commits = slices.DeleteFunc(slices.Clone(commits), func(c change.Commit) bool { return len(c.Parents) > 1 })
	var message strings.Builder
	if len(commits) == 1 {
		message.WriteString(strings.TrimSpace(commits[0].Message))
	} else {
		fmt.Fprintf(&message, "Squash branch '%s'", branch)
	}
	message.WriteString("\n\nSquashed commit of the following:\n")
	for _, c := range commits {
		fmt.Fprintf(&message, "\ncommit %s\nAuthor: %s\n", c.ID, c.Author)
		if len(commits) > 1 {
			fmt.Fprintf(&message, "\n    %s\n", strings.ReplaceAll(strings.TrimSpace(c.Message), "\n", "\n    "))
		}
	}
	return message.String()
}
