package mcp

import (
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-dibs/git-dibs/lease/prose"
)

const (
	voice = prose.Model
	// shown is the most items of one list that a result has, to spare the
	// model's context.
	shown = 50
)

// A reply is the words of a result. A tool embeds it in its structured content,
// because some clients show a model that content in place of the text.
type reply struct {
	Text  string `json:"text"`
	lines []string
}

func (r *reply) say(format string, args ...any) {
	r.lines = append(r.lines, fmt.Sprintf(format, args...))
}

// list says a line for each of the first items, counts the rest, and returns
// those that it said.
func list[T any](r *reply, items []T, word func(T) string) []T {
	said := first(items)
	for _, item := range said {
		r.lines = append(r.lines, word(item))
	}
	if rest := len(items) - len(said); rest > 0 {
		r.say("and %d more", rest)
	}
	return said
}

// with makes a result of r and of the content in which r is embedded.
func (r *reply) with(structured any) result { return worded{r, structured} }

type worded struct {
	*reply
	structured any
}

func (w worded) finish(news []string) *sdk.CallToolResult {
	w.Text = strings.Join(slices.Concat(w.lines, news), "\n")
	return &sdk.CallToolResult{Content: content(w.Text), StructuredContent: w.structured}
}

func first[T any](items []T) []T { return items[:min(len(items), shown)] }
