package mcp

import (
	"cmp"
	"context"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// noteBytes bounds the notes in one result, because a client cuts a long result
// short, and the notes that it cut off would be marked read all the same.
const noteBytes = 8 << 10

func note(ctx context.Context, c *call) (result, error) {
	sent, err := c.board.Note(ctx, c.To, c.Message)
	if err != nil {
		return nil, err
	}
	r := &struct {
		reply
		lease.Note
	}{Note: sent}
	if to := prose.Line(cmp.Or(sent.To, "everyone")); sent.SessionEnded {
		r.say("%s's session has ended, so expect no answer. The note is kept for whoever next has that name.", to)
	} else {
		r.say("Sent to %s.", to)
	}
	return r, nil
}

func notes(ctx context.Context, c *call) (result, error) {
	c.news = c.board.Notices // the notes that do not fit are for the next call
	inbox, err := c.board.Notes(ctx)
	if err != nil {
		return nil, err
	}
	unread := notesThatFit(inbox.Unread)
	if err := c.board.MarkRead(ctx, unread); err != nil {
		c.warn(err) // they will come again, which is better than not at all
	}
	r := &struct {
		reply
		Unread []lease.Note `json:"unread"`
		More   int          `json:"more"`
	}{Unread: unread, More: len(inbox.Unread) - len(unread)}
	if len(unread) == 0 {
		r.say("No unread notes.")
	}
	r.notes(r.Unread, r.More)
	return r, nil
}

// notesThatFit returns the first note, and as many more as fit in a result.
func notesThatFit(notes []lease.Note) []lease.Note {
	fitting, size := []lease.Note{}, 0
	for i, n := range capped(notes) {
		if size += len(voice.Note(n)); i > 0 && size > noteBytes {
			break
		}
		fitting = append(fitting, n)
	}
	return fitting
}

func (r *reply) notes(notes []lease.Note, more int) {
	for _, n := range notes {
		r.say("note from %s", voice.Note(n))
	}
	if more > 0 {
		r.say("%s: read on with dibs_notes, or 'git dibs notes'", prose.Count(more, "more unread note"))
	}
}
