package tui

import (
	"path"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A filter passes the rows that have all its words. A row also has the paths that
// its patterns cover. The page's filter.js does the same.
type filter struct {
	words  []string
	path   string // the whole text, if that looks like one path with spaces in it
	agents []board.Activity
}

func newFilter(text string, agents []board.Activity) filter {
	text = strings.ToLower(strings.TrimSpace(text))
	f := filter{words: strings.Fields(text), agents: agents}
	if len(f.words) > 1 && strings.Contains(f.words[0], "/") && strings.Contains(f.words[len(f.words)-1], ".") {
		f.path = text
	}
	return f
}

func (f filter) passes(r row) bool {
	if len(f.words) == 0 {
		return true
	}
	texts := slices.Clone(r.patterns)
	for _, c := range r.cells[:len(r.cells)-1] { // the last is a time, whose match would change as it ticks
		texts = append(texts, c.text)
	}
	text := strings.ToLower(strings.Join(texts, " "))
	lacks := func(word string) bool { return !strings.Contains(text, word) && !f.covers(r, word) }
	return !slices.ContainsFunc(f.words, lacks) || f.path != "" && f.covers(r, f.path)
}

// covers does not take an agent's name for a file's, or it would find whoever holds *.
func (f filter) covers(r row, word string) bool {
	return slices.ContainsFunc(r.patterns, func(text string) bool {
		p, err := pattern.Parse(text)
		return err == nil && p.Match(path.Clean(word))
	}) && !slices.ContainsFunc(f.agents, func(a board.Activity) bool { return strings.EqualFold(a.Name, word) })
}
