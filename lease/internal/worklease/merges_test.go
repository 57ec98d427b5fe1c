package worklease

import (
	"reflect"
	"strings"
	"testing"
)

func TestResavedMergesReadTheSame(t *testing.T) {
	const first, second = `{"agent":"zoë","files":["a","b"],"at":"2026-01-05T09:07:00.000Z"}`, `{"agent":"bob","files":[],"at":null}`
	want := []Merge{{"zoë", []string{"a", "b"}, minute(7)}, {Agent: "bob", Files: []string{}}}
	for _, clean := range []string{first + "\n" + second + "\n", "[\n" + first + ",\n" + second + "\n]\n"} {
		for name, text := range resaved(t, clean) {
			if got, err := ReadMerges(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: got %+v, %v", name, got, err)
			}
		}
	}
}

func TestNoMerges(t *testing.T) {
	for _, text := range []string{"", "\r\n", "[]", "\ufeff"} {
		if got, err := ReadMerges(strings.NewReader(text)); err != nil || len(got) > 0 {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestDamagedMergesAreAnError(t *testing.T) {
	const good = `{"agent":"a","files":["a"]}`
	for text, cause := range map[string]string{
		good + "\njunk":                   "merge 2: invalid character",
		good + "]":                        "after merge 1",
		"[" + good:                        "not closed",
		"[" + good + ",]":                 "merge 2",
		"[" + good + "][]":                "more after",
		`["a"]`:                           "not an object",
		`{"files":["a"]}`:                 `no "agent"`,
		`{"agent":"a","files":"a"}`:       `"files" cannot be a JSON string`,
		`{"agent":"a","files":[null]}`:    "empty",
		`{"agent":"a","at":"05/01/2026"}`: "not a time",
		lines(t, claim("a", 0, 1, "a")):   `no "files"`,
	} {
		if _, err := ReadMerges(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got the error %v, want %q", text, err, cause)
		}
	}
}

func FuzzReadMerges(f *testing.F) {
	f.Add(`[{"agent":"a","files":["src/a.go"],"at":"2026-01-05T09:00:00+01:00"}]`)
	f.Add("\ufeff" + `{"agent":"a","files":[]}` + "\r\n" + `{"agent":"b","files":["./x","/"]}`)
	claims := []Claim{claim("a", 0, 30, "src/**", "x")}
	f.Fuzz(func(t *testing.T, text string) {
		merges, err := ReadMerges(strings.NewReader(text))
		if err != nil {
			return
		}
		if r := Score(claims, merges, minute(1)); r.Respected+len(r.Violations)+len(r.Warnings) != r.Total {
			t.Fatalf("against one claim, each change has one grade, but got %+v", r)
		}
	})
}
