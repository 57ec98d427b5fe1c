package promises

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// keep checks that every line of a listing is among the current ones. Updating
// a listing never takes a line out.
func keep(t *testing.T, listing string, current []string) {
	t.Helper()
	path := filepath.Join("testdata", listing)
	data, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		rig.Check(t, err)
	}
	promised := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range promised {
		if !slices.Contains(current, line) {
			t.Errorf("broken promise in %s: %s", listing, line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, current))))
	if os.Getenv("DIBS_TEST_UPDATE") != "" {
		rig.Check(t, os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o666))
		return
	}
	for _, line := range all {
		if !slices.Contains(promised, line) {
			t.Errorf("not yet promised in %s (set DIBS_TEST_UPDATE=1 if it should be): %s", listing, line)
		}
	}
}

// flatten lists the leaves of a JSON text, each as its path and what leaf makes of it.
func flatten(t *testing.T, path string, text []byte, leaf func(path, value string) string) (lines []string) {
	t.Helper()
	var object map[string]json.RawMessage
	var array []json.RawMessage
	switch text := []byte(strings.TrimSpace(string(text))); {
	case !json.Valid(text):
		t.Fatalf("%s is not JSON: %s", path, text)
	case text[0] == '{':
		rig.Check(t, json.Unmarshal(text, &object))
	case text[0] == '[':
		rig.Check(t, json.Unmarshal(text, &array))
		if len(array) == 0 {
			return []string{leaf(path, "[]")}
		}
	default:
		return []string{leaf(path, string(text))}
	}
	for key, value := range object {
		lines = append(lines, flatten(t, path+"."+key, value, leaf)...)
	}
	for i, value := range array {
		lines = append(lines, flatten(t, fmt.Sprintf("%s[%d]", path, i), value, leaf)...)
	}
	return lines
}
