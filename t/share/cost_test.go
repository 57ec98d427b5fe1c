package share

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestWorktreesClaimWithOnePushEachAtMost(t *testing.T) {
	t.Parallel()
	p, c := aloneBehindProxy(t)
	c.Must(0, "sync")
	before := p.connections.Load()
	c.Must(0, "claim", "first.go")
	c.Must(0, "check", "free.go")
	c.Must(0, "release", "first.go")
	if n := p.connections.Load() - before; n < 2 || n > 3 { // the check fetches only if the machine is slow
		t.Errorf("a claim, a check and a release made %d connections", n)
	}

	before = p.connections.Load()
	var worktrees []*rig.Repo
	for i := range 4 {
		worktrees = append(worktrees, c.Worktree(fmt.Sprint("tree", i)))
	}
	var claims sync.WaitGroup
	for i, w := range worktrees {
		claims.Go(func() {
			rig.Want(t, rig.Run(w.Dibs("claim", fmt.Sprint("dir", i), "--json")), 0, `"provisional": false`)
		})
	}
	claims.Wait()
	if n := p.connections.Load() - before; n > 4 {
		t.Errorf("4 worktrees made %d connections", n)
	}
}

func TestALostReplyIsNoOutage(t *testing.T) {
	t.Parallel()
	p, c, other := behindProxy(t)
	p.set(fault{loseReply: true})
	rig.Want(t, rig.Run(c.Dibs("claim", "src", "--json")), 0, `"provisional": false`)
	if n := strings.Count(other.Must(0, "sync")+other.Must(0, "log"), "src/**"); n != 1 || p.lostReplies.Load() != 1 {
		t.Errorf("the claim arrived %d times, in %d pushes", n, p.lostReplies.Load())
	}
}

func TestRemoteAndClonesStayBounded(t *testing.T) {
	t.Parallel()
	remote, a, b := pair(t)
	var skew time.Duration
	writer, reader := open(t, a, "alice", &skew), open(t, b, "bob", &skew)

	// Each claim is large enough to seal a segment, and each day starts a new one.
	var patterns []string
	for i := range 300 {
		patterns = append(patterns, fmt.Sprintf("%s/%d.go", strings.Repeat("deep/", 50)[:249], i))
	}
	for range rig.Scale(12, 100) {
		skew += 25 * time.Hour
		_, err := writer.Claim(t.Context(), board.ClaimRequest{Patterns: patterns})
		rig.Check(t, err)
		rig.Check(t, reader.Sync(t.Context()))
	}

	if names := strings.Fields(remote.Git("ls-tree", "-r", "--name-only", sharedRef)); len(names) != 1+4 {
		t.Errorf("want the leases and four segments on the remote, got %v", names)
	}
	if n := remote.Git("rev-list", "--count", sharedRef); n != "1" {
		t.Errorf("the remote's ref keeps %s commits", n)
	}
	cached := 0
	rig.Check(t, filepath.WalkDir(filepath.Join(b.Dir, ".git", "dibs", "remote"), func(_ string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			cached++
		}
		return err
	}))
	if cached > 10*5+4 { // ten commits, each with two trees and two new blobs
		t.Errorf("fetching has left %d files in the clone", cached)
	}
	if kinds := b.Git("cat-file", "--batch-all-objects", "--batch-check=%(objecttype)"); strings.Count(kinds, "commit") != 2 {
		t.Error("fetched commits are among the user's objects")
	}
}
