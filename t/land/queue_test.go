//go:build unix

package land

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// A yard is a repository whose verify command waits to be let through. Each run notes the
// files of its tree, and fails if one is called bad.
type yard struct {
	*rig.Repo
	t   *testing.T
	dir string
}

func newYard(t *testing.T) *yard {
	t.Parallel()
	y := &yard{rig.New(t), t, t.TempDir()}
	y.Env = append(y.Env, "XDG_CACHE_HOME="+y.dir)
	y.verifyWith("")
	return y
}

func (y *yard) verifyWith(first string) {
	y.Git("config", "dibs.verify", fmt.Sprintf(`%s
		echo * >>'%[2]s/runs'; n=$(($(wc -l <'%[2]s/runs')))
		until [ -e '%[2]s/open' ] || [ -e '%[2]s/'$n ]; do sleep 0.02; done; [ ! -e bad ]`, first, y.dir))
}

func (y *yard) path(name string) string { return filepath.Join(y.dir, name) }

// open lets through the run of that number, or all of them with "open".
func (y *yard) open(gate string) { rig.Check(y.t, os.WriteFile(y.path(gate), nil, 0o666)) }

func (y *yard) awaitRun(n int) {
	y.t.Helper()
	rig.Eventually(y.t, fmt.Sprint("run ", n), func() bool { return len(lines(y.path("runs"))) >= n })
}

func (y *yard) wantRuns(want ...string) {
	y.t.Helper()
	if got := lines(y.path("runs")); !slices.Equal(got, want) {
		y.t.Errorf("the command ran on %q, want %q", got, want)
	}
	wantClean(y.t, y.Repo)
}

func (y *yard) wantTrunk(files string) {
	y.t.Helper()
	if got := strings.Join(strings.Fields(y.Git("ls-tree", "--name-only", "main")), " "); got != files {
		y.t.Errorf("trunk has %q, want %q", got, files)
	}
}

// branch makes a worktree whose branch adds a file of the same name.
func (y *yard) branch(name string) *rig.Repo {
	w := y.Worktree(name)
	w.Write(name, name+"\n")
	w.Commit(name)
	return w
}

func (y *yard) start(w *rig.Repo, args ...string) *lander {
	l, err := startLander(w, args...)
	rig.Check(y.t, err)
	y.t.Cleanup(func() { l.kill(true) })
	return l
}

// join starts a lander, and returns once it is in the queue.
func (y *yard) join(w *rig.Repo, args ...string) *lander {
	y.t.Helper()
	l, branch := y.start(w, args...), filepath.Base(w.Dir)
	rig.Eventually(y.t, branch+" joins the queue", func() bool { return queued(y.Repo, branch) })
	return l
}

// lead starts a lander for a new branch, ann, and returns once the first run has begun.
func (y *yard) lead() *lander {
	y.t.Helper()
	l := y.start(y.branch("ann"))
	y.awaitRun(1)
	return l
}

func (y *yard) want(code int, landers ...*lander) {
	y.t.Helper()
	for _, l := range landers {
		rig.Eventually(y.t, "a lander ends", l.ended)
		rig.Want(y.t, l.result, code, "")
	}
}

func TestWaitersAreTakenAlongInOrder(t *testing.T) {
	y := newYard(t)
	all := []*lander{y.lead(), y.join(y.branch("dan")), y.join(y.branch("bob")), y.join(y.branch("cat"))}
	y.open("open")
	y.want(0, all...)
	y.wantRuns("ann", "ann bob cat dan")
	if got := y.Git("log", "--first-parent", "--reverse", "--format=%s"); got != "first\nann\nMerge branch 'dan'\nMerge branch 'bob'\nMerge branch 'cat'" {
		t.Errorf("they landed in this order:\n%s", got)
	}
}

func TestTheCulpritInABatchIsRefused(t *testing.T) {
	y := newYard(t)
	ann, bob, bad, cat := y.lead(), y.join(y.branch("bob")), y.join(y.branch("bad")), y.join(y.branch("cat"))
	y.open("open")
	y.want(0, ann, bob, cat)
	y.want(2, bad)
	y.wantTrunk("ann bob cat")
	if r := bad.landing().Refused; len(r) != 1 || r[0].Cause != lease.FaultFails {
		t.Errorf("got %+v", r)
	}
}

func TestOtherTermsAreNotTakenAlong(t *testing.T) {
	for name, other := range map[string]struct{ env, args []string }{
		"flags":    {args: []string{"--again"}},
		"identity": {env: []string{"GIT_COMMITTER_EMAIL=cat@example.com"}},
		"method":   {env: []string{"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=dibs.land", "GIT_CONFIG_VALUE_0=squash"}},
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t)
			cat := y.branch("cat")
			cat.Env = append(cat.Env, other.env...)
			all := []*lander{y.lead(), y.join(y.branch("bob")), y.join(cat, other.args...), y.join(y.branch("dan"))}
			y.open("open")
			y.want(0, all...)
			y.wantRuns("ann", "ann bob dan", "ann bob cat dan")
		})
	}
}

func TestABranchLandsAtTheCommitThatItQueuedWith(t *testing.T) {
	y := newYard(t)
	cat := y.branch("cat")
	all := []*lander{y.lead(), y.join(y.branch("bob")), y.join(cat)}
	cat.Write("later", "")
	cat.Commit("later")
	y.open("open")
	y.want(0, all...)
	y.wantTrunk("ann bob cat")
}

func TestAKilledLeaderHoldsUpNoOne(t *testing.T) {
	for name, group := range map[string]bool{"process": false, "group": true} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t)
			// The run on ann's branch and its child keep a fifo open for as long as they live.
			rig.Check(t, syscall.Mkfifo(y.path("alive"), 0o666))
			alive, err := os.OpenFile(y.path("alive"), os.O_RDONLY|syscall.O_NONBLOCK, 0)
			rig.Check(t, err)
			defer alive.Close()
			y.verifyWith(fmt.Sprintf(`if [ -e ann ]; then exec 4>'%s'; sleep 600 & fi`, y.path("alive")))
			ann, bob := y.lead(), y.join(y.branch("bob"))
			ann.kill(group)
			y.open("2")
			y.want(0, bob)
			y.wantRuns("ann", "bob")
			y.wantTrunk("bob")
			dead := make(chan error, 1)
			go func() { _, err := io.ReadAll(alive); dead <- err }()
			rig.Eventually(t, "the command's processes die", func() bool { return len(dead) > 0 })
			rig.Check(t, <-dead)
		})
	}
}

func TestAKilledWaitersBranchDoesNotLand(t *testing.T) {
	y := newYard(t)
	ann, bob, cat, dan := y.lead(), y.join(y.branch("bob")), y.join(y.branch("cat")), y.join(y.branch("dan"))
	cat.kill(false) // before it is taken along
	y.open("1")
	y.awaitRun(2)
	dan.kill(false) // and after
	y.open("open")
	y.want(0, ann, bob)
	y.wantRuns("ann", "ann bob dan", "ann bob")
	y.wantTrunk("ann bob")
}

func TestACancelledRunIsNotRemembered(t *testing.T) {
	y := newYard(t)
	ann := y.lead()
	rig.Check(t, ann.cmd.Process.Signal(syscall.SIGTERM))
	rig.Eventually(t, "the lander ends", ann.ended)
	y.wantTrunk("")
	y.open("open")
	// A remembered failure would be repeated once, and so would hide behind a pass.
	if results, _ := filepath.Glob(filepath.Join(y.dir, "git-dibs", "verify", "*", "results", "*")); len(results) != 1 || filepath.Ext(results[0]) != ".log" {
		t.Errorf("want only a log, got %q", results)
	}
	y.want(0, y.start(y.Repo, "ann"))
	y.wantRuns("ann", "ann")
}
