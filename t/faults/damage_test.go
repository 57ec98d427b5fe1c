package faults

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestDamagedStateIsAnErrorThatDoctorMends(t *testing.T) {
	t.Parallel()
	ref := func(repo *rig.Repo) string { return filepath.Join(repo.Dir, ".git", "refs", "dibs", "leases") }
	for name, damage := range map[string]func(*testing.T, *rig.Repo){
		"not JSON":   func(_ *testing.T, r *rig.Repo) { r.Plant("leases", `{"version":1,"leases":[{"id"`) },
		"no version": func(_ *testing.T, r *rig.Repo) { r.Plant("leases", `{}`) },
		"a bad pattern": func(_ *testing.T, r *rig.Repo) {
			r.Plant("leases", strings.Replace(r.Git("cat-file", "-p", "refs/dibs/leases"), `"a.go"`, `"../a"`, 1))
		},
		"an empty ref": func(t *testing.T, r *rig.Repo) { rig.Check(t, os.WriteFile(ref(r), nil, 0o666)) },
		"a dangling ref": func(t *testing.T, r *rig.Repo) {
			rig.Check(t, os.WriteFile(ref(r), []byte(strings.Repeat("1", 40)+"\n"), 0o666))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := rig.New(t)
			repo.Must(0, "claim", "a.go", "--agent", "alice")
			repo.Must(0, "claim", "b.go", "--agent", "alice")
			damage(t, repo)

			for _, args := range [][]string{{"check", "a.go"}, {"claim", "a.go"}, {"list"}, {"status"}} {
				rig.Want(t, rig.Run(repo.Dibs(args...)), 1, "git dibs doctor")
			}
			if result := edit(repo, "a.go"); result.Code == 2 {
				t.Errorf("the hook should fail open: %s", result)
			}
			rig.Want(t, rig.Run(repo.Dibs("doctor")), 1, "refs/dibs/leases")
			rig.Run(repo.Dibs("doctor", "--fix"))
			repo.Must(2, "check", "a.go")
			repo.Must(2, "check", "b.go")
			repo.Fsck()
		})
	}
}

func TestTruncatedVersionDoesNotStopGC(t *testing.T) {
	t.Parallel()
	repo := rig.New(t)
	truncate := func(id string) {
		object := filepath.Join(repo.Dir, ".git", "objects", id[:2], id[2:])
		rig.Check(t, errors.Join(os.Chmod(object, 0o666), os.Truncate(object, 20)))
	}
	repo.Must(0, "claim", "a.go", "--agent", "alice")
	truncate(repo.Git("rev-parse", "refs/dibs/leases"))
	repo.Must(0, "claim", "b.go", "--agent", "alice")
	repo.Fsck()

	old := repo.Git("rev-parse", "refs/dibs/leases")
	repo.Must(0, "claim", "c.go", "--agent", "alice")
	truncate(old)
	rig.Want(t, rig.Run(repo.Dibs("doctor")), 1, "will stop git gc")
	repo.Must(0, "doctor", "--fix")

	repo.Must(0, "claim", "d.go", "--agent", "alice")
	truncate(repo.Git("rev-parse", "refs/dibs/leases"))
	rig.Want(t, rig.Run(repo.Dibs("doctor")), 1, "from their index")
	repo.Must(0, "doctor", "--fix")
	repo.Git("gc", "--quiet")
	repo.Must(2, "check", "a.go")
	repo.Must(2, "check", "d.go")
}

func TestNewerFormatIsNeverRewritten(t *testing.T) {
	t.Parallel()
	for name, command := range map[string]string{"leases": "claim", "notes": "note"} {
		repo := rig.New(t)
		repo.Must(0, command, "a.go")
		id := repo.Plant(name, `{"version":2,"leases":"of another shape","notes":7}`)
		rig.Want(t, rig.Run(repo.Dibs(command, "b.go")), 1, "upgrade git-dibs")
		rig.Want(t, rig.Run(repo.Dibs("doctor", "--fix")), 1, "newer git-dibs")
		if result := edit(repo, "a.go"); result.Code == 2 {
			t.Errorf("the hook should fail open: %s", result)
		}
		if now := repo.Git("rev-parse", "refs/dibs/"+name); now != id {
			t.Errorf("refs/dibs/%s was rewritten", name)
		}
	}
}

func TestLostJournalSegment(t *testing.T) {
	t.Parallel()
	repo := rig.New(t)
	for range 70 {
		repo.Must(0, "claim", "a.go")
	}
	repo.Git("update-ref", "-d", repo.Git("for-each-ref", "--format=%(refname)", "refs/dibs/journal"))
	repo.Must(0, "claim", "b.go")
	rig.Want(t, rig.Run(repo.Dibs("log", "-n", "100")), 1, "git dibs doctor")
	rig.Run(repo.Dibs("doctor", "--fix"))
	rig.Want(t, rig.Run(repo.Dibs("log", "-n", "100")), 0, "b.go")
}

func TestPrivateFolderIsDisposable(t *testing.T) {
	t.Parallel()
	repo := rig.New(t)
	private := filepath.Join(repo.Dir, ".git", "dibs")
	repo.Must(0, "claim", "a.go", "--agent", "alice")
	repo.Must(0, "note", "hello", "--agent", "alice")

	indexes, _ := filepath.Glob(filepath.Join(private, "index", "*"))
	if len(indexes) != 1 {
		t.Fatalf("indexes = %v, want one", indexes)
	}
	index, err := os.ReadFile(indexes[0])
	rig.Check(t, err)
	rig.Check(t, os.WriteFile(indexes[0], []byte(strings.ReplaceAll(string(index), "a.go", "z.go")), 0o666))
	repo.Must(2, "check", "a.go")

	waiter := repo.Dibs("claim", "a.go", "--wait=1m", "--agent", "bob")
	rig.Check(t, waiter.Start())
	rig.Eventually(t, "bob queues", func() bool { return len(rig.JSON[board.Status](repo, "status").Waiting) > 0 })
	// The waiter may be writing there.
	rig.Eventually(t, "the private folder is deleted", func() bool { return os.RemoveAll(private) == nil })
	rig.Want(t, edit(repo, "a.go"), 2, "alice")
	rig.Want(t, rig.Run(repo.Dibs("notes")), 0, "hello")
	repo.Must(0, "release", "--agent", "alice")
	rig.Check(t, waiter.Wait())
}

func TestMovedOrRemovedWorktree(t *testing.T) {
	t.Parallel()
	repo := rig.New(t)
	moved, removed := repo.Worktree("moved"), repo.Worktree("removed")
	moved.Must(0, "claim", "a.go")
	removed.Must(0, "claim", "b.go")
	rig.Check(t, os.Rename(moved.Dir, moved.Dir+"-by-hand"))
	rig.Check(t, os.RemoveAll(removed.Dir))

	repo.At(moved.Dir+"-by-hand").Must(0, "release", "a.go")
	repo.Must(2, "claim", "b.go")
	for _, args := range [][]string{{"status"}, {"conflicts", "--all"}, {"claim", "a.go"}, {"release", "--force", "b.go"}} {
		if result := rig.Run(repo.Dibs(args...)); result.Code != 0 || result.Stderr != "" {
			t.Errorf("git dibs %v: %s", args, result)
		}
	}
}

func TestClockSteppedBack(t *testing.T) {
	t.Parallel()
	repo, now := rig.New(t), time.Now()
	claim := func(agent string) board.Grant {
		b, err := board.Open(t.Context(), board.Options{Dir: repo.Dir, Env: repo.Env, Agent: agent, Now: func() time.Time { return now }})
		rig.Check(t, err)
		g, err := b.Claim(t.Context(), board.ClaimRequest{Patterns: []string{"a.go"}})
		rig.Check(t, err)
		return g
	}
	first := claim("alice")
	now = now.Add(-time.Hour)
	if claim("bob").Granted {
		t.Error("a lease from the future should stand")
	}
	now = first.Lease.ExpiresAt.Add(-time.Hour) // its term from the step
	if !claim("bob").Granted {
		t.Fatal("the lease should have expired")
	}
	now = now.Add(-time.Hour)
	if claim("alice").Granted {
		t.Error("a lease that was taken over came back to life")
	}
}
