package faults

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// capped runs git-dibs with at most 1 GiB of data and 20 seconds of processor time.
func capped(repo *rig.Repo, stdin io.Reader, args ...string) rig.Result {
	cmd := exec.Command("sh", append([]string{"-c", `ulimit -d 1048576; ulimit -t 20; exec git-dibs "$@"`, "sh"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdin = repo.Dir, repo.Env, stdin
	return rig.Run(cmd)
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
	many := []string{"claim"}
	for i := range 10_001 {
		many = append(many, fmt.Sprintf("%d.go", i))
	}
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
	} {
		rig.Want(t, capped(repo, endless{}, c.args...), 1, c.limit)
	}
	if refs := repo.Git("for-each-ref", "refs/dibs") + repo.Git("status", "--porcelain"); refs != "" {
		t.Errorf("something was stored: %s", refs)
	}
	if result := capped(repo, io.LimitReader(endless{}, 100<<20), "hook", "claude"); result.Code == 2 || !strings.Contains(result.Stderr, "64 MiB") {
		t.Errorf("a huge payload should be let through: %s", result)
	}
	rig.Want(t, capped(repo, nil, many[:10_001]...), 0, "granted")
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
