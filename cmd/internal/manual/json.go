package main

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/cmd/internal/cli"
	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lessons"
)

func writeShapes(p page) {
	p.section("JSON")
	p.paragraph("This is what `--json` prints. `[T]` is a list, which is `[]` when empty, and a time is a string in " +
		"RFC 3339. A field marked `?` is left out when it has nothing to say. Later versions may add fields, and rename none.")
	var s shapes
	var entries []entry
	for _, g := range cli.Reference() {
		for _, cmd := range g.Commands {
			if cmd.JSON != nil {
				entries = append(entries, entry{cmd.Name, "`" + s.result(cmd.JSON) + "`"})
			}
		}
	}
	p.list(entry{"Command", "Prints"}, entries)

	entries = nil
	for len(entries) < len(s.named) { // describing one type can add others to s.named
		next := s.named[len(entries)]
		entries = append(entries, entry{typeName(next), "`" + s.object(next) + "`"})
	}
	p.list(entry{"Type", "Fields"}, entries)
}

// shapes describes the JSON of Go types. It collects the structs that it refers
// to by name, which need a description of their own.
type shapes struct{ named []reflect.Type }

// result describes what a command prints. A struct's fields are listed in place,
// except for a lesson's and a note's, which other results refer to as well.
func (s *shapes) result(t reflect.Type) string {
	if t.Kind() == reflect.Struct && t != reflect.TypeFor[lessons.Lesson]() && t != reflect.TypeFor[lease.Note]() {
		return s.object(t)
	}
	return s.of(t)
}

func (s *shapes) of(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		return "time"
	case kind == reflect.Pointer:
		return s.of(t.Elem())
	case kind == reflect.Slice || kind == reflect.Array:
		return "[" + s.of(t.Elem()) + "]"
	case kind == reflect.Map:
		return "{string: " + s.of(t.Elem()) + "}"
	case kind == reflect.Struct && t.Name() == "":
		return s.object(t)
	case kind == reflect.Struct:
		if !slices.Contains(s.named, t) {
			s.named = append(s.named, t)
		}
		return typeName(t)
	case kind == reflect.String || kind == reflect.Bool:
		return kind.String()
	}
	return "number"
}

func (s *shapes) object(t reflect.Type) string {
	if t == reflect.TypeFor[board.RegistryClaim]() { // it writes its own JSON
		return "{id: string, agent: string, globs: [string], intent: string, ttl_seconds: number, " +
			"created: time, expires: time, status: string, released_by?: string, released_at?: time}"
	}
	var fields []string
	for _, f := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if !f.IsExported() || name == "-" || f.Anonymous && name == "" {
			continue
		}
		name, shape := cmp.Or(name, f.Name), s.of(f.Type)
		if strings.Contains(options, "omit") {
			name += "?"
		} else if f.Type.Kind() == reflect.Pointer {
			shape += " or null"
		}
		fields = append(fields, fmt.Sprintf("%s: %s", name, shape))
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

func typeName(t reflect.Type) string { return strings.ToUpper(t.Name()[:1]) + t.Name()[1:] }
