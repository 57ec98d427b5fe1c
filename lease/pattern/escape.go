package pattern

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// special lists the characters that mean something outside braces. Inside, so does a comma.
const special = `\*?[]{}`

// Escape returns pattern text that matches s itself, wherever in a pattern it is put.
func Escape(s string) string { return escape(s, special+",") }

// escape puts a backslash before each of chars, and spells out the bytes that are not UTF-8.
func escape(s, chars string) string {
	if !strings.ContainsAny(s, chars) && utf8.ValidString(s) {
		return s
	}
	var b []byte
	for s != "" {
		r, size := decode(s)
		b, s = appendEscaped(b, r, chars), s[size:]
	}
	return string(b)
}

func appendEscaped(b []byte, r rune, chars string) []byte {
	switch {
	case isRaw(r):
		return fmt.Appendf(b, `\x%x`, r-rawBase)
	case strings.ContainsRune(chars, r):
		b = append(b, '\\')
	}
	return utf8.AppendRune(b, r)
}

// next reads one character of pattern text, or one escape. A final backslash stands for itself.
func next(s string) (r rune, size int) {
	if s[0] != '\\' || len(s) == 1 {
		return decode(s)
	}
	if len(s) >= 4 && s[1] == 'x' {
		if n, err := strconv.ParseUint(s[2:4], 16, 8); err == nil && n >= utf8.RuneSelf {
			return rawBase + rune(n), 4
		}
	}
	r, size = decode(s[1:])
	return r, size + 1
}

func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	b := make([]byte, 0, len(s))
	for s != "" {
		r, size := next(s)
		b, s = encode(b, r), s[size:]
	}
	return string(b)
}

// spellBytes rewrites pattern text as valid UTF-8, which is all that JSON can carry.
func spellBytes(s string) string {
	return rewrite(s, func(r rune, _ string) bool { return isRaw(r) }, "")
}

// escapeBare escapes those of chars in pattern text that are not escaped already.
func escapeBare(s, chars string) string {
	return rewrite(s, func(_ rune, spelling string) bool { return spelling[0] != '\\' }, chars)
}

// rewrite copies pattern text, passing the characters that are picked through [appendEscaped].
func rewrite(s string, pick func(r rune, spelling string) bool, chars string) string {
	var b []byte
	for s != "" {
		r, size := next(s)
		if pick(r, s[:size]) {
			b = appendEscaped(b, r, chars)
		} else {
			b = append(b, s[:size]...)
		}
		s = s[size:]
	}
	return string(b)
}

// Either takes one segment of a pattern and returns pattern text that matches it both with its
// brackets read as themselves and with them read as classes: "[id]*.tsx" becomes
// `{\[id\],[id]}*.tsx`. Other wildcards stay wildcards. If the brackets are not valid classes only
// the first reading is left, and a segment without brackets is returned as it is.
func Either(segment string) string {
	literal := escapeBare(segment, "[]")
	if literal == spellBytes(segment) {
		return segment
	}
	_, errGlob := parseTerms(segment)
	_, errLiteral := parseTerms(literal)
	switch {
	case errGlob != nil && errLiteral != nil:
		return Escape(segment)
	case errGlob != nil:
		return literal
	case errLiteral != nil: // A class holds a brace.
		literal = escapeBare(literal, "{}")
	}
	if strings.ContainsAny(segment, `\{},`) {
		return "{" + inBraces(literal) + "," + inBraces(segment) + "}"
	}
	// Only the bracketed part is doubled, which reads better and keeps the bounds tight.
	start, end := strings.IndexAny(segment, "[]"), strings.LastIndexAny(segment, "[]")+1
	part := segment[start:end]
	return segment[:start] + "{" + escapeBare(part, "[]") + "," + part + "}" + segment[end:]
}

// inBraces escapes the commas of valid pattern text that would split it if it were put in braces.
func inBraces(s string) string {
	var b strings.Builder
	for p := (parser{rest: s}); p.rest != ""; {
		before := p.rest
		t, _ := p.term(false)
		spelling := before[:len(before)-len(p.rest)]
		if t.kind == textTerm {
			spelling = escapeBare(spelling, ",")
		}
		b.WriteString(spelling)
	}
	return b.String()
}
