package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

const worktrees = 8

func sourceFile(i int) string { return fmt.Sprintf("src/pkg%d/file%d.go", i/100, i) }

// fleet makes eight worktrees of a tree of that many files.
func fleet(b *testing.B, files int) []*rig.Repo { return fleetOf(b, worktrees, files) }

func fleetOf(b *testing.B, worktrees, files int) []*rig.Repo {
	repo := rig.New(b)
	repo.Git("config", "gc.auto", "0")
	repo.Write(".gitignore", "*.log\nbuild/\n")
	for i := range files {
		var text strings.Builder
		for line := range 40 {
			fmt.Fprintf(&text, "// line %d of file %d\n", line, i)
		}
		repo.Write(sourceFile(i), text.String())
	}
	repo.Commit("sources")
	all := []*rig.Repo{repo}
	for i := 1; i < worktrees; i++ {
		all = append(all, repo.Worktree(fmt.Sprint("agent", i)))
	}
	// Git distrusts an index that is no newer than its files.
	time.Sleep(time.Second)
	for _, w := range all {
		w.Git("status", "--porcelain")
	}
	return all
}

// stock replaces the leases with n of them, of which a quarter are globs, by
// rewriting the blob: 10,000 claims would take minutes.
func stock(b *testing.B, repo *rig.Repo, n int, holder func(i int) string) {
	repo.Must(0, "claim", "seed.go")
	var doc map[string]json.RawMessage
	rig.Check(b, json.Unmarshal([]byte(repo.Git("cat-file", "-p", "refs/dibs/leases")), &doc))
	now := time.Now().UTC()
	leases := make([]lease.Lease, n)
	for i := range leases {
		text := fmt.Sprintf("held/pkg%d/file%d.go", i/20, i)
		if i%4 == 0 {
			text = fmt.Sprintf([]string{"lib%d/**", "src/**/gen%d_*.go", "**/*.ext%d"}[i/4%3], i)
		}
		leases[i] = lease.Lease{
			ID: fmt.Sprintf("%016x", uint64(i+1)*0x9e3779b97f4a7c15), Agent: holder(i), Patterns: []string{text},
			Reason: "a reason of ordinary length", CreatedAt: now, ExpiresAt: now.Add(time.Hour),
			Worktree: repo.Dir, Branch: "main", Status: lease.Active,
		}
	}
	doc["leases"], _ = json.Marshal(leases)
	data, _ := json.Marshal(doc)
	path := filepath.Join(b.TempDir(), "blob")
	rig.Check(b, os.WriteFile(path, data, 0o666))
	repo.Git("update-ref", "refs/dibs/leases", repo.Git("hash-object", "-w", path))
	repo.Must(0, "release", "--agent", "nobody")
	repo.Must(0, "note", "stocked") // a write of our own, as there would be
}

func byWorktree(i int) string { return fmt.Sprint("agent", i%worktrees) }

// packObjects adds that many objects, and runs git gc.
func packObjects(b *testing.B, repo *rig.Repo, objects int) {
	var stream strings.Builder
	stream.WriteString("commit refs/heads/bulk\ncommitter bench <bench@example.com> 0 +0000\ndata 0\n")
	for i := range objects {
		fmt.Fprintf(&stream, "M 644 inline %d/%d\ndata 8\n%08d\n", i/1000, i, i)
	}
	cmd := repo.Command("fast-import", "--quiet")
	cmd.Stdin = strings.NewReader(stream.String())
	timed(b, cmd, 0)
}

// fillJournal adds about that many events, by renewing many leases at a time.
func fillJournal(b *testing.B, repo *rig.Repo, events int) {
	const batch = 200
	stock(b, repo, batch, func(int) string { return "history" })
	for range events / batch {
		repo.Must(0, "renew", "--agent", "history")
	}
}
