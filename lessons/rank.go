package lessons

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/git-dibs/git-dibs/lessons/internal/words"
)

// headerWeight is how many times a word of the title or tags counts: the
// author chose those to say what the lesson is about.
const headerWeight = 2

// A query numbers its distinct terms in the order they first appear.
type query struct {
	index map[string]int
	// weights start as how often each term was typed. Ranking scales them by rarity.
	weights []float64
}

func newQuery(terms iter.Seq[words.Term]) *query {
	q := &query{index: map[string]int{}}
	for term := range terms {
		i, ok := q.index[term.Text]
		if !ok {
			i = len(q.weights)
			q.index[term.Text] = i
			q.weights = append(q.weights, 0)
		}
		q.weights[i]++
	}
	return q
}

// A match is a lesson that holds some of a query's terms.
type match struct {
	file
	length float64
	terms  []frequency
	score  float64
}

type frequency struct {
	term  int
	count float64
}

// rank scores cards made by digestTerms, and returns the matches, best first.
func (q *query) rank(cards []card) []match {
	const k1, b = 1.5, 0.75 // BM25's usual b, and a k1 from its usual range of 1.2 to 2

	var matches []match
	var totalLength float64
	lessonsWith := make([]float64, len(q.weights))
	for _, c := range cards {
		m := q.match(c)
		totalLength += m.length
		for _, f := range m.terms {
			lessonsWith[f.term]++
		}
		if len(m.terms) > 0 {
			matches = append(matches, m)
		}
	}

	total := float64(len(cards))
	for i, n := range lessonsWith {
		// This form of the inverse document frequency stays positive for a term
		// in most lessons, which in a small library is any term.
		q.weights[i] *= math.Log1p((total - n + 0.5) / (n + 0.5))
	}
	for i := range matches {
		m := &matches[i]
		saturation := k1 * (1 - b + b*m.length*total/totalLength)
		for _, f := range m.terms {
			m.score += q.weights[f.term] * f.count * (k1 + 1) / (f.count + saturation)
		}
	}
	slices.SortFunc(matches, func(x, y match) int {
		return cmp.Or(cmp.Compare(y.score, x.score), cmp.Compare(x.name, y.name))
	})
	return matches
}

func (q *query) match(c card) match {
	d := decoder(c.digest)
	m := match{file: c.file, length: float64(d.number())}
	for len(d) > 0 {
		term, count := d.text(), d.number()
		if i, ok := q.index[term]; ok {
			m.terms = append(m.terms, frequency{i, float64(count)})
		}
	}
	// A digest's terms are in no order. Sorting makes the score's rounding the same each time.
	slices.SortFunc(m.terms, func(x, y frequency) int { return cmp.Compare(x.term, y.term) })
	return m
}
