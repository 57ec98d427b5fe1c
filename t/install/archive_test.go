package install

import (
	"bytes"
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestArchive(t *testing.T) {
	u := newUser(t)
	u.expect(`cd "$DIST" && sha256sum --check checksums.txt`, 0, archiveName()+": OK")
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

func TestAnotherCheckoutBuildsTheSameBytes(t *testing.T) {
	u := newUser(t)
	source := copySource(t)
	cmd := exec.Command("go", "run", "./cmd/internal/release", "--version", version, "--platforms", runtime.GOOS+"/"+runtime.GOARCH)
	cmd.Dir = source.Dir
	if result := rig.Run(cmd); result.Code != 0 {
		t.Fatal(result)
	}
	first, err := os.ReadFile(filepath.Join(u.dist, archiveName()))
	rig.Check(t, err)
	second, err := os.ReadFile(filepath.Join(source.Dir, "dist", archiveName()))
	rig.Check(t, err)
	if !bytes.Equal(first, second) {
		t.Error("the archives differ")
	}
}
