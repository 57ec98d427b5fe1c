package t

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func pages(t *testing.T) map[string]string {
	paths, err := filepath.Glob(filepath.Join(rig.Root(), "docs", "*.md"))
	rig.Check(t, err)
	pages := map[string]string{}
	for _, path := range append(paths, filepath.Join(rig.Root(), "README.md")) {
		text, err := os.ReadFile(path)
		rig.Check(t, err)
		pages[path] = string(text)
	}
	return pages
}

// TestManualExamples types each page's console blocks into one shell, after the
// page's script in testdata/manual, and wants the output that the page shows.
func TestManualExamples(t *testing.T) {
	t.Parallel()
	block, id := regexp.MustCompile("(?s)```console\n(.*?)```"), regexp.MustCompile(`\b[0-9a-f]{7,}\b`)
	for path, text := range pages(t) {
		var typed, shown string
		for _, match := range block.FindAllStringSubmatch(text, -1) {
			for line := range strings.Lines(match[1]) {
				if command, ok := strings.CutPrefix(line, "$ "); ok {
					typed += command
				} else {
					shown += line
				}
			}
		}
		if typed == "" {
			continue
		}
		name := strings.TrimSuffix(filepath.Base(path), ".md")
		t.Run(name, func(t *testing.T) {
			setup, err := os.ReadFile(filepath.Join("testdata", "manual", name+".sh"))
			rig.Check(t, err)
			repo := rig.New(t)
			cmd := exec.Command("sh", "-c", "{\n"+string(setup)+"} >/dev/null 2>&1\nexec 2>&1\n"+typed)
			cmd.Dir, cmd.Env = repo.Dir, repo.Env
			if got := rig.Run(cmd).Stdout; id.ReplaceAllString(got, "ID") != id.ReplaceAllString(shown, "ID") {
				t.Errorf("the page shows:\n%s\nbut its commands print:\n%s", shown, got)
			}
		})
	}
}

func TestManualLinks(t *testing.T) {
	t.Parallel()
	for path, text := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)[)#]`).FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s links to %s: %v", filepath.Base(path), link[1], err)
			}
		}
	}
}
