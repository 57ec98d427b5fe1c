package ledger

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/git-dibs/git-dibs/lease/pattern"
)

func TestSortedPatternsFindWhatComparingAllOfThemDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	forms := []string{"a/%d/%d.go", "A/%d/%d.go", "a/%d%d/**", "a/%d/*%d.go", "**/%d/%d.go", "*/%d*/%d.{go,md}", "resource[/]db%d%d", "%d/é%d"}
	some := func(n int) (patterns []pattern.Pattern) {
		for range n {
			patterns = append(patterns, pattern.MustParse(fmt.Sprintf(forms[random.IntN(len(forms))], random.IntN(12), random.IntN(12))))
		}
		return patterns
	}
	l, hits := new(Ledger), 0
	for step := range 400 {
		r := new(Record)
		r.SetPatterns(some([]int{1, 1, 1, 1, 1, 2, 3, 40}[random.IntN(8)]))
		l.Leases.Add(r)
		all := l.Leases.All()
		if old := all[random.IntN(len(all))]; step%50 == 0 {
			l.Leases.Remove(old)
		} else if step%5 == 0 {
			old.SetPatterns(old.Parsed()[len(old.Patterns)/2:])
		}
		wanted := some(1 + random.IntN(2))
		want := slices.DeleteFunc(l.Leases.All(), func(r *Record) bool {
			return !slices.ContainsFunc(r.Parsed(), func(p pattern.Pattern) bool { return Touches(pattern.NewSet(wanted...), p) })
		})
		if got := l.Overlapping(pattern.NewSet(wanted...)); !slices.Equal(got, want) {
			t.Fatalf("step %d: %d leases overlap %q, want %d", step, len(got), wanted, len(want))
		}
		hits += len(want)
	}
	if hits == 0 || l.Leases.sorted.rows == 0 {
		t.Errorf("the test proves nothing: %d overlaps, %d rows sorted", hits, l.Leases.sorted.rows)
	}
}
