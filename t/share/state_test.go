package share

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// plant makes the remote's ref hold those blobs, as anyone who can push might.
func plant(t *testing.T, remote *rig.Repo, blobs map[string]string) {
	git := func(input string, args ...string) string {
		cmd := remote.Command(args...)
		cmd.Stdin = strings.NewReader(input)
		out, err := cmd.Output()
		rig.Check(t, err)
		return strings.TrimSpace(string(out))
	}
	var tree strings.Builder
	for name, content := range blobs {
		fmt.Fprintf(&tree, "100644 blob %s\t%s\n", git(content, "hash-object", "-w", "--stdin"), name)
	}
	remote.Git("update-ref", sharedRef, git("", "commit-tree", git(tree.String(), "mktree")))
}

func ledgerOf(leases ...string) string {
	return `{"version":1,"leases":[` + strings.Join(leases, ",") + `]}`
}

func leaseOf(pattern, more string) string {
	return fmt.Sprintf(`{"id":"1","agent":"eve","origin":"e","patterns":[%q],"expires_at":"2999-01-01T00:00:00Z"%s}`, pattern, more)
}

func TestBadRemoteStateIsRefused(t *testing.T) {
	t.Parallel()
	remote, a, _ := pair(t)
	a.Must(0, "claim", "mine.go")
	for _, bad := range []struct{ name, content, says string }{
		{"leases", "<html>", "damaged"},
		{"leases", `{"version":99}`, "upgrade git-dibs"},
		{"leases", ledgerOf(leaseOf("../outside", "")), "damaged"},
		{"leases", ledgerOf(leaseOf("a", ""), leaseOf("b", "")), "twice"},
		{"leases", ledgerOf(leaseOf("a", `,"reason":"`+strings.Repeat("x", 2000)+`"`)), "1 KiB"},
		{"leases", ledgerOf() + strings.Repeat(" ", 18<<20), "16 MiB"},
		{"leases", `{"version":1,"journal":{"segments":[{"name":"../../config"}]}}`, "segment"},
		{"notes", `{"version":1,"notes":[{"id":"1","from":"eve","message":"` + strings.Repeat("x", 17<<10) + `"}]}`, "16 KiB"},
		{"not a name", "", "does not hold shared blobs"},
	} {
		blobs := map[string]string{"leases": ledgerOf()}
		blobs[bad.name] = bad.content
		plant(t, remote, blobs)
		before := remote.Git("rev-parse", sharedRef)
		rig.Want(t, rig.Run(a.Dibs("claim", "src")), 1, bad.says)
		if remote.Git("rev-parse", sharedRef) != before {
			t.Errorf("state that gave %q was overwritten", bad.says)
		}
	}
	rig.Want(t, rig.Run(a.Dibs("doctor")), 1, "delete that ref")
	remote.Git("update-ref", "-d", sharedRef)
	a.Must(0, "sync")
	if leases := rig.JSON[[]lease.Lease](a, "list"); len(leases) != 1 || leases[0].Provisional {
		t.Errorf("want the one lease from before, confirmed; got %+v", leases)
	}
}

func TestOddRemoteStateIsTamed(t *testing.T) {
	t.Parallel()
	remote, a, _ := pair(t)
	plant(t, remote, map[string]string{"leases": ledgerOf(leaseOf("src/**", `,"reason":"\u001b[2J","session":"secret-session"`))})
	if said := a.Must(2, "claim", "src"); strings.Contains(said, "\x1b") {
		t.Errorf("an escape reached the terminal: %q", said)
	}
	if l := rig.JSON[[]lease.Lease](a, "list")[0]; time.Until(l.ExpiresAt) > lease.MaxTTL+time.Minute {
		t.Errorf("a lease lasts until %s", l.ExpiresAt)
	}
	rig.Want(t, hook(a, "PreToolUse", "src/a.go"), 2, "eve") // it cannot pass for this session's
}

func TestNothingPrivateLeavesTheMachine(t *testing.T) {
	t.Parallel()
	remote, a, b := pair(t)
	a.Env = append(a.Env, "TOKEN=secret-environment")
	a.Git("config", "dibs.autoClaim", "everywhere")
	a.Git("switch", "--quiet", "-c", "feature")
	rig.Want(t, hook(a, "PreToolUse", "src/new.go"), 0, "")
	a.Must(0, "claim", filepath.Join(a.Dir, "src", "a.go"), "--agent", "alice")
	a.Write("src/a.go", "secret-content\n")
	a.Commit("change")
	a.Must(0, "hook", "post-commit")
	a.Must(0, "release", "--when-merged", "--agent", "alice")
	a.Must(0, "run", "docs", "--", a.Bin, "version")
	b.Must(0, "claim", "lib", "--agent", "bob")
	a.Must(2, "claim", "lib", "--wait=10ms")
	a.Must(0, "claim", "given.go")
	a.Must(0, "release", "given.go", "--to", "bob")
	a.Must(0, "sync")

	// Every version that was ever pushed is still among the remote's objects.
	all := remote.Git("cat-file", "--batch-all-objects", "--batch")
	for _, shared := range []string{`"event":"commit"`, `"event":"wait"`, `"hold":`, `"traces":`, "src/new.go", `"worktree":"a"`} {
		if !strings.Contains(all, shared) {
			t.Errorf("the remote lacks %s", shared)
		}
	}
	for _, private := range []string{"secret-", filepath.Dir(a.Dir), filepath.Dir(a.Bin), `"pid"`, `"process"`, `"session`, `"link"`, `"home"`} {
		if i := strings.Index(all, private); i >= 0 {
			t.Errorf("the remote has %s, in %.200s", private, all[max(0, i-100):])
		}
	}
}

func TestDoctorReportsAClockThatIsOut(t *testing.T) {
	t.Parallel()
	for skew, says := range map[time.Duration]string{10 * time.Second: "", 10 * time.Minute: "ahead of", -10 * time.Minute: "behind"} {
		_, a, b := pair(t)
		odd := open(t, b, "bob", &skew)
		_, err := odd.Claim(t.Context(), board.ClaimRequest{Patterns: []string{"src"}})
		rig.Check(t, err)
		problems := open(t, a, "alice", new(time.Duration)).Diagnose(t.Context())
		if says == "" && len(problems) > 0 || says != "" && (len(problems) != 1 || !strings.Contains(problems[0].What, says)) {
			t.Errorf("with a clock %s ahead: %+v", skew, problems)
		}
		if skew < 0 && len(odd.Diagnose(t.Context())) != 1 {
			t.Error("the slow machine does not notice")
		}
	}
}

// A server or a waiter outlives the setting that it started with.
func TestAnOpenBoardFollowsTheSetting(t *testing.T) {
	t.Parallel()
	remote := newRemote(t)
	a, b := clone(remote, "a", remote.Dir), clone(remote, "b", remote.Dir)
	old := open(t, a, "alice", new(time.Duration))
	claim := func(pattern string) bool {
		g, err := old.Claim(t.Context(), board.ClaimRequest{Patterns: []string{pattern}})
		rig.Check(t, err)
		return g.Granted
	}
	a.Must(0, "share", "origin")
	b.Must(0, "share", "origin")
	b.Must(0, "claim", "src")
	if claim("src") {
		t.Error("it ignored 'share'")
	}
	a.Must(0, "share", "--off")
	if !claim("docs") {
		t.Error("it lost its way after 'share --off'")
	}
	b.Must(0, "claim", "docs")
}
