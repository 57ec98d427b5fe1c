package words

import (
	"strings"
	"unicode"
)

// splitIdentifier splits a word at underscores and apostrophes, at changes of
// case, and between letters and digits.
func splitIdentifier(word string) []string {
	var parts []string
	for field := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '_' || isApostrophe(r) }) {
		runes, start := []rune(field), 0
		for i := 1; i < len(runes); i++ {
			if startsPart(runes, i) {
				parts, start = append(parts, string(runes[start:i])), i
			}
		}
		parts = append(parts, string(runes[start:]))
	}
	return parts
}

func startsPart(word []rune, i int) bool {
	before, r, after := word[i-1], word[i], word[i+1:]
	switch {
	case unicode.IsDigit(before) != unicode.IsDigit(r):
		return true
	case !unicode.IsUpper(r):
		return false
	case !unicode.IsUpper(before):
		return true
	}
	// An acronym ends before the capital of "HTTPServer", but not of "URLs".
	isLower := func(i int) bool { return i < len(after) && unicode.IsLower(after[i]) }
	return isLower(0) && (after[0] != 's' || isLower(1))
}
