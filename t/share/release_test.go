package share

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// firstRelease builds the release that knows nothing of resources, and whose waiters push every five seconds.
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

func TestBesideTheFirstRelease(t *testing.T) {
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

	t.Run("it keeps resources", func(t *testing.T) {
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

	// mixed returns a clone that only the release has touched, and one on this checkout.
	mixed := func(t *testing.T) (remote, release, current *rig.Repo) {
		remote = newRemote(t)
		release, current = old(clone(remote, "release", remote.Dir)), clone(remote, "current", remote.Dir)
		release.Must(0, "share", "origin")
		current.Must(0, "share", "origin")
		return remote, release, current
	}

	t.Run("they exclude each other", func(t *testing.T) {
		remote, release, current := mixed(t)
		current.Must(0, "claim", "--resource", "db", "--agent", "alice")
		race(t, []*racer{
			newRacer(t, 0, release), newRacer(t, 1, old(clone(remote, "release2", remote.Dir))),
			newRacer(t, 2, current), newRacer(t, 3, clone(remote, "current2", remote.Dir)),
		}, rig.Scale(6, 40))
		want(t, current, 2, "held by alice", "claim --resource db --agent bob")
		current.Must(0, "claim", "ours", "--agent", "alice")
		want(t, release, 2, "held by alice", "claim ours --agent bob")
		release.Must(0, "claim", "theirs", "--agent", "bob")
		want(t, current, 2, "held by bob", "claim theirs --agent alice")
	})

	t.Run("they see each other's published work", func(t *testing.T) {
		remote, release, current := mixed(t)
		reader := clone(remote, "reader", remote.Dir)
		reader.Must(0, "share", "origin")
		current.Must(0, "claim", "--resource", "db", "--agent", "alice")
		rig.Want(t, hook(current, "PreToolUse", "ours.txt"), 0, "")
		current.Write("ours.txt", "ours\n")
		rig.Want(t, hook(current, "Stop", ""), 0, "")
		current.Must(0, "sync")
		reader.Must(0, "sync")
		release.Must(0, "sync")
		want(t, release, 0, "ours.txt has changes", "check ours.txt")

		release.Must(0, "claim", "theirs.txt", "--agent", "bob")
		want(t, current, 2, "held by bob", "claim theirs.txt --agent alice")
		release.Write("theirs.txt", "theirs\n")
		release.Must(0, "release", "--agent", "bob") // which pushes the ledger without the outline
		current.Must(0, "claim", "other.txt", "--agent", "alice")
		want(t, current, 0, "theirs.txt has changes", "check theirs.txt")
		want(t, release, 2, "held by alice", "claim other.txt --agent bob")

		want(t, reader, 2, "held by alice", "claim --resource db --agent carol")
		reader.Write("ours.txt", "the reader's\n")
		rig.Want(t, hook(reader, "PostToolUse", "ours.txt"), 0, "ours.txt likely will not merge")
	})

	for name, releaseWaits := range map[string]bool{"its waiter is respected": true, "it respects a waiter": false} {
		t.Run(name, func(t *testing.T) {
			remote, holder, other := mixed(t)
			if releaseWaits {
				holder, other = other, holder
			}
			holder.Must(0, "claim", "src/a.go", "--agent", "alice")
			granted := make(chan rig.Result, 1)
			go func() { granted <- rig.Run(other.Dibs("claim", "src", "--wait=2m", "--agent", "bob")) }()
			rig.Eventually(t, "bob queues", func() bool { return queued(remote) })
			want(t, holder, 2, "awaited by bob", "claim src/b.go --agent carol")
			holder.Must(0, "renew", "--agent", "alice") // which rewrites bob's place
			want(t, holder, 2, "awaited by bob", "claim src/b.go --agent carol")
			holder.Must(0, "release", "--agent", "alice")
			want(t, holder, 2, "by bob", "claim src/a.go --agent carol")
			rig.Want(t, <-granted, 0, "granted")
			want(t, holder, 2, "held by bob", "claim src/b.go --agent carol")
		})
	}

	t.Run("a waiter renews a place that it has cut short", func(t *testing.T) {
		remote, release, current := mixed(t)
		release.Must(0, "claim", "src", "--agent", "alice")
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		bob, cut := &visitor{Repo: current, t: t}, ""
		_, _ = bob.open(false).Claim(ctx, board.ClaimRequest{Patterns: []string{"src"}, Wait: time.Minute, Waiting: func([]lease.Conflict) {
			if cut == "" {
				release.Must(0, "renew", "--agent", "alice")
				cut = remote.Git("rev-parse", sharedRef)
				bob.pass(40 * time.Second)
			} else if stop(); remote.Git("rev-parse", sharedRef) == cut || !queued(remote) {
				t.Error("bob lets his place lapse")
			}
		}})
		if cut == "" {
			t.Error("bob never waited")
		}
	})
}
