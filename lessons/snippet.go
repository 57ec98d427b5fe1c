package lessons

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/git-dibs/git-dibs/lessons/internal/words"
)

// A snippet is measured in bytes, so that Chinese text is about as wide as English.
const (
	snippetSize = 180
	snippetLead = 40 // shown before the first match
	longestWord = 20 // a cut moves no further than this to fall between words
)

// snippet returns the stretch of body where the query's terms weigh most, or
// its opening if the match was in the title or tags.
func (q *query) snippet(analyzer *words.Analyzer, body string) string {
	text := norm.NFC.String(oneLine(body))
	if len(text) <= snippetSize {
		return text
	}
	start := min(q.bestWindow(analyzer, text)-snippetLead, len(text)-snippetSize)
	prefix := "…"
	if start <= 0 {
		start, prefix = 0, ""
	}
	if end := start + snippetSize; end < len(text) {
		return prefix + strings.TrimSpace(text[boundary(text, start):boundary(text, end)]) + "…"
	}
	return prefix + strings.TrimSpace(text[boundary(text, start):])
}

// bestWindow returns the offset of the first match in the best window of text.
// A term counts once in a window, however often it occurs there.
func (q *query) bestWindow(analyzer *words.Analyzer, text string) (offset int) {
	type occurrence struct{ term, offset int }
	var window []occurrence
	var weight, best float64
	inWindow := make([]int, len(q.weights))
	for term := range analyzer.Terms(text) {
		i, ok := q.index[term.Text]
		if !ok {
			continue
		}
		window = append(window, occurrence{i, term.Offset})
		if inWindow[i]++; inWindow[i] == 1 {
			weight += q.weights[i]
		}
		for term.Offset-window[0].offset > snippetSize-snippetLead-2*longestWord {
			gone := window[0].term
			if inWindow[gone]--; inWindow[gone] == 0 {
				weight -= q.weights[gone]
			}
			window = window[1:]
		}
		// The margin keeps rounding from preferring a later, equal window.
		if weight > best+1e-9 {
			best, offset = weight, window[0].offset
		}
	}
	return offset
}

// boundary moves i back to a nearby space, or else to the start of a character.
func boundary(text string, i int) int {
	from := max(0, i-longestWord)
	if space := strings.LastIndexByte(text[from:i+1], ' '); space >= 0 {
		return from + space
	}
	for i > 0 && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}
