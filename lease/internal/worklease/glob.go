package worklease

import (
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// Patterns returns the claim's globs as patterns. If some cannot be, such as one that leaves the
// repository, it returns the others along with the error.
func (c Claim) Patterns() ([]pattern.Pattern, error) {
	var patterns []pattern.Pattern
	var errs []error
	for _, glob := range c.Globs {
		if p, err := ParseGlob(glob); err != nil {
			errs = append(errs, err)
		} else {
			patterns = append(patterns, p)
		}
	}
	return patterns, errors.Join(errs...)
}

// ParseGlob reads a glob from a registry, where it stands as someone typed it: a leading ./ is
// dropped, and a trailing slash means the subtree. Any pattern's own text is read as that pattern.
func ParseGlob(glob string) (pattern.Pattern, error) {
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	return pattern.Parse(strings.TrimPrefix(glob, "./"))
}

// unsayable stands, until it becomes a star, for what worklease has no way to say. No pattern has it.
const unsayable = "\x00"

// Widen returns globs with only * and ** that together match all that p does. Braces are expanded,
// which loses nothing. A ?, a class or a character that worklease would misread becomes a *,
// and then widened is true.
func Widen(p pattern.Pattern) (globs []string, widened bool) {
	if p.String() == "" || ledger.IsResource(p) { // worklease knows only paths
		return nil, false
	}
	expanded, _ := expand(p.String(), false)
	for _, glob := range expanded {
		widened = widened || strings.Contains(glob, unsayable)
		segments := strings.Split(glob, "/")
		for i, segment := range segments {
			if segment != "**" {
				segments[i] = singleStars(strings.ReplaceAll(segment, unsayable, "*"))
			}
		}
		if glob = strings.Join(segments, "/"); !slices.Contains(globs, glob) {
			globs = append(globs, glob)
		}
	}
	return globs, widened
}

// singleStars keeps neighbouring stars from being taken for a ** that crosses folders.
func singleStars(segment string) string {
	return string(slices.CompactFunc([]byte(segment), func(a, b byte) bool { return a == '*' && b == '*' }))
}

// expand reads valid pattern text to its end or, inside braces, to the end of the alternative.
func expand(text string, braced bool) (globs []string, rest string) {
	globs = []string{""}
	for {
		var run strings.Builder
		for text != "" && text[0] != '{' && text[0] != '}' && (text[0] != ',' || !braced) {
			piece, size := nextPiece(text)
			run.WriteString(piece)
			text = text[size:]
		}
		globs = product(globs, []string{run.String()})
		if !strings.HasPrefix(text, "{") {
			return globs, text
		}
		var choices []string
		for text[0] != '}' {
			var alternative []string
			alternative, text = expand(text[1:], true)
			choices = append(choices, alternative...)
		}
		globs, text = product(globs, choices), text[1:]
	}
}

func product(heads, tails []string) (joined []string) {
	for _, head := range heads {
		for _, tail := range tails {
			joined = append(joined, head+tail)
		}
	}
	return joined
}

// nextPiece translates the byte, escape or class that text starts with.
func nextPiece(text string) (piece string, size int) {
	switch text[0] {
	case '?', ']':
		return unsayable, 1
	case '[':
		return unsayable, classSize(text)
	case '\\':
		if len(text) >= 4 && text[1] == 'x' {
			if b, err := hex.DecodeString(text[2:4]); err == nil && b[0] >= utf8.RuneSelf {
				return unsayable, 4
			}
		}
		if strings.ContainsAny(text[1:2], `\*?[]{}`) {
			return unsayable, 2
		}
		return text[1:2], 2
	}
	return text[:1], 1
}

func classSize(text string) int {
	first := 1
	if text[1] == '!' || text[1] == '^' {
		first++
	}
	n := first
	for ; text[n] != ']' || n == first; n++ {
		if text[n] == '\\' {
			n++
		}
	}
	return n + 1
}
