package t

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// Every other agent's edit may be waiting for the writers' lock, so git runs under
// it only to move a ref. In a SHA-256 repository it does, which shows that the spy works.
func TestGitRunsOutsideTheWritersLock(t *testing.T) {
	t.Parallel()
	repo := rig.New(t, "--object-format=sha256")
	repo.Write(".gitignore", "*.{log,tmp}\n") // a rule that only git can interpret
	repo.Commit("ignore")
	alice, bob := repo.Worktree("alice"), repo.Worktree("bob")

	spy := newSpy(t, repo)
	dibs := spy.dibs
	edit := func(file string) string {
		return `{"session_id":"s","tool_name":"Edit","tool_input":{"file_path":"` + file + `"}}`
	}
	hold := func(file string) {
		alice.Write(file, "alice\n")
		alice.Commit(file)
		dibs(alice, 0, "", "claim", file)
		dibs(alice, 0, "", "release", "--when-merged", file)
	}

	hold("a.txt")
	dibs(bob, 2, "", "claim", "a.txt")
	dibs(bob, 2, "", "claim", "a.txt", "--wait=1ms")
	dibs(bob, 2, edit("a.txt"), "hook", "claude")
	dibs(bob, 0, edit("b.txt"), "hook", "claude")
	bob.Write("a.txt", "bob\n")
	bob.Git("add", "a.txt")
	dibs(bob, 2, "", "hook", "pre-commit")
	bob.Commit("in spite of the hold")
	dibs(bob, 0, "", "hook", "post-commit")
	dibs(bob, 0, "", "import", os.DevNull)
	repo.Git("merge", "--quiet", "alice")
	dibs(bob, 0, "", "claim", "a.txt")

	repo.Git("init", "--quiet", "--bare", "--object-format=sha256", "../remote.git")
	repo.Git("remote", "add", "origin", "../remote.git")
	repo.Git("push", "--quiet", "origin", "main")
	repo.Git("config", "dibs.unmerged", "off") // or the search would run beside a claim's push
	dibs(alice, 0, "", "share", "origin")
	hold("c.txt")
	repo.Git("merge", "--quiet", "alice")
	repo.Git("push", "--quiet", "origin", "main")
	dibs(alice, 0, "", "sync")
	dibs(bob, 0, "", "release")
	dibs(bob, 0, "", "uninstall", "--yes")

	lines := spy.calls()
	for _, want := range []string{`true .*"update-ref"`, `false .*"merge-base"`, `false .*"check-ignore"`, `false .*"for-each-ref"`} {
		if !slices.ContainsFunc(lines, regexp.MustCompile("^locked="+want).MatchString) {
			t.Errorf("the spy never saw locked=%s", want)
		}
	}
	for _, line := range lines {
		if strings.HasPrefix(line, "locked=true") && !strings.Contains(line, `"update-ref"`) {
			t.Errorf("git ran under the writers' lock: %s", line)
		}
	}
}
