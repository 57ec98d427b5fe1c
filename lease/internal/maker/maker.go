// Package maker remembers which session made each commit and stash entry. Git records only
// the user, who is the same for all agents.
package maker

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Register has the makers of a whole repository, for a caller who runs git in Repo's worktree.
type Register struct {
	State *state.Store
	View  *state.View
	Repo  *gitrepo.Repo
}

type maker struct {
	session        string // "" for a person
	name, checkout string
}

func (r Register) makerOf(commit string) (m maker, known bool) {
	fields := strings.Split(r.State.Memos.File(memo.Made, commit).Read(), "\x00")
	if len(fields) != 3 {
		return maker{}, false
	}
	return maker{fields[0], fields[1], fields[2]}, true
}

func (r Register) checkout() string { return r.State.Paths.Name(r.Repo.Worktree) }

// Note records that the caller has made a commit or a stash entry.
func (r Register) Note(commit string) {
	r.State.Memos.File(memo.Made, commit).Write(strings.Join([]string{r.View.Actor.Session, r.View.Actor.Name, r.checkout()}, "\x00"))
}

// NoteCommits takes the commits that have been made since HEAD was at head for the caller's,
// and returns those moves, oldest first. It leaves out any that git's own hook has seen another
// session make, and unless the caller is sure to have committed, a person's too.
func (r Register) NoteCommits(ctx context.Context, head string, sure bool) (made []git.Move) {
	for _, move := range slices.Backward(git.MovesSince(ctx, r.Repo, head)) {
		if !move.Commits() && !move.Merges() {
			continue
		}
		if m, known := r.makerOf(move.To); m.session == "" && (!known || sure) {
			r.Note(move.To)
			made = append(made, move)
		}
	}
	return made
}

// FirstBy returns the first of some commits that one of some sessions made, and that session.
// A commit that has been rebased is still by whoever first made it.
func (r Register) FirstBy(ctx context.Context, commits, sessions []string) (commit, session string) {
	if len(commits) == 0 {
		return "", ""
	}
	originals := git.Originals(ctx, r.Repo)
	for _, commit := range commits {
		if m, _ := r.makerOf(cmp.Or(originals[commit], commit)); slices.Contains(sessions, m.session) {
			return commit, m.session
		}
	}
	return "", ""
}
