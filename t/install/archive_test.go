package install

import (
	"debug/elf"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestArchive(t *testing.T) {
	u := newUser(t)
	u.expect(`cd "$DIST" && sha256sum --check checksums.txt`, 0, archiveName()+": OK")
	// An entry for a folder would change the owner and mode of the one in /usr/local.
	if list := u.run(`tar -tzf "$DIST/$1"`, archiveName()); strings.Contains(list, "/\n") {
		t.Errorf("the archive has folders:\n%s", list)
	}
	u.unpack()
	u.claimsAndIsDenied(version)
	u.expect("cat ~/.local/share/doc/git-dibs/LICENSE", 0, "MIT License")

	binary, err := elf.Open(filepath.Join(u.prefix, "bin", "git-dibs"))
	rig.Check(t, err)
	defer binary.Close()
	if binary.Section(".interp") != nil {
		t.Error("the binary is not static")
	}
}

func TestGitFindsTheManPage(t *testing.T) {
	u := newUser(t)
	u.unpack()
	u.expect("git dibs --help", 0, "git dibs claim [<flags>] <pattern>...")
	if result := rig.Run(u.shell("man --warnings=w git-dibs")); result.Code != 0 || result.Stderr != "" {
		t.Errorf("man: exit %d: %s", result.Code, result.Stderr)
	}
}
