package t

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

const module = "github.com/git-dibs/git-dibs/"

// layers lists the folders from the top down, as docs/architecture.md does. Those
// on one line do not know of each other.
var layers = [][]string{
	{"t"},
	{"cmd/git-dibs"},
	{"cmd/internal"},
	{"mcp", "hooks"},
	{"lease/board"},
	{"lease/internal/fleet"},
	{"lease/internal/land"},
	{"lease/internal/verify", "lease/internal/collide", "lease/internal/guard", "lease/internal/prune", "lease/internal/queue", "lease/internal/worklease"},
	{"lease/internal/rivals"},
	{"lease/internal/checkout", "lease/internal/recovery", "lease/internal/work", "lease/internal/share"},
	{"lease/internal/git/change", "lease/internal/maker"},
	{"lease/internal/notes", "lease/internal/saved", "lease/internal/git", "lease/internal/share/replica"},
	{"lease/internal/state"},
	{"lease/internal/paths"},
	{"lease/internal/ledger", "lease/internal/budget"},
	{"lease/internal/memo", "lease/internal/identity", "lease/internal/lines", "lease/internal/tether"},
	{"lease/prose"},
	{"lease"},
	{"lease/pattern", "lessons", "refstore"},
	{"refstore/gitrepo"},
}

// layerOf returns the longest listed folder that holds a package, and its depth, or -1.
func layerOf(pkg string) (folder string, depth int) {
	for folder = pkg; folder != "." && folder != "lease/internal"; folder = filepath.ToSlash(filepath.Dir(folder)) {
		if depth = slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, folder) }); depth >= 0 {
			return folder, depth
		}
	}
	return "", -1
}

// packages returns the fields of a go list template for each of our packages.
func packages(t *testing.T, template string) map[string][]string {
	rig.Binary(t) // so that a change to any file runs the test again
	cmd := exec.Command("go", "list", "-f", "{{.ImportPath}} "+template, "./...")
	cmd.Dir = rig.Root()
	out, err := cmd.Output()
	rig.Check(t, err)
	all := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		all[strings.TrimPrefix(fields[0], module)] = fields[1:]
	}
	return all
}

func TestImportsPointDown(t *testing.T) {
	t.Parallel()
	for pkg, imports := range packages(t, `{{join .Imports " "}}`) {
		folder, depth := layerOf(pkg)
		if depth < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		pure := pkg == "lease/internal/ledger" || pkg == "lease/internal/share/replica" || pkg == "lease/pattern"
		for _, path := range imports {
			imported, ours := strings.CutPrefix(path, module)
			other, below := layerOf(imported)
			doesIO := path == "os" || path == "os/exec" || strings.HasPrefix(imported, "refstore") || imported == "lease/internal/memo"
			if ours && other != folder && below <= depth || pure && doesIO {
				t.Errorf("%s must not import %s", pkg, imported)
			}
		}
	}
}

// Some jobs belong to one or two packages, and no other may do them on the side.
func TestEachJobHasItsOwner(t *testing.T) {
	t.Parallel()
	jobs := []struct{ what, sign, owners string }{
		{"builds a git command line", `\.Git\(|\.Command\(ctx|gitrepo\.Output\(`, `^(refstore|lease/internal/git(/change)?$)`},
		{"names the private folder", `Join\(.*"dibs"|Refs\.Dir\(\)`, `^(refstore|lease/internal/memo)$`},
		{"asks whether the clone is shared", `(ettings(\(\))?|set|Address\(\))\.Remote [!=]=`, `^lease/internal/share$`},
		{"looks at the ledger's link to a remote", `\b[lv]\.Link\b`, `^lease/internal/(share|ledger$|work$)`},
		{"takes the writers' lock", `Refs\.Lock\(`, `^lease/internal/state$`},
	}
	for pkg, files := range packages(t, `{{join .GoFiles " "}}`) {
		for _, file := range files {
			source, err := os.ReadFile(filepath.Join(rig.Root(), pkg, file))
			rig.Check(t, err)
			for _, job := range jobs {
				if !strings.HasPrefix(pkg, "t/") && regexp.MustCompile(job.sign).Match(source) && !regexp.MustCompile(job.owners).MatchString(pkg) {
					t.Errorf("%s/%s %s", pkg, file, job.what)
				}
			}
		}
	}
}
