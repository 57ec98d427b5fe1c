package mcp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/prose"
)

const (
	voice = prose.Model
	// maxItems bounds each list in a result, to spare the model's context.
	maxItems = 50
)

// A reply is a result's text. Each dibs tool embeds one in the struct that it
// returns, so the text is in the structured content too: some clients show a
// model only that.
type reply struct {
	Text  string `json:"text"`
	lines []string
}

func (r *reply) say(format string, args ...any) {
	r.lines = append(r.lines, fmt.Sprintf(format, args...))
}

// list adds a line for each item up to maxItems, and one that counts the rest.
// It returns the items that got a line.
func list[T any](r *reply, items []T, word func(T) string) []T {
	said := capped(items)
	for _, item := range said {
		r.lines = append(r.lines, word(item))
	}
	if rest := len(items) - len(said); rest > 0 {
		r.say("and %d more", rest)
	}
	return said
}

func (r *reply) finish(news []string) (text string, ok bool) {
	r.Text = strings.Join(slices.Concat(r.lines, news), "\n")
	return r.Text, true
}

// capped returns as many of items as one result may list.
func capped[T any](items []T) []T { return items[:min(len(items), maxItems)] }
