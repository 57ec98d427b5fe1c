package systems

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestEachSpellingOfADrive(t *testing.T) {
	for name, spell := range map[string]func(drive, rest string) string{
		"Git Bash": func(drive, rest string) string { return "/" + drive + rest },
		"Cygwin":   func(drive, rest string) string { return "/cygdrive/" + drive + rest },
		"a URL":    func(drive, rest string) string { return "/" + drive + ":" + rest },
		"slashes":  func(drive, rest string) string { return drive + ":" + rest },
		"verbatim": func(drive, rest string) string { return `\\?\` + drive + ":" + filepath.FromSlash(rest) },
		"a device": func(drive, rest string) string { return `\\.\` + drive + ":" + filepath.FromSlash(rest) },
		"no drive": func(_, rest string) string { return filepath.FromSlash(rest) },
	} {
		t.Run(name, func(t *testing.T) {
			r := held(t)
			wantSameRoot(t, r, spell(strings.ToLower(r.Dir[:1]), filepath.ToSlash(r.Dir[2:])))
		})
	}
}

func TestEachSpellingOfGit(t *testing.T) {
	r := held(t)
	for _, git := range []string{"git.exe", "GIT.EXE", `'C:\Program Files\Git\cmd\git.exe'`, "/c/Git/cmd/git"} {
		rig.Want(t, beforeTool(t, r, r.Dir, "Bash", git+" rm src/a.go"), 2, "bob")
	}
}

func TestWhatIsNotInTheCheckoutIsNotClaimed(t *testing.T) {
	r := held(t)
	before := r.Must(0, "list", "--json")
	rig.Want(t, beforeTool(t, r, r.Dir, "Write", "/tmp/x"), 0, "")
	rig.Want(t, beforeTool(t, r, r.Dir, "Write", "/d/x"), 0, "")
	rig.Want(t, beforeTool(t, r, r.Dir, "Bash", "echo > /tmp/x 2> NUL; cd /tmp; rm src/a.go"), 0, "")
	if after := r.Must(0, "list", "--json"); after != before {
		t.Errorf("the leases are now %s", after)
	}
}
