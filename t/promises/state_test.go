package promises

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// written is when the fixture's last write was made.
var written = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// TestFormat1 opens what format 1 stored: a shared clone that went offline with
// a claim and a note unsent, its remote, and a lesson. The fixture never changes.
func TestFormat1(t *testing.T) {
	t.Parallel()
	fixture, err := filepath.Abs(filepath.Join("testdata", "format1"))
	rig.Check(t, err)
	old, joiner, remote := rig.New(t), rig.New(t), rig.New(t)
	rig.Check(t, fs.WalkDir(os.DirFS(filepath.Join(fixture, "clone")), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			old.Git("update-ref", "refs/dibs/"+name, old.Git("hash-object", "-w", filepath.Join(fixture, "clone", name)))
		}
		return err
	}))
	rig.Check(t, os.CopyFS(filepath.Join(old.Dir, ".dibs", "lessons"), os.DirFS(filepath.Join(fixture, "lessons"))))
	rig.Check(t, os.CopyFS(remote.Dir, os.DirFS(filepath.Join(fixture, "remote"))))
	remote.Git("add", "-A")
	remote.Git("update-ref", "refs/dibs/shared", remote.Git("commit-tree", "-m", "state", remote.Git("write-tree")))
	for _, clone := range []*rig.Repo{old, joiner} {
		clone.Git("remote", "add", "origin", remote.Dir)
	}
	old.Git("config", "dibs.remote", "origin")

	lines := contents(t, "clone", open(t, old))
	lessons, err := open(t, old).Lessons().List()
	rig.Check(t, err)
	for _, l := range lessons {
		lines = append(lines, fmt.Sprintf("lesson %s %q %q %q %s %s %q", l.Slug, l.Title, l.Tags, l.Paths, l.Agent, l.CreatedAt.Format(time.RFC3339), l.Body))
	}
	rig.Check(t, open(t, old).Sync(t.Context()))
	rig.Check(t, open(t, joiner).Share(t.Context(), "origin", ""))
	keep(t, "format1.txt", append(lines, contents(t, "joiner", open(t, joiner))...))
}

func open(t *testing.T, repo *rig.Repo) *board.Board {
	b, err := board.Open(t.Context(), board.Options{Dir: repo.Dir, Env: repo.Env, Agent: "bob", Now: func() time.Time { return written }})
	rig.Check(t, err)
	return b
}

// contents lists what a board shows to bob.
func contents(t *testing.T, name string, b *board.Board) (lines []string) {
	status, err := b.Status(t.Context())
	rig.Check(t, err)
	for _, l := range status.Leases {
		text, err := json.Marshal(l)
		rig.Check(t, err)
		lines = append(lines, flatten(t, name+" lease "+l.ID, text, func(path, value string) string { return path + " " + value })...)
	}
	for _, a := range status.Agents {
		lines = append(lines, fmt.Sprintf("%s agent %s %q", name, a.Name, a.Client))
	}
	inbox, err := b.Notes(t.Context())
	rig.Check(t, err)
	for _, n := range inbox.All {
		lines = append(lines, fmt.Sprintf("%s note %s from %s to %q: %q", name, n.ID, n.From, n.To, n.Message))
	}
	for _, n := range inbox.Unread {
		lines = append(lines, name+" unread "+n.ID)
	}
	events, err := b.Log(t.Context(), -1)
	rig.Check(t, err)
	for _, e := range events {
		lines = append(lines, fmt.Sprintf("%s event %s %s %s", name, e.ID, e.Kind, e.Agent))
	}
	news, err := b.Notices(t.Context())
	rig.Check(t, err)
	for _, loss := range news.Losses {
		lines = append(lines, fmt.Sprintf("%s loss %s %s by %s", name, loss.Lease.ID, loss.Cause, loss.By))
	}
	return lines
}
