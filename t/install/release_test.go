package install

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// People's scripts download these by name.
func TestFilesKeepTheirNames(t *testing.T) {
	u := newUser(t)
	want := strings.Fields(strings.ReplaceAll(`
		git-dibs-V.tgz
		git-dibs-darwin-arm64-V.tgz     git-dibs-darwin-x64-V.tgz
		git-dibs-linux-arm64-V.tgz      git-dibs-linux-x64-V.tgz
		git-dibs-win32-arm64-V.tgz      git-dibs-win32-x64-V.tgz
		git-dibs_V_darwin_amd64.tar.gz  git-dibs_V_darwin_arm64.tar.gz
		git-dibs_V_linux_amd64.tar.gz   git-dibs_V_linux_arm64.tar.gz
		git-dibs_V_windows_amd64.zip    git-dibs_V_windows_arm64.zip
		server.json`, "V", version))
	if got := strings.Fields(u.run(`awk '{print $2}' "$DIST/checksums.txt" | sort`)); !slices.Equal(got, want) {
		t.Errorf("the checksums are of %v, want %v", got, want)
	}
	if n := strings.Count(u.run(`cat "$DIST/server.json"`), `"version": "`+version+`"`); n != 2 {
		t.Errorf("server.json has the version %d times, want it for the server and its package", n)
	}
}

func TestWindowsGetsAnExe(t *testing.T) {
	u := newUser(t)
	name := "git-dibs_" + version + "_windows_arm64"
	archive, err := zip.OpenReader(filepath.Join(u.dist, name+".zip"))
	rig.Check(t, err)
	defer archive.Close()
	zipped, err := fs.ReadFile(archive, name+"/bin/git-dibs.exe")
	rig.Check(t, err)
	u.run(`tar -xzf "$DIST/git-dibs-win32-arm64-$1.tgz"`, version)
	if !bytes.HasPrefix(zipped, []byte("MZ")) || string(zipped) != u.run("cat package/bin/git-dibs.exe") {
		t.Error("the zip and the npm package do not have the same Windows program")
	}
	u.expect(`node -p 'p = require("./package/package.json"); p.os + "/" + p.cpu'`, 0, "win32/arm64")
}

// The other checkout has another path, commit, umask and setting for line endings.
func TestAnotherCheckoutBuildsTheSameBytes(t *testing.T) {
	u := newUser(t)
	u.run(`umask 077 && git clone -q -c core.autocrlf=true "$1" other`, copySource(t).Dir)
	config, err := os.ReadFile(filepath.Join(rig.Root(), ".goreleaser.yaml"))
	rig.Check(t, err)

	cmd := exec.Command("goreleaser", "release", "--snapshot", "--config=-")
	cmd.Dir, cmd.Env = filepath.Join(u.Dir, "other"), append(os.Environ(), "VERSION="+version)
	onePlatform := "targets: [" + runtime.GOOS + "_" + runtime.GOARCH + "]"
	cmd.Stdin = bytes.NewReader(regexp.MustCompile(`targets: .*`).ReplaceAll(config, []byte(onePlatform)))
	if result := rig.Run(cmd); result.Code != 0 {
		t.Fatal(result)
	}
	u.expect(`cd "$DIST" && sha256sum --check "$OLDPWD/other/dist/checksums.txt"`, 0, archiveName()+": OK")
}
