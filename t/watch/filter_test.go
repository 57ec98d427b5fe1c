package watch

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// filter replaces the text in the page's filter.
func (b *browser) filter(text string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`(f => (f.value = %q, f.dispatchEvent(new Event('input'))))(document.querySelector('#filter'))`, text))
}

// globs makes a repository in which no one names the files that they hold or want.
func globs(t *testing.T) *rig.Repo {
	t.Helper()
	r := rig.New(t)
	r.Write("src/auth/token.go", "")
	r.Write("docs/user guide.md", "")
	r.Commit("files")
	r.Must(0, "claim", "src", "--agent", "alice")
	r.Must(0, "claim", "docs/*.{md,txt}", "--agent", "bob")
	background(t, r.Dibs("claim", "src/**/*.go", "--wait", "--agent", "carol"))
	return r
}

func TestPageFindsWhoHoldsAPath(t *testing.T) {
	need(t, "chromium")
	r := globs(t)
	b := openBrowser(t, serve(t, r))
	b.shows("#agents .who", "^carol,alice,bob$")
	b.shows(".tile b", "docs/,src/auth/$")

	b.filter("src/auth/token.go")
	b.shows("#claims .who", "^alice$")
	b.shows("#agents .who", "^carol,alice$")
	b.shows("#waiting .paths", `^src/\*\*/\*.go$`)
	b.shows("#timeline .who", "^alice,carol$")
	b.shows("#events .who", "^carol,alice$")
	b.shows(".tile:not(.faded) b", "^src/auth/$")

	for text, want := range map[string]string{"./docs/user guide.md": "^bob$", "SRC/auth/": "^alice$", "bob src/a.go": "^$"} {
		b.filter("")
		b.shows("#claims .who", "^alice,bob$")
		b.filter(text)
		b.shows("#claims .who", want)
	}

	// A name is not taken for a file that * would match.
	r.Must(0, "claim", "?????", "--agent", "dave")
	b.filter("a.txt")
	b.shows("#claims .who", "^dave$")
	b.filter("alice")
	b.shows("#claims .who", "^alice$")
}

func TestPageMatchesPatternsAsTheBoardDoes(t *testing.T) {
	need(t, "chromium")
	patterns := []string{
		"**", "*", "a", "a/**", "a/*", "**/b", "a/**/b", "a/**/**/b", "**/*.go", "a**b", "?", "a?b", "a/?.go", "[a-c]", "[!a]", "[^a-c]*", "a[!x]b",
		`[\]a]`, `[a\-c]`, "[{,]", "{a,b}", "{a,a/{b,c}}/**", "a{,/b}", "{**,x}/b", `\[id\].tsx`, `a\*b`, `\{a,b\}`, "a,b", "(a|b)+$", "É/*", "a.go", "*a*b*",
	}
	paths := []string{
		"a", "b", "A", "d", "-", "]", "{", "ab", "a/b", "a/c", "a/x/y/b", "a/b/c.go", "a/b.go", "a.go", "axgo", "a*b", "axb", "a,b", "{a,b}",
		"[id].tsx", "i.tsx", "(a|b)+$", "e\u0301/x", "😀", ".hidden", "xaaybz",
	}
	b := openBrowser(t, serve(t, rig.New(t)))
	b.eval(`import('./pattern.js').then(module => window.covers = module.covers)`)
	b.want(`typeof covers`, "function")
	for _, p := range patterns {
		for _, path := range paths {
			args, err := json.Marshal([]string{p, path})
			rig.Check(t, err)
			if got, want := b.eval(fmt.Sprintf("covers(...%s)", args)), fmt.Sprint(pattern.MustParse(p).Match(path)); got != want {
				t.Errorf("%s covers %s: got %s", p, path, got)
			}
		}
	}
}

func TestTUIFindsWhoHoldsAPath(t *testing.T) {
	need(t, "tmux")
	t.Parallel()
	term := openTerminal(t, globs(t))
	term.shows(`bob +working`, `carol +waiting`)
	term.press("/")
	term.enter("src/auth/token.go")
	term.shows(`alice +working`, `carol +waiting`, `alice +src/\*\* `, `carol +src/\*\*/\*.go +behind`, `alice +claim`, `!bob`)
}
