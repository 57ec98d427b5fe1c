package words

import (
	"unicode"
	"unicode/utf8"
)

// A class says how a character takes part in words.
type class int

const (
	separator class = iota
	spaced          // of a script that puts spaces between words
	unspaced        // of one that does not, or that attaches particles, as Korean does
	mark            // belongs to the character before it
)

func classOf(r rune) class {
	switch {
	case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', '0' <= r && r <= '9', r == '_':
		return spaced
	case r < utf8.RuneSelf:
		return separator
	case unicode.IsMark(r), r == 'ﾞ', r == 'ﾟ':
		return mark
	case !unicode.IsLetter(r) && !unicode.IsNumber(r):
		return separator
	case r == 'ー', r == 'ｰ', unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspaced
	}
	return spaced
}

func isApostrophe(r rune) bool { return r == '\'' || r == '’' }

// run returns the class of the character at start, and where the characters
// of that class end. An apostrophe inside a word does not end it.
func run(text string, start int) (kind class, end int) {
	first, size := utf8.DecodeRuneInString(text[start:])
	kind, start = classOf(first), start+size
	for i, r := range text[start:] {
		c := classOf(r)
		if kind == spaced && isApostrophe(r) {
			next, _ := utf8.DecodeRuneInString(text[start+i+utf8.RuneLen(r):])
			c = classOf(next)
		}
		if c != kind && c != mark {
			return kind, start + i
		}
	}
	return kind, len(text)
}

// pairs yields each two neighbouring characters of unspaced text, which finds
// its words with no dictionary. A character that stands alone or is an
// ideograph can be a word by itself, and is yielded as well.
func pairs(text string, offset int, yield func(Term) bool) bool {
	var previous Term
	for start, end := 0, 0; start < len(text); start = end {
		r, size := utf8.DecodeRuneInString(text[start:])
		for end = start + size; end < len(text); end += size {
			var next rune
			if next, size = utf8.DecodeRuneInString(text[end:]); classOf(next) != mark {
				break
			}
		}
		current := Term{Fold(text[start:end]), offset + start}
		if start > 0 && !yield(Term{previous.Text + current.Text, previous.Offset}) {
			return false
		}
		if (end-start == len(text) || unicode.Is(unicode.Han, r)) && !yield(current) {
			return false
		}
		previous = current
	}
	return true
}
