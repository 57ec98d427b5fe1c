package lessons

import (
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A record is a document or a query of the Cranfield collection.
type record struct{ ID, Title, Body, Text string }

func cranfieldFile(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", "shared", "data", "cranfield", name))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("needs the Cranfield collection in ../shared/data/cranfield, beside the module")
	}
	check(t, err)
	return string(data)
}

func cranfieldRecords(t testing.TB, name string) []record {
	t.Helper()
	var records []record
	for line := range strings.Lines(cranfieldFile(t, name)) {
		var r record
		check(t, json.Unmarshal([]byte(line), &r))
		records = append(records, r)
	}
	return records
}

// TestCranfield measures nDCG@10, with a gain of 1 for each relevant document.
func TestCranfield(t *testing.T) {
	l := newLibrary(t, "own")
	docs, queries := cranfieldRecords(t, "docs.jsonl"), cranfieldRecords(t, "queries.jsonl")
	for _, doc := range docs {
		writeLesson(t, l.Folders[0], Lesson{Slug: doc.ID, Title: doc.Title, Body: doc.Body})
	}
	relevant := map[[2]string]bool{}
	relevantCount := map[string]int{}
	for line := range strings.Lines(cranfieldFile(t, "qrels.tsv")) {
		query, doc, _ := strings.Cut(strings.TrimSpace(line), "\t")
		relevant[[2]string{query, doc}] = true
		relevantCount[query]++
	}

	discount := func(rank int) float64 { return 1 / math.Log2(float64(rank+2)) }
	var sum float64
	for _, query := range queries {
		hits, err := l.Search(query.Text, 10)
		check(t, err)
		var gain, ideal float64
		for rank, hit := range hits {
			if relevant[[2]string{query.ID, hit.Lesson.Slug}] {
				gain += discount(rank)
			}
		}
		for rank := range min(10, relevantCount[query.ID]) {
			ideal += discount(rank)
		}
		sum += gain / ideal
	}
	ndcg := sum / float64(len(queries))
	t.Logf("nDCG@10 = %.4f over %d queries and %d lessons", ndcg, len(queries), len(docs))
	if math.IsNaN(ndcg) || ndcg < 0.395 {
		t.Error("want at least 0.395")
	}
}
