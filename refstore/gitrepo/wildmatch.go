package gitrepo

import (
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
)

// wildmatch matches a slash-separated path as git matches ignore rules and
// include conditions. It returns errAskGit where doublestar might disagree.
func wildmatch(pattern, path string, fold bool) (bool, error) {
	if fold {
		pattern, path = strings.Map(lowerASCII, pattern), strings.Map(lowerASCII, path)
	}
	special := strings.IndexAny(pattern, `*?[\`)
	if special < 0 {
		return pattern == path, nil
	}
	if !strings.HasPrefix(path, pattern[:special]) {
		return false, nil
	}
	// Unlike doublestar, git knows [:alpha:], takes braces literally, and lets
	// the ** of a**/b match across folders.
	midName := special > 0 && pattern[special-1] != '/' && strings.HasPrefix(pattern[special:], "**")
	if strings.ContainsAny(pattern, "{}") || strings.Contains(pattern, "[:") || strings.Contains(pattern, "***") ||
		midName && strings.Contains(pattern+path, "/") || strings.HasSuffix(pattern, "/") || !doublestar.ValidatePattern(pattern) {
		return false, errAskGit
	}
	if strings.HasSuffix(pattern, "/**") {
		pattern += "/*" // what is inside a folder, but not the folder
	}
	if utf8.RuneCountInString(path) != len(path) {
		pattern, path = bytewise(pattern), bytewise(path)
	}
	matched := doublestar.MatchUnvalidated(pattern, path)
	if matched && strings.Contains(pattern, "[") && strings.Contains(path, "/") && strings.ContainsAny(pattern, "!^-") {
		return false, errAskGit // a class may have matched a slash, which git's never do
	}
	return matched, nil
}

// bytewise makes each byte of s a character of its own, as it is to git.
func bytewise(s string) string {
	runes := make([]rune, len(s))
	for i := range len(s) {
		runes[i] = rune(s[i])
	}
	return string(runes)
}

func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}
