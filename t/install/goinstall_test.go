package install

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestGoInstall(t *testing.T) {
	const module = "github.com/git-dibs/git-dibs"
	u := newUser(t)
	source := copySource(t)
	source.Git("tag", "v"+version)
	u.run(`git config --global "url.file://$1.insteadOf" "https://$2"`, source.Dir, module)

	out, err := exec.Command("go", "env", "GOMODCACHE", "GOCACHE").Output()
	rig.Check(t, err)
	modules, builds, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	u.Env = append(u.Env,
		// Git fetches the module, and the rest come from those already downloaded.
		"GOPRIVATE="+module, "GIT_ALLOW_PROTOCOL=file", "GOPROXY=file://"+modules+"/cache/download", "GOSUMDB=off",
		// These match the release's, only so that most packages are already compiled.
		"GOCACHE="+builds, "CGO_ENABLED=0", "GOFLAGS=-modcacherw -trimpath -gcflags=all=-dwarf=false",
		"GOTOOLCHAIN=local", "GOBIN="+u.prefix+"/bin")
	u.run("go telemetry off") // or its helper is still writing when the home is removed
	u.run(`go install "$1"`, module+"/cmd/git-dibs@v"+version)
	u.claimsAndIsDenied("v" + version)
}
