package paths

import "strings"

// maxAlternatives is the limit of package pattern.
const maxAlternatives = 256

// Alternatives expands the braces in a glob, as a shell would. It stops once it
// has more than a pattern may have, and leaves the rest of them as they are.
func Alternatives(glob string) (all []string) {
	for todo := []string{glob}; len(todo) > 0; {
		if choices := firstBraces(todo[0]); choices != nil && len(all)+len(todo) <= maxAlternatives {
			todo = append(choices, todo[1:]...)
		} else {
			all, todo = append(all, todo[0]), todo[1:]
		}
	}
	return all
}

// firstBraces returns glob once for each alternative in its first pair of braces,
// or nil if it has none.
func firstBraces(glob string) (choices []string) {
	var cuts []int // the opening brace, and the commas that belong to it
	for i, depth := 0, 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case c == '\\':
			i++
		case c == '[': // a class, if it is closed, in which braces are plain characters
			i += strings.IndexByte(glob[i+1:], ']') + 1
		case c == '{':
			if depth++; depth == 1 {
				cuts = append(cuts, i)
			}
		case c == ',' && depth == 1:
			cuts = append(cuts, i)
		case c == '}' && depth > 1:
			depth--
		case c == '}' && depth == 1:
			for n, end := range append(cuts[1:], i) {
				choices = append(choices, glob[:cuts[0]]+glob[cuts[n]+1:end]+glob[i+1:])
			}
			return choices
		}
	}
	return nil
}
