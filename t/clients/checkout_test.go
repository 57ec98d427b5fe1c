//go:build linux

package clients

import (
	"regexp"
	"strings"
	"testing"
)

func TestNeighboursLoseNoWork(t *testing.T) {
	forEachClient(t, func(t *testing.T, w *world) {
		w.repo.Write("both.txt", twoEnds)
		w.repo.Write("tidy.sh", "git checkout -q -- .\n")
		w.repo.Commit("second")
		w.repo.Git("branch", "other")
		w.dibs("init", "--all")
		const bothLines = "alice\n2\n3\n4\n5\n6\nbob"

		alice, bob := w.start(w.repo), w.start(w.repo)
		alice.edit("both.txt", "top", "alice")
		name := w.holder("both.txt")
		w.dibs("release", "--force", "both.txt") // as the end of her turn would, which here ends her session too
		bob.edit("both.txt", "bottom", "bob")
		w.wantIn(bob.shell("git checkout -- both.txt"), "denied", name)
		w.wantFile(w.repo, "both.txt", bothLines)

		w.wantIn(bob.shell("git switch other"), name+" is at work in this checkout", "git worktree add")
		if branch := w.repo.Git("branch", "--show-current"); branch != "main" {
			t.Errorf("the checkout is on %s", branch)
		}

		bob.shell("sh tidy.sh")
		w.wantFile(w.repo, "both.txt", strings.TrimSpace(twoEnds))
		told := alice.shell("ls")
		command := regexp.MustCompile(`git dibs recover --from \w+ --merge :/both.txt`).FindString(told)
		if command == "" {
			t.Fatalf("no way to recover in: %s", told)
		}
		w.dibs(strings.Fields(command)[2:]...)
		w.wantFile(w.repo, "both.txt", bothLines)
		alice.finish()
		bob.finish()
	})
}
