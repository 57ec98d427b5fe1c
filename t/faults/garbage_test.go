package faults

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestGarbageStaysBounded(t *testing.T) {
	t.Parallel()
	repo, updates := rig.New(t), rig.Scale(600, 100_000)
	b, err := board.Open(t.Context(), board.Options{Dir: repo.Dir, Env: repo.Env})
	rig.Check(t, err)
	claim := func(i int) {
		_, err := b.Claim(t.Context(), board.ClaimRequest{Patterns: []string{fmt.Sprintf("src/%d.go", i%10)}, Reason: "a reason of ordinary length"})
		rig.Check(t, err)
	}
	gitDir := filepath.Join(repo.Dir, ".git")
	before := diskUse(t, gitDir)
	for i := range updates - 1 {
		claim(i)
	}
	// Let the grace period pass.
	past := time.Now().Add(-time.Hour)
	rig.Check(t, filepath.WalkDir(gitDir, func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, past, past) }))
	claim(0)

	used := diskUse(t, gitDir) - before
	t.Logf("after %d updates dibs uses %.1f MB", updates, float64(used)/1e6)
	if limit := rig.Scale(2e6, 20e6); used > limit {
		t.Errorf("that is over %d bytes", limit)
	}
	if result := rig.Run(repo.Command("-c", "gc.autoDetach=false", "gc", "--auto")); result != (rig.Result{}) {
		t.Errorf("git gc --auto: %s", result)
	}
	for i, e := range rig.JSON[[]lease.Event](repo, "log", "-n", strconv.Itoa(2*updates)) {
		if updates--; e.Seq != int64(i+1) {
			t.Fatalf("event %d of the journal is numbered %d", i+1, e.Seq)
		}
	}
	if updates != 0 {
		t.Errorf("the journal lacks %d events", updates)
	}
	repo.Fsck()
}

// diskUse counts whole blocks, and a file with two names once.
func diskUse(t *testing.T, dir string) int {
	result := rig.Run(exec.Command("du", "-sk", dir))
	kib, err := strconv.Atoi(strings.Fields(result.Stdout + " ?")[0])
	rig.Check(t, err)
	return kib << 10
}
