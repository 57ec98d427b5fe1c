package collide

import (
	"context"
	"fmt"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/budget"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
)

// runOrRest is [budget.RunOrRest] with this worktree's count of misses that has a name. The last look
// of a turn is tried however often time has run out, since it is what makes up for all the rest.
func (w *Watcher) runOrRest(ctx context.Context, name string, last bool, what string, look func(context.Context) error) error {
	misses := w.records().File(memo.Collide, name, w.Finder.Repo.ID)
	if last {
		misses.Remove()
	}
	return budget.RunOrRest(ctx, misses, what, look)
}

// runInTime is run within a hook's budget.
func (u *update) runInTime(ctx context.Context, known map[string]*meeting, last bool) error {
	return u.runOrRest(ctx, "misses", last, "looked for merge conflicts; to look now, run 'git dibs conflicts'", func(ctx context.Context) error {
		if err := u.run(ctx, known); err != nil {
			return fmt.Errorf("cannot look for merge conflicts: %w", err)
		}
		return nil
	})
}

// A backlog has the written files that the last update did not get through.
type backlog struct{ memo.File }

func (w *Watcher) backlog() backlog {
	return backlog{w.records().File(memo.Collide, "backlog", w.Finder.Repo.ID)}
}

func (b backlog) files() []string {
	return strings.FieldsFunc(b.Read(), func(r rune) bool { return r == 0 })
}

// keep replaces the files. Too many would hold up every later update, and are left to the next scan.
func (b backlog) keep(files []string) {
	if 0 < len(files) && len(files) <= scanAbove {
		b.Replace([]byte(strings.Join(files, "\x00")))
	}
}
