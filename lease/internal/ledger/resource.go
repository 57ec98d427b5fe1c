package ledger

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A resource is stored as a pattern that matches no path. That way it is renewed,
// released, handed over and shared as any pattern is, and an older release keeps it whole.

// AnyMember stands for whichever member of a pool is free.
const AnyMember = "*"

// CheckResource refuses a word that cannot name a resource or a pool's member. Those
// that can are safe as an argument, in a variable and in a pattern.
func CheckResource(word string) error {
	if len(word) > maxName {
		return &lease.LimitError{What: "a resource's name", Limit: "128 bytes"}
	}
	plain := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for part := range strings.SplitSeq(word, "/") {
		odd := strings.ContainsFunc(part, func(r rune) bool { return !plain(r) && !strings.ContainsRune("._-:@+", r) })
		if odd || strings.IndexFunc(part, plain) != 0 {
			return fmt.Errorf("bad resource name %q: use letters and digits, with any of . _ - : @ + / between them", word)
		}
	}
	return nil
}

// ResourcePattern returns the pattern of a resource whose words have been checked.
func ResourcePattern(r lease.Resource) pattern.Pattern { return pattern.MustParse(r.Pattern()) }

func resourceOf(p pattern.Pattern) (lease.Resource, bool) { return lease.ResourceOf(p.String()) }

// IsResource reports whether p stands for a resource, and so matches no path.
func IsResource(p pattern.Pattern) bool {
	_, ok := resourceOf(p)
	return ok
}

// Pooled reports whether a pattern is of a pool. Other machines are never told of one.
func Pooled(text string) bool {
	r, _ := lease.ResourceOf(text)
	return r.Member != ""
}

func isAnyMember(text string) bool {
	r, _ := lease.ResourceOf(text)
	return r.Member == AnyMember
}

// Paths returns the patterns that are not resources.
func Paths(patterns []pattern.Pattern) []pattern.Pattern {
	return slices.DeleteFunc(slices.Clone(patterns), IsResource)
}

// Resources returns the patterns that are resources.
func Resources(patterns []pattern.Pattern) []pattern.Pattern {
	return slices.DeleteFunc(slices.Clone(patterns), func(p pattern.Pattern) bool { return !IsResource(p) })
}

// Unpooled returns the patterns that concern other machines too.
func Unpooled(patterns []pattern.Pattern) []pattern.Pattern {
	return slices.DeleteFunc(slices.Clone(patterns), func(p pattern.Pattern) bool { return Pooled(p.String()) })
}

// overlap is [pattern.Overlap] for patterns that may be resources. A member of a pool is
// the same as a plain resource of its name, since a worktree may lack the pool's setting.
func overlap(a, b pattern.Pattern) (example string, ok bool) {
	x, isResource := resourceOf(a)
	y, both := resourceOf(b)
	switch {
	case !isResource && !both:
		return pattern.Overlap(a, b)
	case isResource != both:
		return "", false
	case x.Member == AnyMember:
		return b.String(), y.Member != "" && sameName(x.Name, y.Name)
	case y.Member == AnyMember:
		return a.String(), x.Member != "" && sameName(x.Name, y.Name)
	}
	return a.String(), sameName(x.String(), y.String())
}

func sameName(a, b string) bool { return pattern.Fold(a) == pattern.Fold(b) }

func (r *Record) hasResource() bool { return slices.ContainsFunc(r.Parsed(), IsResource) }

// resourceLeases returns the leases that have a resource, and decodes few others.
func (l *Ledger) resourceLeases() []*Record {
	maybe := l.Leases.where(func(s *summary) bool { return strings.Contains(s.bounds, "resource\x00") })
	return slices.DeleteFunc(maybe, func(r *Record) bool { return !r.hasResource() })
}
