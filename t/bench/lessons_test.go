package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// BenchmarkLessonSearch searches the Cranfield abstracts, and four copies of
// them. The cold runs have no cache.
func BenchmarkLessonSearch(b *testing.B) {
	data, err := os.ReadFile(rig.Data(b, "cranfield/docs.jsonl"))
	rig.Check(b, err)
	for _, copies := range []int{1, 4} {
		repo, n := rig.New(b), 0
		for line := range strings.Lines(strings.Repeat(string(data), copies)) {
			var doc struct{ Title, Body string }
			rig.Check(b, json.Unmarshal([]byte(line), &doc))
			n++
			repo.Write(fmt.Sprintf(".dibs/lessons/%d.md", n), fmt.Sprintf("---\ntitle: %q\n---\n%s\n", doc.Title, doc.Body))
		}
		time.Sleep(settle)
		search := func() time.Duration {
			return timed(b, repo.Dibs("lesson", "search", "heat transfer in a laminar boundary layer at high speed"), 0)
		}
		b.Run(strconv.Itoa(n), func(b *testing.B) { compare(b, "x-rev-parse", search, revParse(b, repo)) })
		b.Run(fmt.Sprint(n, "-cold"), func(b *testing.B) {
			compare(b, "x-rev-parse", func() time.Duration {
				rig.Check(b, os.RemoveAll(repo.Dir+"/.git/dibs"))
				return search()
			}, revParse(b, repo))
		})
	}
}

// settle is how long a file must be unchanged for a cache to trust its time.
const settle = 3 * time.Second

// BenchmarkClaimWithLessons reports what 200 lessons add to a claim. It takes
// turns between two repositories, as the disk's pace drifts by more than that.
func BenchmarkClaimWithLessons(b *testing.B) {
	bare, taught := fleet(b, 200)[1], fleet(b, 200)[1]
	stock(b, bare, 10, byWorktree)
	stock(b, taught, 10, byWorktree)
	for i := range 200 {
		taught.Write(fmt.Sprintf(".dibs/lessons/%d.md", i), fmt.Sprintf("---\ntitle: Lesson %d\npaths: [%q, 'lib%d/**/*.go']\n---\nA body.\n", i, sourceFile(i), i))
	}
	time.Sleep(settle)
	with, without := claim(b, taught, sourceFile(2)), claim(b, bare, sourceFile(2))
	compare(b, "x-rev-parse", func() time.Duration { return with() - without() }, revParse(b, bare))
}
