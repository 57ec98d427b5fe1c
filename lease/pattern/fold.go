package pattern

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold returns the form in which paths are compared: NFC, with letter case folded.
// Bytes that are not UTF-8 are kept.
func Fold(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	folded := make([]byte, 0, len(s))
	for s = norm.NFC.String(s); s != ""; {
		r, size := decode(s)
		folded, s = encode(folded, foldRune(r)), s[size:]
	}
	// Some letters compose with a mark only in lower case.
	return string(norm.NFC.Bytes(folded))
}

// foldRune returns one rune for each set of runes that are equal under simple case folding.
func foldRune(r rune) rune {
	if r == 'İ' || r == 'ı' { // These are i only in Turkish.
		return r
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// A byte that is not UTF-8 travels as the rune rawBase plus its value. Those are surrogates, which
// no text decodes to, so each such byte stays distinct from the others and from U+FFFD.
const rawBase = 0xdc00

func isRaw(r rune) bool { return rawBase+0x80 <= r && r <= rawBase+0xff }

func decode(s string) (r rune, size int) {
	r, size = utf8.DecodeRuneInString(s)
	if r == utf8.RuneError && size == 1 {
		r = rawBase + rune(s[0])
	}
	return r, size
}

func encode(b []byte, r rune) []byte {
	if isRaw(r) {
		return append(b, byte(r-rawBase))
	}
	return utf8.AppendRune(b, r)
}
