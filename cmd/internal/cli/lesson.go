package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/lessons"
)

func lessonListCommand() command {
	return command{
		name: "lesson list", json: jsonOf[[]lessons.Lesson](),
		summary: "List the lessons of every worktree, newest first",
		define: func(a *app, _ *flagSet) action {
			return a.withBoard(func(_ context.Context, b *board.Board) error {
				all, err := b.Lessons().List()
				if err != nil {
					return err
				}
				return show(a, all, func() {
					rows := [][]string{{"SLUG", "TITLE", "TAGS"}}
					for _, l := range all {
						rows = append(rows, []string{l.Slug, l.Title + a.otherWorktree(l), strings.Join(l.Tags, ", ")})
					}
					if len(all) == 0 {
						rows = [][]string{{"No lessons. Add one with 'git dibs lesson add <title>'."}}
					}
					a.table(rows)
				})
			})
		},
	}
}

func lessonShowCommand() command {
	return command{
		name: "lesson show", args: "<slug>", complete: firstOnly(offerLessons), json: jsonOf[lessons.Lesson](),
		summary: "Print a lesson",
		define: func(a *app, _ *flagSet) action {
			return func(ctx context.Context, args []string) error {
				if len(args) != 1 {
					return usagef("give one slug")
				}
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				l, err := b.Lessons().Get(args[0])
				if err != nil {
					return err
				}
				return show(a, l, func() {
					a.printf("%s\n", prose.Line(l.Title))
					for _, field := range [][2]string{
						{"by", l.Agent},
						{"on", l.CreatedAt.Format(time.DateOnly)},
						{"tags", strings.Join(l.Tags, ", ")},
						{"paths", strings.Join(l.Paths, ", ")},
						{"file", l.File},
					} {
						if field[1] != "" {
							a.printf("  %s: %s\n", field[0], prose.Line(field[1]))
						}
					}
					a.printf("\n%s\n", strings.TrimRight(prose.Block(l.Body), "\n"))
				})
			}
		},
	}
}

func lessonSearchCommand() command {
	return command{
		name: "lesson search", args: "<query>", json: jsonOf[[]lessons.Hit](),
		summary: "Find lessons by their words, best first",
		define: func(a *app, f *flagSet) action {
			n := f.IntP("max-count", "n", 5, "show at most `N` lessons")
			return func(ctx context.Context, args []string) error {
				switch {
				case len(args) == 0:
					return usagef("give some words to search for")
				case *n < 1:
					return usagef("-n must be at least 1")
				}
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				hits, err := b.Lessons().Search(strings.Join(args, " "), *n)
				if err != nil {
					return err
				}
				return show(a, hits, func() {
					for _, h := range hits {
						a.printf("%s\n    %s\n", prose.Line(h.Lesson.Slug+": "+h.Lesson.Title+a.otherWorktree(h.Lesson)), prose.Line(h.Snippet))
					}
					if len(hits) == 0 {
						a.printf("No lesson matches.\n")
					}
				})
			}
		},
	}
}

// otherWorktree returns " (in <worktree>)" for a lesson that is not in this one.
func (a *app) otherWorktree(l lessons.Lesson) string {
	if l.Worktree == a.board.Repo().Root {
		return ""
	}
	return fmt.Sprintf(" (in %s)", l.Worktree)
}

func describeLesson(l lessons.Lesson) string {
	return fmt.Sprintf("%s; see: git dibs lesson show %s", prose.Line(l.Title), prose.Arg(l.Slug))
}
