//go:build unix

package land

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// stallOn stops git as it writes a file in trunk's checkout, until the gate "written"
// opens. The function waits for that moment.
func (y *yard) stallOn(file string) (await func()) {
	y.Write(".git/info/attributes", file+" filter=stall\n")
	y.Git("config", "filter.stall.smudge", fmt.Sprintf(
		`if [ "$(pwd -P)" = '%s' ]; then echo here >'%s'; until [ -e '%s' ] || [ ! -d '%s' ]; do sleep 0.02; done; fi; cat`,
		y.Dir, y.path("stalled"), y.path("written"), y.dir))
	return func() {
		rig.Eventually(y.t, "trunk's checkout is written", func() bool { return len(lines(y.path("stalled"))) > 0 })
	}
}

func TestACommitDuringTheMoveLeavesTheCheckoutClean(t *testing.T) {
	y := newYard(t)
	stalled, old := y.stallOn("ann"), y.Git("rev-parse", "HEAD")
	ann := y.lead()
	y.open("open")
	stalled()
	// This is the last step of a git commit whose editor has just closed. It may win or lose.
	mine := y.Git("commit-tree", "-p", old, "-m", "mine", old+"^{tree}")
	won := git(y.Repo, "update-ref", "HEAD", mine, old) == nil
	y.open("written")
	y.want(0, ann)
	y.wantTrunk("ann")
	wantClean(t, y.Repo)
	if won {
		y.Git("merge-base", "--is-ancestor", mine, "main")
	}
}

func TestAMoveOutlivesItsLander(t *testing.T) {
	y := newYard(t)
	stalled, cat := y.stallOn("dan"), y.branch("cat")
	cat.Must(0, "claim", "cat")
	ann, bob, waiter, dan := y.lead(), y.join(y.branch("bob")), y.join(cat), y.join(y.branch("dan"))
	y.open("open")
	stalled()
	bob.kill(true)
	// The next lander must not take the files that are there so far for uncommitted work.
	rig.Within(time.Second, waiter.ended)
	y.open("written")
	y.want(0, ann, waiter, dan)
	y.wantRuns("ann", "ann bob cat dan")
	if leases := rig.JSON[[]lease.Lease](y.Repo, "list"); len(leases) > 0 {
		t.Errorf("a lease has outlived the landing: %+v", leases)
	}
}

func TestWorkThatAppearsDuringTheRunIsKept(t *testing.T) {
	for name, c := range map[string]struct{ lands, mine, ignored string }{
		"untracked":      {"new", "new", ""},
		"ignored":        {"new", "new", "new"},
		"ignored folder": {"new", "new/mine", "new"},
		"ignored parent": {"new/file", "new", "new"},
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t)
			w := y.Worktree("ann")
			w.Write(c.lands, "theirs")
			w.Commit("ann")
			ann := y.start(w)
			y.awaitRun(1)
			y.Write(".git/info/exclude", c.ignored)
			y.Write(c.mine, "mine")
			y.open("open")
			y.want(2, ann)
			rig.Want(t, ann.result, 2, string(lease.FaultOverwrite))
			y.wantTrunk("")
			if data, _ := os.ReadFile(filepath.Join(y.Dir, c.mine)); string(data) != "mine" {
				t.Errorf("the file now has %q", data)
			}
		})
	}
}

func TestTheCheckoutFollows(t *testing.T) {
	y := newYard(t)
	y.open("open")
	for _, file := range []string{"file", "folder/file", "touched", "staged"} {
		y.Write(file, "old")
	}
	y.Commit("files")
	w := y.Worktree("ann")
	w.Git("rm", "-q", "file", "folder/file")
	for _, file := range []string{"file/inside", "folder", "touched"} {
		w.Write(file, "new")
	}
	w.Commit("ann")
	y.Write("staged", "mine")
	y.Git("add", "staged")
	rig.Check(t, os.Chtimes(filepath.Join(y.Dir, "touched"), time.Time{}, time.Now().Add(-time.Hour)))
	y.want(0, y.start(w))
	if status := y.Git("status", "--porcelain"); status != "M  staged" || y.Git("rev-parse", "HEAD") != w.Git("rev-parse", "HEAD") {
		t.Errorf("the checkout has not followed:\n%s", status)
	}
}

func TestTrunkStaysDuringAMergeInItsCheckout(t *testing.T) {
	y := newYard(t)
	y.open("open")
	ann := y.branch("ann")
	y.branch("bob")
	y.Git("merge", "--no-ff", "--no-commit", "bob")
	if result := rig.Run(ann.Dibs("land")); result.Code != 1 || !strings.Contains(result.Stderr, "merge") {
		t.Errorf("got %s", result)
	}
	y.wantTrunk("")
}
