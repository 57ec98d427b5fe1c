package cli

// Zsh and fish split the line, match and quote for themselves. Bash leaves all
// three to the script. They are done here, because compgen would run any $(...)
// that another agent has put in a name or a pattern.

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/git-dibs/git-dibs/lease/prose"
)

// A bashLine is a command line up to the cursor.
type bashLine struct {
	words []string // unquoted; the cursor is at the end of the last
	kept  int      // how much of the last word bash leaves in place
	quote rune     // the quote that is open at the cursor, if any
}

func splitBash(line, breaks string) (l bashLine) {
	var word strings.Builder
	var begun, escaped bool
	var opened int
	for _, r := range line {
		switch {
		case escaped:
			if l.quote == '"' && !strings.ContainsRune("$`\"\\", r) {
				word.WriteByte('\\')
			}
			word.WriteRune(r)
			escaped = false
		case r == '\\' && l.quote != '\'':
			escaped = true
		case r == l.quote:
			l.quote = 0
		case l.quote != 0:
			word.WriteRune(r)
		case r == '\'' || r == '"':
			l.quote, opened = r, word.Len()
		case r == ' ' || r == '\t' || r == '\n':
			if begun {
				l.words = append(l.words, word.String())
			}
			word.Reset()
			begun, l.kept = false, 0
			continue
		default:
			word.WriteRune(r)
			if strings.ContainsRune(breaks, r) {
				l.kept = len(strings.TrimSuffix(word.String(), "@")) // bash replaces an @ too
			}
		}
		begun = true
	}
	if l.quote != 0 {
		l.kept = opened
	}
	l.words = append(l.words, word.String())
	return l
}

// insertion returns the quoted text that bash must insert to complete the last word as word.
func (l bashLine) insertion(word string) string {
	var b strings.Builder
	for _, r := range word[l.kept:] {
		switch {
		case l.quote == '\'' && r == '\'':
			b.WriteString(`'\''`)
		case l.quote == '"' && r == '!':
			b.WriteString(`"\!"`)
		case l.quote == '"' && strings.ContainsRune("$`\"\\", r),
			l.quote == 0 && r <= unicode.MaxASCII && r != '=' && prose.Arg(string(r)) != string(r):
			b.WriteString(`\` + string(r))
		default:
			b.WriteRune(r)
		}
	}
	// Bash merges a quote at either end of the text with the one that surrounds the
	// word, so such a quote is written twice.
	text, quote := b.String(), string(l.quote)
	if strings.HasPrefix(text, quote) {
		text = quote + text
	}
	if strings.HasSuffix(text, quote) {
		text += quote
	}
	return text
}

// completeBash prints the kind of the offer, then the text to insert for each match.
func (a *app) completeBash(ctx context.Context, l bashLine, place int) {
	if place < 0 || place >= len(l.words)-1 {
		return
	}
	typed := l.words[len(l.words)-1]
	o := a.complete(ctx, l.words[place+1:])
	var matches []string
	for _, c := range o.choices {
		if strings.HasPrefix(c.word, typed) {
			matches = append(matches, c.word)
		}
	}
	// Bash looks for files itself only when nothing else matches.
	if o.files && matches != nil {
		matches = append(matches, a.filesLike(typed)...)
	}
	a.printf("%s\n", o.kind())
	for _, word := range matches {
		a.printf("%s\n", l.insertion(word))
	}
}

func (a *app) filesLike(typed string) (names []string) {
	dir, start := path.Split(typed)
	entries, _ := os.ReadDir(filepath.Join(a.Dir, ".", dir))
	for _, e := range entries {
		name := e.Name()
		if e.IsDir() {
			name += "/"
		}
		if strings.HasPrefix(name, start) && prose.Line(name) == name {
			names = append(names, dir+name)
		}
	}
	return names
}
