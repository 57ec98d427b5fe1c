package bench

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// timed runs a process with its output discarded, and wants an exit code.
func timed(b *testing.B, cmd *exec.Cmd, code int) time.Duration {
	start := time.Now()
	err := cmd.Run()
	took := time.Since(start)
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != code {
		b.Fatalf("%v: want exit %d, got %v", cmd.Args, code, err)
	}
	return took
}

func revParse(b *testing.B, repo *rig.Repo) func() time.Duration {
	return func() time.Duration { return timed(b, repo.Command("rev-parse", "--git-common-dir"), 0) }
}

// compare alternates a subject with a baseline, after one run to fill the
// caches, and reports the ratio of their medians.
func compare(b *testing.B, unit string, subject, baseline func() time.Duration) {
	subject()
	var subjects, baselines []time.Duration
	for b.Loop() {
		baselines = append(baselines, baseline())
		subjects = append(subjects, subject())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(rig.Median(subjects))/float64(rig.Median(baselines)), unit)
	b.ReportMetric(rig.Milliseconds(rig.Median(subjects)), "ms")
}

// compareAdded is compare for what a subject takes more than another.
func compareAdded(b *testing.B, unit string, with, without, baseline func() time.Duration) {
	compare(b, unit, func() time.Duration { return with() - without() }, baseline)
}

// withInput gives cmd a file to read, so that no goroutine of ours feeds it.
func withInput(b *testing.B, cmd *exec.Cmd, path string) (_ *exec.Cmd, done func()) {
	f, err := os.Open(path)
	rig.Check(b, err)
	cmd.Stdin = f
	return cmd, func() { _ = f.Close() }
}
