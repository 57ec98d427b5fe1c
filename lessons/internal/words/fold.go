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
			folded.WriteString(plain(base))
		} else if !isOptional(r, base) {
			folded.WriteRune(r)
		}
	}
	return norm.NFC.String(folded.String())
}

func isOptional(accent, base rune) bool {
	const cyrillicIe = '\u0435' // Russian is mostly written without the dots of "ё".
	return base == cyrillicIe || unicode.In(base, unicode.Latin, unicode.Greek) ||
		unicode.Is(unicode.Variation_Selector, accent)
}

// plain respells the letters that Unicode does not decompose.
func plain(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ':
		return "d"
	case 'ı':
		return "i"
	case 'ς':
		return "σ"
	}
	return string(r)
}
