package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold removes the differences that people do not type when they search:
// case, character width, and the accents of Latin and Greek. In other scripts
// a mark makes another letter ("й", "が"), and stays.
func Fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	var folded strings.Builder
	var base rune
	for _, r := range norm.NFKD.String(text) {
		if !unicode.Is(unicode.Mn, r) {
			base = unicode.ToLower(r)
			folded.WriteRune(base)
		} else if !isOptional(r, base) {
			folded.WriteRune(r)
		}
	}
	return norm.NFC.String(respeller.Replace(folded.String()))
}

func isOptional(accent, base rune) bool {
	const cyrillicIe = '\u0435' // Russian is mostly written without the dots of "ё".
	return base == cyrillicIe || unicode.In(base, unicode.Latin, unicode.Greek) ||
		unicode.Is(unicode.Variation_Selector, accent)
}

// respeller simplifies the letters that Unicode does not decompose. A Replacer
// builds its tables at first use, so this does not slow start-up.
var respeller = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "ς", "σ")
