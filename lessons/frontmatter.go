package lessons

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

func formatFrontMatter(lesson Lesson) (string, error) {
	for _, text := range slices.Concat([]string{lesson.Title, lesson.Agent}, lesson.Tags, lesson.Paths) {
		// YAML would store it in base64.
		if !utf8.ValidString(text) {
			return "", errNotText
		}
	}
	data, err := yaml.Marshal(struct {
		Title   string    `yaml:"title"`
		Tags    []string  `yaml:"tags,flow"`
		Paths   []string  `yaml:"paths,flow,omitempty"`
		Agent   string    `yaml:"agent,omitempty"`
		Created time.Time `yaml:"created,omitempty"`
	}{
		oneLine(lesson.Title), cleanList(lesson.Tags), cleanList(lesson.Paths),
		oneLine(lesson.Agent), lesson.CreatedAt.UTC().Truncate(time.Second),
	})
	return string(data), err
}

// parseFrontMatter leaves out a value that it cannot read, and tells warn.
func parseFrontMatter(fields []field, warn func(error)) Lesson {
	lesson := Lesson{Tags: []string{}, Paths: []string{}}
	for _, f := range fields {
		var err error
		switch strings.ToLower(f.key) {
		case "title":
			lesson.Title, err = read(f, parseTitle)
		case "agent":
			lesson.Agent, err = read(f, parseText)
		case "tags":
			lesson.Tags, err = read(f, parseList)
		case "paths", "globs": // as in a Cursor rule
			var paths []string
			paths, err = read(f, parseList)
			lesson.Paths = cleanList(append(lesson.Paths, paths...))
		case "created":
			lesson.CreatedAt, err = read(f, parseDate)
		}
		if err != nil {
			warn(fmt.Errorf("line %d: %s: %w", f.line, f.key, err))
		}
	}
	return lesson
}

// read takes a value for YAML, and failing that as it was typed. It walks the nodes
// instead of decoding them, so that "1.10" and "no" stay text, and no alias is expanded.
func read[T any](f field, parse func(*yaml.Node) (T, error)) (T, error) {
	var doc yaml.Node
	if yaml.Unmarshal([]byte("key:"+f.value), &doc) == nil && len(doc.Content[0].Content) == 2 {
		if value, err := parse(doc.Content[0].Content[1]); err == nil {
			return value, nil
		}
	}
	return parse(&yaml.Node{Kind: yaml.ScalarNode, Style: yaml.LiteralStyle, Tag: "!!str", Value: f.value})
}

func parseText(n *yaml.Node) (string, error) {
	if n.Kind != yaml.ScalarNode {
		return "", errors.New("expected text; put it in quotes")
	}
	return oneLine(n.Value), nil
}

// parseTitle keeps the end of "Bug #12 is back", which to YAML is a comment.
func parseTitle(n *yaml.Node) (string, error) {
	title, err := parseText(n)
	if n.Style == 0 && !strings.HasPrefix(n.LineComment, "# ") {
		title = oneLine(title + " " + n.LineComment)
	}
	return title, err
}

// parseList reads a YAML list, or one value of the form "a, b".
func parseList(n *yaml.Node) ([]string, error) {
	if n.ShortTag() == "!!null" {
		return []string{}, nil
	}
	if n.Kind == yaml.ScalarNode {
		return cleanList(typedList(n.Value)), nil
	}
	var items []string
	for _, item := range n.Content {
		if item.Kind == yaml.ScalarNode {
			items = append(items, item.Value)
		}
	}
	if n.Kind != yaml.SequenceNode || len(items) < len(n.Content) {
		return nil, errors.New(`expected a list such as [a, "b"]`)
	}
	return cleanList(items), nil
}

// typedList reads a list that is not quite YAML, such as [**/*.go, "a"] or "- **/*.go".
func typedList(text string) []string {
	text = strings.TrimSpace(text)
	if inner, ok := strings.CutPrefix(text, "["); ok && strings.HasSuffix(inner, "]") {
		text = strings.TrimSuffix(inner, "]")
	}
	items := splitList(text)
	for i, item := range items {
		item, _, _ = strings.Cut(item, " # ")
		items[i] = strings.Trim(strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(item), "- ")), `"'`)
	}
	return items
}

// splitList splits at line ends and commas, but not at the commas of "*.{c,h}".
func splitList(text string) []string {
	var items []string
	depth, start := 0, 0
	for i, r := range text {
		switch {
		case r == '{':
			depth++
		case r == '}' && depth > 0:
			depth--
		case r == '\n', r == ',' && depth == 0:
			items, start = append(items, text[start:i]), i+1
		}
	}
	return append(items, text[start:])
}

// cleanList returns the items trimmed, without the empty or repeated ones.
func cleanList(items []string) []string {
	kept := []string{}
	seen := map[string]bool{"": true}
	for _, item := range items {
		if item = strings.TrimSpace(item); !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}

// parseDate accepts only unambiguous forms, so not 01/02/2026. They are UTC unless they give a zone.
func parseDate(n *yaml.Node) (time.Time, error) {
	text, err := parseText(n)
	if err != nil || n.ShortTag() == "!!null" || text == "" {
		return time.Time{}, err
	}
	for _, layout := range []string{
		time.RFC3339, "2006-1-2", "2006/1/2",
		"2006-1-2T15:04:05", "2006-1-2T15:04", "2006-1-2T15:04Z07:00", "2006-1-2T15:04:05Z0700",
		"2006-1-2 15:04:05", "2006-1-2 15:04", "2006-1-2 15:04:05Z07:00", "2006-1-2 15:04:05 Z0700",
		"2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006",
	} {
		// JSON has no way to write a year outside this range.
		if t, err := time.Parse(layout, text); err == nil && t.UTC().Year() >= 0 && t.UTC().Year() <= 9999 {
			return t.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("cannot read %q as a date; write it as YYYY-MM-DD", text)
}
