package mcp

import (
	"cmp"
	"context"
	"fmt"

	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/lessons"
)

// bodyBytes bounds the bodies in one search's result. A lesson that does not fit
// has only its snippet, and can be read from its file.
const bodyBytes = 6 << 10

func addLesson(ctx context.Context, c *call) (result, error) {
	added, err := c.board.AddLesson(ctx, lessons.Lesson{Title: c.Title, Body: c.Body, Tags: c.Tags, Paths: c.Paths})
	if err != nil {
		return nil, err
	}
	r := &struct {
		reply
		lessons.Lesson
	}{Lesson: added}
	// The caller has just written the body, and need not read it all again.
	if start := fmt.Sprintf("%.1000s", r.Body); start != r.Body {
		r.Body = start + "..."
	}
	r.say("Wrote %s. Commit it with your work.", prose.Line(added.File))
	return r, nil
}

func searchLessons(_ context.Context, c *call) (result, error) {
	if c.Limit < 0 {
		return nil, fmt.Errorf("bad limit %d: it must be positive", c.Limit)
	}
	hits, err := c.board.Lessons().Search(c.Query, min(cmp.Or(c.Limit, 5), maxItems))
	if err != nil {
		return nil, err
	}
	r := &struct {
		reply
		Results []lessons.Hit `json:"results"`
	}{Results: []lessons.Hit{}}
	r.say("%s found.", prose.Count(len(hits), "lesson"))
	room := bodyBytes
	for _, hit := range hits {
		if body := hit.Lesson.Body; len(body) <= room {
			room -= len(body)
			r.say("%s: %s", lesson(hit.Lesson), voice.Said(body))
		} else {
			hit.Lesson.Body = ""
			r.say("%s, in part: %s", lesson(hit.Lesson), voice.Said(hit.Snippet))
		}
		r.Results = append(r.Results, hit)
	}
	return r, nil
}

func lesson(l lessons.Lesson) string {
	return fmt.Sprintf("%s by %s (%s)", voice.Said(l.Title), prose.Line(cmp.Or(l.Agent, "someone")), prose.Line(l.File))
}
