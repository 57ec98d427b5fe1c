package t

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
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

// transcript returns what a page's console blocks show, and a script that should print the
// same. A line is typed if it starts with "$ ". One like "bob> stop" runs "agent bob stop".
func transcript(page string) (shown, script string) {
	prompt := regexp.MustCompile(`^(?:\$|([a-z]+)>) (.*)`)
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(page, -1) {
		shown += block[1]
		for line := range strings.Lines(block[1]) {
			typed := prompt.FindStringSubmatch(line)
			if typed == nil {
				continue
			}
			script += "printf %s '" + strings.ReplaceAll(line, "'", `'\''`) + "'\n"
			if typed[1] != "" {
				script += "agent " + typed[1] + " "
			}
			script += typed[2] + "\n"
		}
	}
	return shown, script
}

// TestManualExamples types each page's console blocks into one shell, after the
// page's script in testdata/manual, and wants the output that the page shows.
func TestManualExamples(t *testing.T) {
	t.Parallel()
	// Ids differ from run to run, and a slow machine takes some time off a lease's 30 minutes.
	varies := regexp.MustCompile(`\b([0-9a-f]{7,}|\d+[sm] ago|(2\d|30)m left)\b`)
	for path, text := range pages(t) {
		shown, script := transcript(text)
		if script == "" {
			continue
		}
		name := strings.TrimSuffix(filepath.Base(path), ".md")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			setup, err := os.ReadFile(filepath.Join("testdata", "manual", name+".sh"))
			rig.Check(t, err)
			repo := rig.New(t)
			home := filepath.Dir(repo.Dir)
			cmd := exec.Command("sh", "-c", "{\n"+string(setup)+"} >/dev/null 2>&1\nexec 2>&1\n"+script)
			cmd.Dir, cmd.Env = repo.Dir, slices.Concat(repo.Env, []string{"HOME=" + home})
			got := strings.ReplaceAll(rig.Run(cmd).Stdout, home, "/home/you")
			if varies.ReplaceAllString(got, "*") != varies.ReplaceAllString(shown, "*") {
				t.Errorf("the page shows:\n%s\nbut its commands print:\n%s", shown, got)
			}
		})
	}
}

// TestManualLinks wants each link to lead to a file, and to a heading if it names one.
func TestManualLinks(t *testing.T) {
	t.Parallel()
	all := pages(t)
	for path, text := range all {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(text, -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(link[1], filepath.Base(path)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", filepath.Base(path), link[1], err)
			} else if link[2] != "" && !slices.Contains(anchors(all[target]), link[2]) {
				t.Errorf("%s links to #%s, which is no heading of %s", filepath.Base(path), link[2], filepath.Base(target))
			}
		}
	}
}

// anchors returns the names by which a link can reach a page's headings.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}
