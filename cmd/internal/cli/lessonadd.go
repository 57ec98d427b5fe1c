package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/lessons"
)

func lessonAddCommand() command {
	return command{
		name: "lesson add", args: "<title>", json: jsonOf[lessons.Lesson](),
		summary: "Write down what the next agent should know",
		about: `The lesson is a file in .dibs/lessons, for you to commit. Without --body, the body
is read from standard input, or on a terminal from your editor.`,
		define: func(a *app, f *flagSet) action {
			var l lessons.Lesson
			f.StringVar(&l.Body, "body", "", "the lesson, as markdown `TEXT`")
			f.listVar(&l.Tags, "tags", "words to find it by, as `a,b`", nil)
			f.listVar(&l.Paths, "paths", "show it to whoever claims or edits the patterns `P,...`", offerFiles)
			return func(ctx context.Context, args []string) error {
				if l.Title = strings.Join(args, " "); l.Title == "" {
					return usagef("give the lesson a title")
				}
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				var draft string
				switch {
				case f.Changed("body"):
				case isTerminal(a.Stdin):
					l.Body, draft, err = a.editBody(ctx, b)
				default:
					l.Body, err = readBody(a.Stdin)
				}
				if err == nil {
					l, err = b.AddLesson(ctx, l)
				}
				if err != nil && draft != "" {
					return fmt.Errorf("%w; your text is in %s", err, draft)
				} else if err != nil {
					return err
				}
				_ = os.Remove(draft)
				return show(a, l, func() {
					a.printf("added %s: commit .dibs/lessons/%[1]s.md to keep it\n", prose.Line(l.Slug))
				})
			}
		},
	}
}

// readBody reads at most 2 MiB. That is over a lesson's limit, so a body that was
// cut short is refused when it is added.
func readBody(r io.Reader) (string, error) {
	body, err := io.ReadAll(io.LimitReader(asUTF8(r), 2<<20))
	return string(body), err
}

// editBody has the user write a body in git's editor. It leaves the file for the
// caller to remove, so that the text is not lost if the lesson is refused.
func (a *app) editBody(ctx context.Context, b *board.Board) (body, file string, _ error) {
	editor, err := b.Repo().Editor(ctx)
	if err != nil {
		return "", "", err
	}
	f, err := os.CreateTemp("", "lesson-*.md")
	if err != nil {
		return "", "", err
	}
	_ = f.Close() // nothing was written
	// As in git, the editor is a shell command.
	cmd := exec.CommandContext(ctx, "sh", "-c", editor+` "$@"`, "editor", f.Name())
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = a.Env, a.Stdin, a.Stderr, a.Stderr
	if err := cmd.Run(); err != nil {
		return "", f.Name(), fmt.Errorf("the editor failed: %w", err)
	}
	if f, err = os.Open(f.Name()); err != nil {
		return "", "", err
	}
	defer f.Close()
	if body, err = readBody(f); err == nil && strings.TrimSpace(body) == "" {
		return "", "", errors.Join(errors.New("the body is empty, so no lesson was added"), os.Remove(f.Name()))
	}
	return body, f.Name(), err
}
