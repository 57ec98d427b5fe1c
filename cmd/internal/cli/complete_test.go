package cli

import (
	"slices"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

func TestCompletionGoesByDefinitionsNotHelp(t *testing.T) {
	t.Parallel()
	cmd := command{
		name: "paint", args: "<file>", complete: firstOnly(offerWords("wall")),
		define: func(_ *app, f *flagSet) action {
			f.stringVar(new(string), "colour", "a `FILE`", offerWords("red"))
			f.stringVar(new(string), "brush", "a `FILE`", nil)
			return nil
		},
	}
	for _, tt := range []struct {
		before []string
		word   string
		want   []choice
	}{
		{nil, "", []choice{{word: "wall"}}},
		{[]string{"wall"}, "", nil},
		{[]string{"--colour"}, "", []choice{{word: "red"}}},
		{nil, "--colour=", []choice{{word: "--colour=red"}}},
		{[]string{"--brush"}, "", nil},
	} {
		got := completer{app: new(app), word: tt.word}.offerWithin(t.Context(), cmd, tt.before)
		if got.files || !slices.Equal(got.choices, tt.want) {
			t.Errorf("after %q, %q gets %+v, want %+v", tt.before, tt.word, got, tt.want)
		}
	}
}

func TestWhereFilesAreOffered(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	a := &app{Process: Process{Dir: repo.Dir, Env: repo.Env, Now: time.Now}}
	for _, tt := range []struct {
		words []string
		files bool
	}{
		{[]string{"check", ""}, true},
		{[]string{"run", ""}, true},
		{[]string{"import", ""}, true},
		{[]string{"conformance", "registry.jsonl", ""}, true},
		{[]string{"lesson", "add", "--paths", ""}, true},
		{[]string{"lesson", "add", "--tags", ""}, false},
		{[]string{"release", ""}, false},
	} {
		if got := a.complete(t.Context(), tt.words).files; got != tt.files {
			t.Errorf("%q: files is %v", tt.words, got)
		}
	}
}
