package worklease

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestScoreIsWorkleases(t *testing.T) {
	registry, err := ReadRegistry(bytes.NewReader(sample(t, "registry.jsonl")))
	if err != nil {
		t.Fatal(err)
	}
	merges, err := ReadMerges(bytes.NewReader(sample(t, "merges.json")))
	if err != nil {
		t.Fatal(err)
	}
	got, err := json.Marshal(Score(registry.Claims, merges, minute(0)))
	if err != nil || !bytes.Equal(got, bytes.TrimSpace(sample(t, "expected.json"))) {
		t.Errorf("the report differs from expected.json: %v\n%s", err, got)
	}
}

func TestScoreOfNothing(t *testing.T) {
	got, _ := json.Marshal(Score(nil, nil, minute(0)))
	if want := `{"score":1,"total":0,"respected":0,"violations":[],"warnings":[]}`; string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestScore(t *testing.T) {
	claims := []Claim{
		claim("carol", 40, 50, "src/**"),
		claim("alice", 10, 45, "src/**", "./src/**", "src/*.go"),
		released(claim("bob", 10, 40, `app/{\[id\],[id]}/*`, "../nowhere"), 20),
	}
	for _, tt := range []struct {
		merge Merge
		want  string
	}{
		{Merge{"alice", []string{"src/a.go"}, minute(9)}, "warning"},
		{Merge{"alice", []string{"./src/a.go"}, minute(10)}, "respected"},
		{Merge{"alice", []string{"src/a.go"}, minute(40)}, "carol"},
		{Merge{"bob", []string{"SRC/a.go"}, minute(44)}, "carol alice"},
		{Merge{"bob", []string{"src/a.go"}, minute(45)}, "carol"},
		{Merge{"alice", []string{"app/[id]/page.tsx"}, minute(19)}, "bob"},
		{Merge{"alice", []string{"app/[id]/page.tsx"}, minute(20)}, "warning"},
		{Merge{Agent: "bob", Files: []string{"src/a.go"}}, "alice"},
	} {
		// A later merge comes first, as it may in a file, and must not hide the claims before it.
		r := Score(claims, []Merge{{"bob", []string{"src/a.go"}, minute(59)}, tt.merge}, minute(30))
		got := strings.Repeat("respected ", r.Respected) + strings.Repeat("warning ", len(r.Warnings)-1)
		for _, v := range r.Violations {
			got += v.ConflictingClaim.Agent + " "
		}
		if strings.TrimSpace(got) != tt.want || r.Score != float64(r.Respected)/2 {
			t.Errorf("%v: got %q and the score %v, want %q", tt.merge, got, r.Score, tt.want)
		}
	}
}

// BenchmarkScore has as many merges as claims. Ten times as many should take about ten times as long.
func BenchmarkScore(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		var claims []Claim
		var merges []Merge
		for i := range size {
			// Half are short claims on one folder, and half last for ever, each on its own.
			c := Claim{Agent: fmt.Sprint("agent", i%7), Globs: []string{"hot/**"}, Created: minute(i), Expires: minute(i + 3)}
			if i%2 == 1 {
				c.Globs, c.Expires = []string{fmt.Sprintf("src/p%d/**", i)}, minute(size)
			}
			claims = append(claims, c)
			merges = append(merges, Merge{c.Agent, []string{"hot/a.go", fmt.Sprintf("src/p%d/a.go", i)}, minute(i)})
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				Score(claims, merges, minute(0))
			}
		})
	}
}
