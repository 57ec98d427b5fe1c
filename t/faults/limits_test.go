package faults

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// capped runs git-dibs with at most 1 GiB of data and 20 seconds of processor time.
func capped(repo *rig.Repo, stdin io.Reader, args ...string) rig.Result {
	return rig.Run(cappedCommand(repo, stdin, args...))
}

func cappedCommand(repo *rig.Repo, stdin io.Reader, args ...string) *exec.Cmd {
	cmd := exec.Command("sh", append([]string{"-c", `ulimit -d 1048576; ulimit -t 20; exec git-dibs "$@"`, "sh"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdin = repo.Dir, repo.Env, stdin
	return cmd
}

// endless is input that never ends.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("x", len(p))), nil }

func TestEachLimitIsNamed(t *testing.T) {
	t.Parallel()
	repo := rig.New(t)
	huge := filepath.Join(t.TempDir(), "registry.jsonl")
	rig.Check(t, os.WriteFile(huge, nil, 0o666))
	rig.Check(t, os.Truncate(huge, 256<<20+1))
	longLine := filepath.Join(t.TempDir(), "registry.jsonl")
	rig.Check(t, os.WriteFile(longLine, []byte(strings.Repeat("x", 16<<20+1)), 0o666))
	repo.Git("config", "dibs.pool.port", "0-999999999")
	many := append([]string{"claim"}, rig.Numbered(10_001, "%d.go")...)
	for _, c := range []struct {
		limit string
		args  []string
	}{
		{"10,000", many},
		{"4 KiB", []string{"claim", strings.Repeat("a/", 2100) + "b.go"}},
		{"256", []string{"claim", strings.Repeat("{a,b}", 40)}},
		{"64 wildcards", []string{"claim", strings.Repeat("*a", 2000)}},
		{"64 wildcards", []string{"check", strings.Repeat("*a", 65)}},
		{"1 KiB", []string{"claim", "*" + strings.Repeat("a", 1025)}},
		{"24 hours", []string{"claim", "a.go", "--ttl", "25h"}},
		{"128 bytes", []string{"claim", "--resource", strings.Repeat("x", 129)}},
		{"1 KiB", []string{"claim", "a.go", "-m", strings.Repeat("x", 1025)}},
		{"16 KiB", []string{"note", strings.Repeat("x", 16<<10+1)}},
		{"128 bytes", []string{"claim", "a.go", "--agent", strings.Repeat("x", 129)}},
		{"1 MiB", []string{"lesson", "add", "long"}},
		{"256 MiB", []string{"import", huge}},
		{"16 MiB", []string{"import", longLine}},
		{"20,000", []string{"import", repo.Registry(20_001, "src/%d.go")}},
		{"65,536", []string{"claim", "--resource", "port"}},
		{"16 MiB", []string{"mcp"}},
	} {
		rig.Want(t, capped(repo, endless{}, c.args...), 1, c.limit)
	}
	if refs := repo.Git("for-each-ref", "refs/dibs") + repo.Git("status", "--porcelain"); refs != "" {
		t.Errorf("something was stored: %s", refs)
	}
	if result := capped(repo, io.LimitReader(endless{}, 100<<20), "hook", "claude"); result.Code == 2 || !strings.Contains(result.Stderr, "64 MiB") {
		t.Errorf("a huge payload should be let through: %s", result)
	}
	longID := strings.NewReader(`{"session_id":"` + strings.Repeat("x", 1025) + `","tool_name":"Edit","tool_input":{"file_path":"a.go"}}`)
	rig.Want(t, capped(repo, longID, "hook", "claude"), 0, "1 KiB")
	rig.Want(t, capped(repo, nil, many[:10_001]...), 0, "granted")
	rig.Want(t, capped(repo, nil, "claim", strings.Repeat("*a", 64), "*"+strings.Repeat("a", 1024)), 0, "granted")

	repo.Write(".dibs/config", "")
	rig.Check(t, os.Truncate(filepath.Join(repo.Dir, ".dibs", "config"), 16<<20+1))
	rig.Want(t, capped(repo, nil, "list"), 1, "16 MiB")
}

func TestAnMCPRequestOverHTTPIsLimited(t *testing.T) {
	t.Parallel()
	server := cappedCommand(rig.New(t), nil, "mcp", "--http", "0")
	server.Env = append([]string{"DIBS_MCP_TOKEN=a-token-for-this-test"}, server.Env...)
	stdout, err := server.StdoutPipe()
	rig.Check(t, errors.Join(err, server.Start()))
	t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	var url string
	_, err = fmt.Fscanln(stdout, &url)
	rig.Check(t, err)
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, io.LimitReader(endless{}, 4<<20+1))
	rig.Check(t, err)
	req.Header = http.Header{
		"Authorization": {"Bearer a-token-for-this-test"}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
	}
	res, err := http.DefaultClient.Do(req)
	rig.Check(t, err)
	defer res.Body.Close()
	if res.StatusCode != http.StatusRequestEntityTooLarge {
		t.Errorf("got %s", res.Status)
	}
}

func TestFullNotesRefuseOneMore(t *testing.T) {
	t.Parallel()
	repo, text := rig.New(t), strings.Repeat("x", 16<<10)
	note := fmt.Sprintf(`{"id":"%%d","from":"alice","message":%q,"created_at":%q}`, text, time.Now().Format(time.RFC3339))
	repo.Plant("notes", `{"version":1,"notes":[`+strings.Join(rig.Numbered(1023, note), ",")+`]}`)
	rig.Want(t, capped(repo, nil, "note", text), 1, "16 MiB")
}

func TestAnImportOfSeveralBatchesGrantsEachClaimOnce(t *testing.T) {
	t.Parallel()
	repo := rig.New(t)
	registry := repo.Registry(2100, "src/%d/**")
	repo.Must(0, "claim", "src/2000/a.go")
	var imports sync.WaitGroup
	for range 2 {
		imports.Go(func() { rig.Want(t, capped(repo, nil, "import", registry), 2, " 1 denied") })
	}
	imports.Wait()
	if leases := strings.Count(repo.Git("cat-file", "-p", "refs/dibs/leases"), `"fixed":true`); leases != 2099 {
		t.Errorf("%d leases were imported, want 2099", leases)
	}
}

func TestEachHoldStoresOnlyItsOwnWork(t *testing.T) {
	t.Parallel()
	trunk, files := rig.New(t), rig.Numbered(200, "%d.go")
	repo := trunk.Worktree("alice")
	repo.PlantLeases(len(files), func(i int, l *lease.Lease) {
		l.Patterns = files[i : i+1]
		repo.Write(files[i], "new\n")
	})
	rig.Want(t, capped(repo, nil, "release", "--when-merged"), 0, "")
	trunk.Must(2, "check", "199.go")
	if size := len(repo.Git("cat-file", "-p", "refs/dibs/leases")); size > len(files)<<10 {
		t.Errorf("%d holds take %d bytes", len(files), size)
	}
}

func TestFullLedgerRefusesOnlyGrowth(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		limit            string
		leases, patterns int
		reason           string
	}{
		{"20,000", 20_000, 1, ""},
		{"100,000", 10, 10_000, ""},
		{"16 MiB", 14_000, 1, strings.Repeat("x", 1000)},
	} {
		repo := rig.New(t)
		var leases []string
		for i := range c.leases {
			var patterns []string
			for j := range c.patterns {
				patterns = append(patterns, fmt.Sprintf(`"%d/%d.go"`, i, j))
			}
			leases = append(leases, fmt.Sprintf(`{"id":"%016x","agent":"agent%d","patterns":[%s],"reason":%q,"expires_at":"2999-01-01T00:00:00Z","status":"active"}`,
				i, i%2, strings.Join(patterns, ","), c.reason))
		}
		repo.Plant("leases", `{"version":1,"leases":[`+strings.Join(leases, ",")+`]}`)
		rig.Want(t, capped(repo, nil, "claim", "a.go"), 1, c.limit)
		rig.Want(t, capped(repo, nil, "check", "1/0.go"), 2, "agent1")
		rig.Want(t, capped(repo, nil, "release", "--agent", "agent1"), 0, "released")
		rig.Want(t, capped(repo, nil, "claim", "a.go"), 0, "granted")
	}
}

// An earlier release granted these globs.
func TestStoredGlobsThatAreOverTheLimitsStillWork(t *testing.T) {
	t.Parallel()
	repo := rig.New(t)
	globs := []string{
		strings.Repeat("*a", 2000) + "*b*",
		strings.Repeat("**/a/", 800) + "b*",
		strings.Repeat("{*a,a*}", 8) + strings.Repeat("*a", 100) + "b*",
	}
	repo.PlantLeases(len(globs), func(i int, l *lease.Lease) { l.Patterns = globs[i : i+1] })
	for _, file := range []string{strings.Repeat("a", 250), strings.Repeat("a/", 500) + "a"} {
		if result := capped(repo, editPayload(repo, file), "hook", "claude"); result.Code != 0 || result.Stderr != "" {
			t.Errorf("%.2000s", result)
		}
	}
	rig.Want(t, capped(repo, nil, "claim", "**/*.go"), 2, "alice")
	rig.Want(t, capped(repo, nil, "release", globs[0], "--agent", "alice"), 0, "released")
}
