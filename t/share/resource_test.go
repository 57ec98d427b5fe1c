package share

import (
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
