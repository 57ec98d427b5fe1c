package collide

import (
	"context"
	"fmt"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/budget"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
)

// runInTime is run within a hook's budget. The last look of a turn is tried however
// often time has run out, since it is what makes up for all the rest.
func (u *update) runInTime(ctx context.Context, known map[string]*meeting, last bool) error {
	misses := u.records().File(memo.Collide, "misses", u.Finder.Repo.ID)
	if last {
		misses.Remove()
	}
	return budget.RunOrRest(ctx, misses, "looked for merge conflicts; to look now, run 'git dibs conflicts'", func(ctx context.Context) error {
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
