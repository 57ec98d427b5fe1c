package checkout

import (
	"context"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

// A maker is who made a commit or a stash entry. Git records the user, who is the same for all agents.
type maker struct {
	session, name, checkout string
}

func (t *Tracker) maker(commit string) (m maker, known bool) {
	fields := strings.Split(t.State.Memos.File(memo.Made, commit).Read(), "\x00")
	if len(fields) != 3 {
		return maker{}, false
	}
	return maker{fields[0], fields[1], fields[2]}, true
}

func (t *Tracker) noteMade(commit string) {
	t.State.Memos.File(memo.Made, commit).Write(strings.Join([]string{t.me.session(), t.view.Actor.Name, t.name}, "\x00"))
}

// noteCommit takes the commit that HEAD has moved to during a call for the caller's, unless
// it was only brought there, or git's own hook has seen someone else make it.
func (t *Tracker) noteCommit(ctx context.Context, c *call, head string) {
	how, _ := git.LastMove(ctx, t.repo)
	verb, _, _ := strings.Cut(strings.ReplaceAll(how, ":", " "), " ")
	m, known := t.maker(head)
	if slices.Contains([]string{"commit", "cherry-pick", "revert", "am"}, verb) && m.session == "" && (!known || c.Command.Commits) {
		t.Committed(ctx, c.Head, head)
	}
}

// Committed notes that the caller has made a commit, and perhaps others since base, which
// is "" for its parent. If they have changes by other sessions, both sides are told.
func (t *Tracker) Committed(ctx context.Context, base, commit string) {
	t.noteMade(commit)
	if t.me == "" || len(t.Watched) == 0 || len(t.Present) < 2 {
		return
	}
	if base == "" {
		base = git.Parent(ctx, t.repo, commit)
	}
	diff, _ := git.NewHistory(t.repo).Diff(ctx, base, commit)
	for file := range diff.All() {
		path := saved.Path(file)
		if !t.recordFile(path).Exists() {
			continue
		}
		r, text := t.follow(ctx, path, nil), t.committed(ctx, commit, path)
		taken, _ := r.Blame.Follow(text, "")
		for _, a := range taken.Since(t.committed(ctx, base, path)).Authors() {
			if name, ok := t.other(author(a)); ok {
				t.tell(author(a), lease.Incident{Kind: lease.CommittedYours, Agent: t.view.Actor.Name, Paths: []string{file}, Subject: commit})
				t.tell(t.me, lease.Incident{Kind: lease.CommittedTheirs, Agent: name, Paths: []string{file}, Subject: commit})
			}
		}
		r.Blame = r.Blame.Since(text)
		t.keep(r)
	}
}

// Rewritten returns a neighbour who made one of the commits that HEAD has after a
// revision, and that commit.
func (t *Tracker) Rewritten(ctx context.Context, revision string) (name, commit string) {
	neighbours := t.neighbours()
	if len(neighbours) == 0 {
		return "", ""
	}
	for _, commit := range git.After(ctx, t.repo, revision) {
		m, _ := t.maker(commit)
		if i := slices.IndexFunc(neighbours, func(a author) bool { return a.session() == m.session }); i >= 0 {
			name, _ := t.other(neighbours[i])
			return name, commit
		}
	}
	return "", ""
}
