package cli

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/hooks/install"
	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lessons"
)

// results gives the type that each command prints under --json.
func results() map[string]reflect.Type {
	return map[string]reflect.Type{
		"claim":           reflect.TypeFor[board.Grant](),
		"check":           reflect.TypeFor[board.Report](),
		"release":         reflect.TypeFor[board.Release](),
		"renew":           reflect.TypeFor[board.Renewal](),
		"reset":           reflect.TypeFor[board.Release](),
		"status":          reflect.TypeFor[statusReport](),
		"list":            reflect.TypeFor[[]lease.Lease](),
		"log":             reflect.TypeFor[[]lease.Event](),
		"conflicts":       reflect.TypeFor[forecast](),
		"whoami":          reflect.TypeFor[board.Identity](),
		"note":            reflect.TypeFor[lease.Note](),
		"notes":           reflect.TypeFor[board.Inbox](),
		"lesson add":      reflect.TypeFor[lessons.Lesson](),
		"lesson list":     reflect.TypeFor[[]lessons.Lesson](),
		"lesson show":     reflect.TypeFor[lessons.Lesson](),
		"lesson search":   reflect.TypeFor[[]lessons.Hit](),
		"conformance":     reflect.TypeFor[board.Conformance](),
		"import":          reflect.TypeFor[board.Import](),
		"share":           reflect.TypeFor[board.Sharing](),
		"sync":            reflect.TypeFor[board.Sharing](),
		"init":            reflect.TypeFor[install.Report](),
		"hook install":    reflect.TypeFor[install.Report](),
		"hook uninstall":  reflect.TypeFor[install.Report](),
		"hook pre-commit": reflect.TypeFor[board.Report](),
		"doctor":          reflect.TypeFor[diagnosis](),
		"uninstall":       reflect.TypeFor[install.Report](),
		"version": reflect.TypeFor[struct {
			Version string `json:"version"`
		}](),
	}
}

func writeShapes(t *testing.T, p page) {
	p.section("JSON")
	p.paragraph("This is what `--json` prints. `[T]` is a list, which is `[]` when empty, and a time is a string in " +
		"RFC 3339. A field marked `?` is left out when it has nothing to say. Later versions may add fields, and rename none.")
	var s shapes
	var entries []entry
	for _, cmd := range commands() {
		if result, known := results()[cmd.name]; known {
			entries = append(entries, entry{cmd.name, "`" + s.top(result) + "`"})
		} else if cmd.json && !cmd.hidden {
			t.Errorf("%s takes --json: add its type to results, in manualjson_test.go", cmd.name)
		}
	}
	p.list(entry{"Command", "Prints"}, entries)

	entries = nil
	for len(entries) < len(s.named) { // the list grows as they name others
		next := s.named[len(entries)]
		entries = append(entries, entry{typeName(next), "`" + s.object(next) + "`"})
	}
	p.list(entry{"Type", "Fields"}, entries)
}

// shapes spells types, and collects those that it calls by name.
type shapes struct{ named []reflect.Type }

// top spells out a result that is no more than one command's wrapper.
func (s *shapes) top(t reflect.Type) string {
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
