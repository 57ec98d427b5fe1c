package share

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// during runs check while a run with those flags holds its lease.
func during(t *testing.T, c *rig.Repo, check func(), flags ...string) {
	t.Helper()
	cmd := c.Dibs(append(append([]string{"run"}, flags...), "--", "sh", "-c", "echo; cat")...)
	in, err := cmd.StdinPipe()
	rig.Check(t, err)
	out, err := cmd.StdoutPipe()
	rig.Check(t, err)
	rig.Check(t, cmd.Start())
	_, err = out.Read(make([]byte, 1))
	rig.Check(t, err)
	check()
	rig.Check(t, in.Close())
	rig.Check(t, cmd.Wait())
}

func want(t *testing.T, c *rig.Repo, code int, says, line string) {
	t.Helper()
	rig.Want(t, rig.Run(c.Dibs(strings.Fields(line)...)), code, says)
}

func TestResourcesAreSharedAndPoolsAreNot(t *testing.T) {
	t.Parallel()
	remote, a, b := pair(t)
	a.Git("config", "dibs.pool.port", "3000")
	b.Git("config", "dibs.pool.port", "3000")
	want(t, a, 0, "port:3000", "claim --resource db --resource port --agent alice")
	want(t, b, 2, "held by alice", "claim --resource db --agent bob")
	want(t, b, 0, "port:3000", "claim --resource port --agent bob")
	want(t, b, 2, "held by bob", "claim --resource port --wait=50ms --agent dave")
	a.Must(0, "sync")
	b.Must(0, "sync")
	want(t, a, 2, "held by alice", "check --resource port --agent carol")
	want(t, b, 2, "held by bob", "check --resource port --agent carol")
	if pushed := remote.Git("cat-file", "-p", sharedRef+":leases"); strings.Contains(pushed, "[/]port") {
		t.Errorf("the remote was told of a pool:\n%s", pushed)
	}

	want(t, a, 0, "released", "release --resource db --agent alice")
	want(t, a, 2, "held by alice", "check --resource port --agent carol")
	during(t, a, func() {
		want(t, b, 2, "until its command ends", "run --resource db --agent ci -- true")
	}, "--resource", "db", "--agent", "ci")
	want(t, b, 0, "", "run --resource db --agent ci -- true")

	// A pool needs no remote.
	b.Must(0, "sync")
	b.Git("config", "dibs.offline", "deny")
	b.Git("remote", "set-url", "origin", filepath.Join(t.TempDir(), "missing"))
	b.Must(0, "release", "--resource", "port", "--agent", "bob")
	if got := rig.Run(b.Dibs("run", "--resource", "port", "--agent", "dave", "--", "true")); got != (rig.Result{}) {
		t.Error(got)
	}
}

// firstRelease builds the release that knows nothing of resources.
func firstRelease(t *testing.T) string {
	const commit = "39e9402384d524e1150fc905f526e9a2500d51ce"
	if os.Getenv("DIBS_TEST_RELEASES") == "" {
		t.Skip("it builds the first release, which needs other modules: run .ci/share")
	}
	if exec.Command("git", "-C", rig.Root(), "cat-file", "-e", commit).Run() != nil {
		t.Skip("this checkout lacks the release's commit")
	}
	dir := t.TempDir()
	cmd := exec.Command("sh", "-c", `git -C "$0" archive "$1" | tar -x && go build -buildvcs=false ./cmd/git-dibs`, rig.Root(), commit)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
	if got := rig.Run(cmd); got.Code != 0 {
		t.Fatal(got)
	}
	return filepath.Join(dir, "git-dibs")
}

func TestResourcesBesideTheFirstRelease(t *testing.T) {
	t.Parallel()
	bin := firstRelease(t)
	old := func(c *rig.Repo) *rig.Repo {
		c = c.At(c.Dir)
		c.Bin = bin
		return c
	}
	// churn has the release decode every lease, rewrite the ledger, and exchange it.
	churn := func(t *testing.T, clones ...*rig.Repo) {
		for _, c := range clones {
			rig.Check(t, os.RemoveAll(filepath.Join(c.Dir, ".git", "dibs", "index")))
			for _, line := range []string{"claim ** --agent old", "status", "log", "sync", "doctor --json", "release --agent old"} {
				if got := rig.Run(old(c).Dibs(strings.Fields(line)...)); got.Code != 0 && !strings.HasPrefix(line, "doctor") || strings.Contains(got.String(), "damaged") {
					t.Errorf("%s: %s", line, got)
				}
			}
		}
	}

	t.Run("it keeps them", func(t *testing.T) {
		_, a, b := pair(t)
		a.Git("config", "dibs.pool.port", "3000")
		b.Git("config", "dibs.pool.port", "3000")
		a.Must(0, "claim", "--resource", "db", "--agent", "alice")
		a.Must(0, "claim", "--resource", "port", "--agent", "alice")
		during(t, a, func() {
			churn(t, a, b, a)
			for _, c := range []*rig.Repo{a, b} {
				want(t, c, 2, "held by alice", "claim --resource db --agent bob")
				want(t, c, 2, "until its command ends", "run --resource cache --agent ci -- true")
			}
		}, "--resource", "cache", "--agent", "ci")
		want(t, b, 0, "port:3000", "claim --resource port --agent bob")
		churn(t, b, a, b)
		want(t, a, 2, "held by alice", "claim --resource port --agent carol")
		want(t, b, 2, "held by bob", "claim --resource port --agent carol")
		want(t, b, 0, "granted", "claim --resource cache --agent carol")
	})

	t.Run("a provisional lease that it pushes still loses", func(t *testing.T) {
		remote, a, b := pair(t)
		b.Git("remote", "set-url", "origin", filepath.Join(t.TempDir(), "missing"))
		want(t, b, 0, "provisional", "claim --resource db --agent bob")
		a.Must(0, "claim", "--resource", "db", "--agent", "alice")
		b.Git("remote", "set-url", "origin", remote.Dir)
		old(b).Must(0, "sync")
		want(t, b, 2, "lost to a claim on another machine", "claim --resource db --agent bob")
		a.Must(0, "sync")
		want(t, a, 0, "granted", "claim --resource db --agent alice")
	})
}
