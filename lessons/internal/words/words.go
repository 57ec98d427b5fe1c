// Package words turns prose and code, in any script, into the terms that
// search compares.
package words

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"github.com/kljensen/snowball/russian"
	"golang.org/x/text/unicode/norm"
)

// maxWordBytes is the length beyond which a word is data, such as base64, and
// not worth splitting or stemming.
const maxWordBytes = 128

// A Term is a word or a part of one, in the form that all its spellings and
// inflections share.
type Term struct {
	Text string
	// Offset is where the word starts in the NFC form of the text, in bytes.
	Offset int
}

// An Analyzer finds terms. It remembers the words it has seen, because
// stemming is most of the cost. The zero value is ready for one goroutine.
type Analyzer struct {
	known map[string][]string
}

// Terms yields the terms of text in order, without stop words.
func (a *Analyzer) Terms(text string) iter.Seq[Term] {
	text = norm.NFC.String(text)
	return func(yield func(Term) bool) {
		for start, end := 0, 0; start < len(text); start = end {
			var kind class
			kind, end = run(text, start)
			switch kind {
			case spaced:
				for _, term := range a.word(text[start:end]) {
					if !yield(Term{term, start}) {
						return
					}
				}
			case unspaced:
				if !pairs(text[start:end], start, yield) {
					return
				}
			}
		}
	}
}

// word returns the terms of one word: the whole, then its parts if it is an identifier.
func (a *Analyzer) word(word string) []string {
	if terms, ok := a.known[word]; ok {
		return terms
	}
	if a.known == nil {
		a.known = map[string][]string{}
	}
	var terms []string
	for _, form := range forms(word) {
		if term := stem(Fold(form)); term != "" {
			terms = append(terms, term)
		}
	}
	a.known[word] = terms
	return terms
}

func forms(word string) []string {
	if len(word) > maxWordBytes {
		return []string{word}
	}
	parts := splitIdentifier(trimContraction(word))
	if len(parts) < 2 {
		return parts
	}
	// Joined, the whole is the same in camel case and in snake case.
	return append([]string{strings.Join(parts, "")}, parts...)
}

// trimContraction drops what English attaches with an apostrophe. Every word
// that takes "n't" is an auxiliary, and so is dropped whole.
func trimContraction(word string) string {
	i := strings.LastIndexFunc(word, isApostrophe)
	if i < 0 {
		return word
	}
	switch strings.ToLower(strings.TrimLeftFunc(word[i:], isApostrophe)) {
	case "t":
		return ""
	case "s", "d", "m", "ll", "re", "ve":
		return word[:i]
	}
	return word
}

// stem returns the stem of a folded word, or "" for a stop word.
func stem(word string) string {
	first, _ := utf8.DecodeRuneInString(word)
	switch {
	case len(word) > maxWordBytes:
		return word
	case isStopWord(word):
		return ""
	case unicode.Is(unicode.Cyrillic, first):
		return russian.Stem(word, true)
	}
	return english.Stem(word, true)
}

func isStopWord(word string) bool {
	switch word {
	case "cannot", "could", "ought", "would": // on Snowball's list, but not on the library's copy
		return true
	}
	return english.IsStopWord(word) || russian.IsStopWord(word)
}
