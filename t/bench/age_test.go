package bench

import (
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/hooks"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// BenchmarkAge compares a first edit in a repository that has seen 10,000 sessions in
// the last five days with one in a repository that has seen ten.
//
//	go test ./t/bench -run '^$' -bench BenchmarkAge -benchtime 100x
func BenchmarkAge(b *testing.B) {
	young, old := fleetOf(b, 4, 200), fleetOf(b, 4, 200)
	age(b, young, 10)
	age(b, old, 10_000)
	var oldCPU, youngCPU []time.Duration
	compare(b, "x-first-day", firstEdit(b, old[1], &oldCPU), firstEdit(b, young[1], &youngCPU))
	b.ReportMetric(float64(rig.Median(oldCPU))/float64(rig.Median(youngCPU)), "x-first-day-cpu")

	repo := old[0]
	saved, savedSize := filesIn(b, repo, "dibs/saved")
	private, privateSize := filesIn(b, repo, "dibs")
	oldVersions, _ := filesIn(b, repo, "dibs/blobs")
	b.ReportMetric(float64(len(repo.Git("cat-file", "-p", "refs/dibs/leases")))/1e3, "blob-kB")
	b.ReportMetric(float64(private-saved), "scratch-files")
	b.ReportMetric(float64(privateSize-savedSize)/1e6, "scratch-MB")
	b.ReportMetric(float64(saved), "saved-files")
	b.ReportMetric(float64(oldVersions), "loose-blobs")
	b.ReportMetric(float64(strings.Count(repo.Must(0, "status"), "\n")), "status-lines")
}

// age runs sessions through the hooks, by a clock that reaches the present with the last.
// A third never end, and of half of those no process is known. One in five claims a file
// by starting to edit it, or all do under DIBS_TEST_LONG, and one in 50 commits a change.
func age(b *testing.B, worktrees []*rig.Repo, sessions int) {
	const gap = 43 * time.Second
	now := time.Now().Add(-time.Duration(sessions) * gap)
	for i := range sessions {
		repo := worktrees[i%len(worktrees)]
		opts := board.Options{Env: repo.Env, Now: func() time.Time { return now }, Warn: func(err error) { b.Error(err) }}
		var client *exec.Cmd
		if i%6 == 0 {
			client = exec.Command("sleep", "60")
			rig.Check(b, client.Start())
			opts.Env = append(slices.Clip(opts.Env), fmt.Sprint("CLAUDE_PID=", client.Process.Pid))
		}
		fire := func(event, fields string) {
			payload := fmt.Sprintf(`{"session_id":"old%d","cwd":%q,"hook_event_name":%q%s}`, i, repo.Dir, event, fields)
			answer, err := hooks.Agent(b.Context(), opts, hooks.Call{Client: "claude", Payload: strings.NewReader(payload)})
			if err != nil || answer.Denial != "" {
				b.Fatal(err, answer.Denial)
			}
		}
		fire("SessionStart", "")
		file := sourceFile(100 + i%92) // each worktree has its own files
		tool := fmt.Sprintf(`,"tool_name":"Write","tool_input":{"file_path":%q}`, file)
		if i%5 == 1 || rig.Long() {
			fire("UserPromptSubmit", `,"prompt":"a task of ordinary length"`)
			fire("PreToolUse", tool)
		}
		if i%50 == 1 {
			repo.Write(file, fmt.Sprintln("// by session", i))
			fire("PostToolUse", tool)
			repo.Commit("work")
		}
		if i%3 != 0 {
			fire("SessionEnd", "")
		} else if client != nil {
			_, _ = client.Process.Kill(), client.Wait()
		}
		now = now.Add(gap)
	}
}

// firstEdit times the hook that claims a file, and ends the turn off the clock.
// It adds the processor time of each run to cpu.
func firstEdit(b *testing.B, repo *rig.Repo, cpu *[]time.Duration) func() time.Duration {
	edit := payload(b, repo, "Edit", "file_path", filepath.Join(repo.Dir, sourceFile(1)))
	stop := eventPayload(b, repo, "Stop", "", "", "")
	hook(b, repo, edit)()
	claimed := strings.Contains(repo.Must(0, "list"), sourceFile(1))
	if hook(b, repo, stop)(); !claimed || strings.Contains(repo.Must(0, "list"), sourceFile(1)) {
		b.Fatal("each turn should claim the file anew")
	}
	return func() time.Duration {
		defer hook(b, repo, stop)()
		cmd, done := withInput(b, repo.Dibs("hook", "claude"), edit)
		defer done()
		took := timed(b, cmd, 0)
		*cpu = append(*cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		return took
	}
}

// filesIn counts the files below each folder in .git whose path ends in name.
func filesIn(b *testing.B, repo *rig.Repo, name string) (count int, size int64) {
	rig.Check(b, filepath.WalkDir(filepath.Join(repo.Dir, ".git"), func(path string, d fs.DirEntry, err error) error {
		path = filepath.ToSlash(path)
		if err != nil || d.IsDir() || !strings.Contains(path, "/"+name+"/") || strings.Contains(path, "/refs/") {
			return err
		}
		info, err := d.Info()
		if err == nil {
			count, size = count+1, size+info.Size()
		}
		return err
	}))
	return count, size
}
