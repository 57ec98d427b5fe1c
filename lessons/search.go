package lessons

import (
	"strings"

	"github.com/git-dibs/git-dibs/lessons/internal/words"
)

// A Hit is a lesson that a search found.
type Hit struct {
	Lesson Lesson `json:"lesson"`
	// Score is positive, and comparable only within one search.
	Score float64 `json:"score"`
	// Snippet is one line of the body, from around the best match.
	Snippet string `json:"snippet"`
}

// Search returns the lessons that share a word with the query, best first by
// BM25 over title, tags and body: at most limit of them, or all if limit is
// not positive. The query is plain text of any length, with no operators.
func (l Library) Search(query string, limit int) ([]Hit, error) {
	folders, err := l.open()
	if err != nil {
		return nil, err
	}
	defer folders.close()

	var analyzer words.Analyzer
	cards := l.cards(folders, "terms", func(lesson Lesson) string { return digestTerms(&analyzer, lesson) })
	q := newQuery(analyzer.Terms(query))

	hits := []Hit{}
	for _, m := range q.rank(cards) {
		lesson, err := folders[m.folder].load(m.name, l.warn)
		if err != nil {
			l.warn(err)
			continue
		}
		hits = append(hits, Hit{lesson, m.score, q.snippet(&analyzer, lesson.Body)})
		if len(hits) == limit {
			break
		}
	}
	return hits, nil
}

// digestTerms records a lesson's length in terms, then each term with its count.
func digestTerms(analyzer *words.Analyzer, lesson Lesson) string {
	counts := make(map[string]int64, 128)
	var length int64
	count := func(text string, weight int64) {
		for term := range analyzer.Terms(text) {
			counts[term.Text] += weight
			length += weight
		}
	}
	count(lesson.Title, headerWeight)
	count(strings.Join(lesson.Tags, " "), headerWeight)
	count(lesson.Body, 1)

	var e encoder
	e.number(length)
	for term, n := range counts {
		e.text(term)
		e.number(n)
	}
	return string(e)
}
