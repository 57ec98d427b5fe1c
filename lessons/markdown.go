package lessons

import (
	"bytes"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errNotText = errors.New("a lesson must be UTF-8 text")

// parse reads a lesson's file. What the file does not say is left empty, and so is
// front matter that cannot be read, of which warn is told.
func parse(data []byte, warn func(error)) (Lesson, error) {
	data, _, err := transform.Bytes(encoding.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return Lesson{}, errNotText
	}
	text := unixLines(string(data))
	if strings.TrimSpace(text) == "" {
		return Lesson{}, errors.New("the file is empty")
	}
	fields, body := cutFrontMatter(text)
	lesson := parseFrontMatter(fields, warn)
	lesson.Body = trimBlankLines(body)
	if lesson.Title == "" {
		lesson.Title, lesson.Body = cutHeading(lesson.Body)
	}
	return lesson, nil
}

func ignore(error) {}

// format returns the file for a lesson, or an error if it could not be read back.
func format(lesson Lesson) ([]byte, error) {
	front, err := formatFrontMatter(lesson)
	if err != nil {
		return nil, err
	}
	text := "---\n" + front + "---\n"
	if body := trimBlankLines(unixLines(strings.TrimPrefix(lesson.Body, "\ufeff"))); body != "" {
		text += "\n" + body + "\n"
	}
	if len(text) > maxSize {
		return nil, errTooLarge
	}
	data := []byte(text)
	_, err = parse(data, ignore)
	return data, err
}

// cutHeading returns the first heading that is not in a code block. If the
// body starts with that heading, it is cut from the body.
func cutHeading(body string) (title, rest string) {
	first, after, _ := strings.Cut(body, "\n")
	rule, after, _ := strings.Cut(after, "\n")
	if heading(first) == "" && codeFence(first) == "" && isUnderline(rule) {
		return oneLine(first), trimBlankLines(after)
	}
	fence := ""
	for line := range strings.Lines(body) {
		switch title := heading(line); {
		case fence != "":
			if codeFence(line) == fence {
				fence = ""
			}
		case title == "":
			fence = codeFence(line)
		case strings.HasPrefix(body, line):
			return title, trimBlankLines(body[len(line):])
		default:
			return title, body
		}
	}
	return "", body
}

// heading returns the text of a line such as "## Title ##", else "".
func heading(line string) string {
	fields := strings.Fields(line)
	isHashes := func(s string) bool { return strings.Trim(s, "#") == "" }
	if len(fields) < 2 || !isHashes(fields[0]) || strings.HasPrefix(line, "    ") || line[0] == '\t' {
		return ""
	}
	if last := len(fields) - 1; isHashes(fields[last]) {
		fields = fields[:last]
	}
	return strings.Join(fields[1:], " ")
}

func isUnderline(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && (strings.Trim(line, "=") == "" || strings.Trim(line, "-") == "")
}

func codeFence(line string) string {
	if line = strings.TrimSpace(line); strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
		return line[:3]
	}
	return ""
}

func unixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// trimBlankLines keeps the first line's indentation, which may mark it as code.
func trimBlankLines(text string) string {
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	blank := text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsSpace))]
	return text[strings.LastIndexByte(blank, '\n')+1:]
}

func oneLine(text string) string {
	return strings.Join(strings.Fields(text), " ")
}
