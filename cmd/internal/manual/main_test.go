package main

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestManualIsCurrent(t *testing.T) {
	for path, want := range files() {
		got, err := fs.ReadFile(os.DirFS(moduleRoot), path)
		if err != nil {
			t.Fatal(err)
		}
		if strings.ReplaceAll(string(got), "\r\n", "\n") != want {
			t.Errorf("%s is out of date; run: %s", path, regenerate)
		}
	}
}

func TestManualListsEverySettingAndVariable(t *testing.T) {
	used := namesInSource(t)
	for _, e := range slices.Concat(settingEntries(), variableEntries()) {
		e.term = strings.TrimSuffix(e.term, "<name>")
		if _, found := used[e.term]; !found {
			t.Errorf("topics.go lists %s, which no code reads", e.term)
		}
		delete(used, e.term)
	}
	for name, path := range used {
		t.Errorf("%s uses %s: add it to cmd/internal/manual/topics.go", path, name)
	}
}

// namesInSource returns each setting and variable that the product's source
// names, with a file that names it.
func namesInSource(t *testing.T) map[string]string {
	t.Helper()
	name := regexp.MustCompile(`"(dibs\.[a-zA-Z]+\.?|DIBS_[A-Z_]+|NO_COLOR)"`)
	module, used := os.DirFS(moduleRoot), map[string]string{}
	err := fs.WalkDir(module, ".", func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && (path == "t" || path == "cmd/internal/manual" || path != "." && path[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(module, path)
		for _, match := range name.FindAllStringSubmatch(string(source), -1) {
			if !strings.HasPrefix(match[1], "DIBS_TEST_") {
				used[match[1]] = path
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return used
}
