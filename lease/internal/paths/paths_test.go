package paths

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

func TestAlternatives(t *testing.T) {
	for glob, want := range map[string]string{
		"a,b":          "a,b",
		"{a,b}/{c,d}":  "a/c a/d b/c b/d",
		"{a,b{c,d}e}f": "af bcef bdef",
		"a{,.bak}":     "a a.bak",
		"{a,b":         "{a,b",
		"a}{b,c}":      "a}b a}c",
		"[{]a,b}":      "[{]a,b}",
		"{[,}],b}":     "[,}] b",
		"[{a,b}":       "[a [b",
		`\{a,b}`:       `\{a,b}`,
		`{a\,b,c}`:     `a\,b c`,
	} {
		if got := strings.Join(Alternatives(glob), " "); got != want {
			t.Errorf("%s: got %s, want %s", glob, got, want)
		}
	}
}

func TestAlternativesStopsJustPastTheLimit(t *testing.T) {
	if got := Alternatives(strings.Repeat("{a,b}", 8)); len(got) != maxAlternatives || strings.Contains(strings.Join(got, ""), "{") {
		t.Errorf("at the limit: got %q", got)
	}
	if n := len(Alternatives(strings.Repeat("{a,b}", 16))); n != maxAlternatives+1 {
		t.Errorf("past the limit: got %d alternatives", n)
	}
}

// resolver returns the resolver for a folder of a small repository.
func resolver(t *testing.T, dir string) *Resolver {
	t.Helper()
	r := gittest.New(t)
	for _, file := range []string{"src/auth/token.go", "src/main.go", "docs/v1.2/api.md", "Makefile", "{x,y}/file.go"} {
		r.Write(file, "")
	}
	repo, err := gitrepo.Find(r.Dir, r.Env)
	if err != nil {
		t.Fatal(err)
	}
	return New(repo, filepath.Join(r.Dir, dir))
}

func TestEachAlternativeMeansWhatItWouldAlone(t *testing.T) {
	r := resolver(t, "src")
	for arg, want := range map[string]string{
		"{auth,main.go}":         "[src/auth/** src/main.go]",
		"{new,new.go}":           "[src/new/** src/new.go]",
		":/{Makefile,docs/v1.2}": "[Makefile docs/v1.2/**]",
		"{../docs,:/Makefile}":   "[docs/** Makefile]",
		"{auth,{auth,*.go}}":     "[src/auth/** src/*.go]",
		"{a.d,b.d}/":             "[src/a.d/** src/b.d/**]",
		"*.{c,h}":                "[src/*.{c,h}]",
		":/{x,y}":                `[\{x\,y\}/**]`,
	} {
		if got, err := r.Patterns([]string{arg}); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, %v; want %s", arg, got, err, want)
		}
	}
}

func TestOneBadAlternativeFailsTheArgument(t *testing.T) {
	r := resolver(t, "")
	for arg, want := range map[string]string{
		"{docs,../other}":          "outside",
		"{docs,.git}":              "outside",
		"{docs,}":                  "empty",
		strings.Repeat("{a,b}", 9): "limit",
	} {
		if got, err := r.Patterns([]string{arg}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, %v; want an error with %q", arg, got, err, want)
		}
	}
}

func TestATargetIsReadInEveryWayThatItMayHaveBeenStored(t *testing.T) {
	targets, err := resolver(t, "").Targets("{gone,old.d}")
	if err != nil || len(targets) != 2 {
		t.Fatal(targets, err)
	}
	readings := slices.Concat(targets[0].Readings, targets[1].Readings, targets[0].Related)
	for _, stored := range []string{"gone", "gone/**", "old.d", "old.d/**", "{gone,old.d}", `\{gone,old.d\}/**`} {
		if !slices.ContainsFunc(readings, func(p pattern.Pattern) bool { return p.Key() == pattern.MustParse(stored).Key() }) {
			t.Errorf("%s is not among %v", stored, readings)
		}
	}
}

// A link that has not been followed stands for the root in another letter case.
func TestAWorktreeIsKnownByAnyOfItsPaths(t *testing.T) {
	r := resolver(t, "")
	other := filepath.Join(t.TempDir(), "other")
	if err := os.Symlink(filepath.Dir(r.root), other); err != nil || !isCheckout(filepath.Join(other, "repo")) {
		t.Skip("needs symlinks")
	}
	if w, rel, ok := r.locate(filepath.Join(other, "repo", "src", "new.go")); !ok || rel != "src/new.go" || w.Root != r.root {
		t.Errorf("got %q in %q, %v", rel, w.Root, ok)
	}
	if _, rel, ok := r.locate(filepath.Join(resolver(t, "").root, "src")); ok {
		t.Errorf("another repository has our %s", rel)
	}
}

func TestConcerns(t *testing.T) {
	set := pattern.NewSet(pattern.Literal("docs/api.md"))
	for written, want := range map[string]bool{
		"docs": true, "./docs/": true, ":/docs": true, ".": true, "{main.go,docs}": true,
		"doc": false, "*.md": false, "{main.go,src}": false,
	} {
		if got := Concerns(set, written); got != want {
			t.Errorf("%s: got %v", written, got)
		}
	}
}
