package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func notesCommand() command {
	return command{
		name: "notes", json: jsonOf[board.Inbox](),
		summary: "Read your unread notes, and mark them read",
		define: func(a *app, f *flagSet) action {
			all := f.Bool("all", false, "also show the notes that you have read or sent")
			return a.withBoard(func(ctx context.Context, b *board.Board) error {
				inbox, err := b.Notes(ctx)
				switch {
				case err != nil:
				case a.json:
					err = printJSON(a.Stdout, inbox, "  ")
				case *all:
					err = a.printNotes(inbox.All, "No notes.")
				default:
					err = a.printNotes(inbox.Unread, "No unread notes.")
				}
				if err != nil {
					return err
				}
				if err := b.MarkRead(ctx, inbox.Unread); err != nil {
					a.warn(fmt.Errorf("the notes stay unread: %w", err))
				}
				return nil
			})
		},
	}
}

func (a *app) printNotes(notes []lease.Note, none string) error {
	var lines []string
	for _, n := range notes {
		lines = append(lines, prose.Span(a.Now().Sub(n.CreatedAt))+" ago, "+prose.Person.Note(n))
	}
	_, err := fmt.Fprintln(a.Stdout, cmp.Or(strings.Join(lines, "\n"), none))
	return err
}
