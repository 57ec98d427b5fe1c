package lessons

import (
	"strings"
	"unicode"
)

// A field is one key of the front matter. People type much that is not YAML, such as
// "globs: **/*.go", so each is read on its own, and none can spoil another.
type field struct {
	key          string
	value        string // all that follows the colon, up to the next key
	line, indent int
}

// cutFrontMatter splits a file after its front matter. A first "---" that is never closed,
// or that only prose follows, is a rule in the body.
func cutFrontMatter(text string) (fields []field, body string) {
	opened, prose, end, number := false, false, 0, 0
	for line := range strings.Lines(text) {
		end, number = end+len(line), number+1
		key, value, isKey := cutKey(line)
		switch mark := strings.TrimRight(line, " \t\n"); {
		case !opened && mark != "" && mark != "---":
			return nil, text
		case !opened:
			opened = mark == "---"
		case (mark == "---" || mark == "...") && prose && fields == nil:
			return nil, text
		case mark == "---" || mark == "...":
			return fields, text[end:]
		case isKey && (fields == nil || indent(line) <= fields[0].indent):
			fields = append(fields, field{key, value, number, indent(line)})
		case fields != nil && (mark == "" || indent(line) > fields[0].indent || strings.ContainsAny(strings.TrimSpace(mark)[:1], "-]")):
			fields[len(fields)-1].value += line
		default:
			prose = prose || mark != "" && !strings.HasPrefix(strings.TrimSpace(mark), "#")
		}
	}
	return nil, text
}

func cutKey(line string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(line, ":")
	key = strings.Trim(key, " \t\"'")
	notInKey := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	return key, " " + strings.TrimPrefix(value, " "), ok && key != "" && !strings.ContainsFunc(key, notInKey)
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
