package t

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// useMember marks its member as in use for a while, with a folder that only one command
// can make. Some kill their run first, and some are killed along with it.
const useMember = `
mkdir "$1/$DIBS_PORT" || echo "$DIBS_PORT" >>"$1/shared"
case $2 in orphan) kill -KILL $PPID; sleep 0.1;; esac
sleep 0.02
rmdir "$1/$DIBS_PORT"
echo "$DIBS_PORT" >>"$1/used"
case $2 in both) kill -KILL $PPID $$;; esac
`

func TestRacingRunsNeverShareAMember(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a killed run's resource lasts its term here")
	}
	t.Parallel()
	const runs = 100
	r, marks := rig.New(t), t.TempDir()
	r.Git("config", "dibs.pool.port", "3000-3003")
	var all sync.WaitGroup
	for i := range runs {
		all.Go(func() {
			fate := [...]string{"orphan", "both", "none", "none", "none"}[i%5]
			agent := fmt.Sprint("agent", i%3)
			got := rig.Run(r.Dibs("run", "--resource", "port", "--wait=5m", "--agent", agent, "--", "sh", "-c", useMember, "sh", marks, fate))
			if killed := fate != "none"; killed && got.Code != -1 || !killed && got.Code != 0 {
				t.Errorf("run %d (%s): %s", i, fate, got)
			}
		})
	}
	all.Wait()

	if shared, err := os.ReadFile(filepath.Join(marks, "shared")); err == nil {
		t.Errorf("two commands had one member:\n%s", shared)
	}
	used, err := os.ReadFile(filepath.Join(marks, "used"))
	rig.Check(t, err)
	if n := len(regexp.MustCompile(`(?m)^300[0-3]$`).FindAll(used, -1)); n != runs {
		t.Errorf("%d commands had a member, want %d", n, runs)
	}
	rig.Eventually(t, "every member is free", func() bool { return strings.HasPrefix(r.Must(0, "list"), "No leases") })
}

func TestNoPoolSetsAVariableThatDibsObeys(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile(filepath.Join(rig.Root(), "cmd", "internal", "manual", "topics.go"))
	rig.Check(t, err)
	variables := regexp.MustCompile(`\{"DIBS_(\w+)"`).FindAllStringSubmatch(string(manual), -1)
	if len(variables) == 0 {
		t.Fatal("the manual lists no variable")
	}
	r := rig.New(t)
	for _, v := range variables {
		pool := strings.ToLower(strings.ReplaceAll(v[1], "_", "-"))
		r.Write(".dibs/config", fmt.Sprintf("[dibs \"pool\"]\n%s = off\n", pool))
		rig.Want(t, rig.Run(r.Dibs("run", "--resource", pool, "--", "git", "version")), 1, "has another use")
	}
}
