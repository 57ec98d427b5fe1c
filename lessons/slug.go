package lessons

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"unicode"

	"github.com/git-dibs/git-dibs/lessons/internal/words"
)

const (
	maxStemBytes = 60 // of a slug before its suffix; Windows has little room for a path
	suffixDigits = 6
)

// newSlug makes a name that every file system and shell accepts as it is.
func newSlug(title string) string {
	stem := strings.Join(strings.FieldsFunc(words.Fold(title), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	}), "-")
	if len(stem) > maxStemBytes {
		stem = strings.ToValidUTF8(stem[:maxStemBytes], "")
		if i := strings.LastIndexByte(stem, '-'); i > maxStemBytes/2 {
			stem = stem[:i]
		}
	}
	return fmt.Sprintf("%s-%0*x", cmp.Or(stem, "lesson"), suffixDigits, rand.N(1<<(4*suffixDigits)))
}

// withoutSuffix returns the part of a slug that newSlug took from the title.
func withoutSuffix(slug string) string {
	i := len(slug) - suffixDigits - 1
	if i > 0 && strings.TrimRight(slug[i:], "0123456789abcdef") == "-" {
		return slug[:i]
	}
	return slug
}
