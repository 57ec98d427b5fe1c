package t

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

const module = "github.com/git-dibs/git-dibs/"

// layers lists the folders from the top down, as docs/architecture.md does.
var layers = []string{
	"t", "cmd/git-dibs", "cmd/internal", "mcp", "hooks", "lease/board", "lease/internal",
	"lessons", "lease/prose", "lease", "lease/pattern", "refstore", "refstore/gitrepo",
}

// layerOf returns the place of the longest layer that holds a package.
func layerOf(pkg string) int {
	for {
		if i := slices.Index(layers, pkg); i >= 0 || !strings.Contains(pkg, "/") {
			return i
		}
		pkg = pkg[:strings.LastIndexByte(pkg, '/')]
	}
}

func TestImportsPointDown(t *testing.T) {
	t.Parallel()
	rig.Binary(t) // so that a change to any file runs this test again
	cmd := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	cmd.Dir = rig.Root()
	out, err := cmd.Output()
	rig.Check(t, err)
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		pkg := strings.TrimPrefix(fields[0], module)
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, path := range fields[1:] {
			imported, ours := strings.CutPrefix(path, module)
			ignorant := strings.HasPrefix(pkg, "lessons") && strings.HasPrefix(imported, "lease")
			if ours && (layerOf(imported) < layerOf(pkg) || ignorant) {
				t.Errorf("%s must not import %s", pkg, imported)
			}
		}
	}
}
