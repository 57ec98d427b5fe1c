// Package pattern parses the globs that leases are made of, matches them against paths, and decides
// whether two of them have a path in common. It does no I/O.
//
// A pattern is relative to the repository's root and has the syntax of doublestar:
//
//	?        one character other than /
//	*        any run of characters other than /
//	**       as a whole segment, any number of segments: a/** matches a and all below it
//	[a-z]    one character of a class, which a leading ! or ^ negates; never /
//	{a,b}    either alternative; they may nest, and may hold any of the above
//	\c       the character c itself
//	\xNN     the byte NN, from 80 to ff, for file names that are not UTF-8
//
// Comparison is in NFC and ignores letter case on every system, so that machines with different
// file systems reach the same verdict. A path is spelled as git spells it: segments joined by
// slashes, none of them empty, "." or "..".
package pattern

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	maxSize         = 4 << 10
	maxAlternatives = 256
)

// A Pattern is a set of paths. The zero value matches nothing. A Pattern never changes, and is
// safe for concurrent use. Compare two by [Pattern.Key], not with ==.
type Pattern struct {
	text   string
	folded string // a literal's path, or the literal text that a glob starts with
	glob   *glob  // nil for a literal
}

// Parse reads a pattern. It refuses one that is malformed, that names something other than a path
// below the root, that is over 4 KiB (an escape counts as the byte it stands for), or whose braces
// expand to more than 256 alternatives.
func Parse(s string) (Pattern, error) {
	if len(s) > maxSize && len(unescape(s)) > maxSize {
		return Pattern{}, fmt.Errorf("pattern %.40q... is over the limit of 4 KiB", s)
	}
	p, err := parse(s)
	if err != nil {
		return Pattern{}, fmt.Errorf("pattern %s: %w", quote(s), err)
	}
	return p, nil
}

func parse(s string) (Pattern, error) {
	switch {
	case s == "":
		return Pattern{}, errors.New("it is empty")
	case s[0] == '/':
		return Pattern{}, errors.New("it is absolute, and must be relative to the repository's root")
	case strings.IndexByte(s, 0) >= 0:
		return Pattern{}, errors.New("it has a NUL byte")
	case !utf8.ValidString(s):
		s = spellBytes(s)
	}
	if !strings.ContainsAny(s, special) {
		return Pattern{text: s, folded: Fold(s)}, checkPath(s)
	}
	terms, err := parseTerms(s)
	if err != nil {
		return Pattern{}, err
	}
	p := Pattern{text: s, folded: terms[0].folded}
	if len(terms) == 1 && terms[0].kind == textTerm {
		return p, checkPath(terms[0].text)
	}
	p.glob, err = compile(terms)
	return p, err
}

// quote keeps an error to a line, however long the pattern is.
func quote(s string) string {
	if utf8.RuneCountInString(s) > 120 {
		return fmt.Sprintf("%.120q...", s)
	}
	return fmt.Sprintf("%q", s)
}

func checkPath(path string) error {
	for segment := range strings.SplitSeq(path, "/") {
		if segment == "" || segment == "." || segment == ".." {
			return segmentError(segment)
		}
	}
	return nil
}

func segmentError(segment string) error {
	if segment == "" {
		return errors.New("it has an empty segment")
	}
	return fmt.Errorf("it has a %q segment", segment)
}

// MustParse is [Parse] for patterns that are known to be valid. It panics on an error.
func MustParse(s string) Pattern {
	p, err := Parse(s)
	if err != nil {
		panic(err)
	}
	return p
}

// Literal returns the pattern that matches path and nothing else, whatever characters it has.
// It does not check the path: [Parse] reads the result back if it is a path of at most 4 KiB.
func Literal(path string) Pattern {
	return Pattern{text: escape(path, special), folded: Fold(path)}
}

// String returns the spelling that was given, with any byte that is not UTF-8 written as \xNN.
func (p Pattern) String() string { return p.text }

// Key returns a spelling that is the same for patterns that differ only in letter case,
// normalisation or needless escapes. Patterns with the same key match the same paths.
func (p Pattern) Key() string {
	if p.glob != nil {
		return p.glob.key
	}
	return escape(p.folded, special)
}

// Path returns the one path that p matches, in its given spelling, if p has no wildcard or braces.
func (p Pattern) Path() (string, bool) {
	if p.glob != nil || p.text == "" {
		return "", false
	}
	return unescape(p.text), true
}

// Dir returns the literal folders that p starts with, unescaped and in their given spelling, or ""
// if there are none. Whatever p matches is that folder or lies below it.
func (p Pattern) Dir() string {
	lead, _ := p.Path()
	if p.glob != nil {
		lead = p.glob.lead
	}
	return lead[:max(strings.LastIndexByte(lead, '/'), 0)]
}

// Match reports whether p matches path.
func (p Pattern) Match(path string) bool { return p.matchFolded(Fold(path)) }

func (p Pattern) matchFolded(path string) bool {
	switch {
	case path == "":
		return false
	case p.glob == nil:
		return path == p.folded
	case !strings.HasPrefix(path, p.glob.bounds.Prefix) || !strings.HasSuffix(path, p.glob.bounds.Suffix):
		return false
	case p.glob.subtree:
		return strings.HasPrefix(path, p.folded) || path == p.folded[:len(p.folded)-1]
	}
	return p.glob.match(path)
}

// Covers reports whether outer certainly matches every path that inner does. It is so when their
// keys are equal, when inner is a literal that outer matches, and when outer is a literal folder
// followed by /** and inner lies in that folder. For anything subtler it says false.
func Covers(outer, inner Pattern) bool {
	switch {
	case inner.glob == nil:
		return outer.matchFolded(inner.folded)
	case outer.glob == nil:
		return false
	case outer.glob.subtree:
		return strings.HasPrefix(inner.folded, outer.folded)
	}
	return outer.glob.key == inner.glob.key
}
