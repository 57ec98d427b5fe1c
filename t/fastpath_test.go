package t

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// Once the caches are warm, hooks start git only for a file that someone else has changed too.
func TestUsualHooksStartNoProcess(t *testing.T) {
	t.Parallel()
	repo := rig.New(t)
	for _, file := range []string{"ours.txt", "also-ours.txt", "both.txt"} {
		repo.Write(file, "1\n2\n3\n4\n5\n")
	}
	repo.Commit("files")
	ann, bob := repo.Worktree("ann"), repo.Worktree("bob")
	bob.Write("both.txt", "1\n2\n3\n4\nbob\n")
	bob.Commit("bob")
	repo.Git("branch", "bobs-copy", "bob")
	repo.Git("gc", "--quiet")

	spy := newSpy(t, repo)
	hook := func(event, tool, file string) {
		spy.dibs(ann, 0, fmt.Sprintf(`{"session_id":"s","hook_event_name":%q,"tool_name":%q,"tool_input":{"file_path":%q}}`, event, tool, file), "hook", "claude")
	}
	edit := func(file string) {
		hook("PreToolUse", "Edit", file)
		ann.Write(file, "ann\n2\n3\n4\n5\n")
		hook("PostToolUse", "Edit", file)
	}
	read := func() { hook("PostToolUse", "Read", "both.txt") }
	// The times of refs that have only just been written are not trusted.
	rig.Eventually(t, "a tool that changes nothing starts no process", func() bool { read(); return len(spy.calls()) == 0 })
	edit("ours.txt")
	hook("Stop", "", "")
	if len(spy.calls()) == 0 {
		t.Error("the end of a turn with an edit did not run git status")
	}
	read()
	hook("Stop", "", "")
	edit("also-ours.txt")
	if calls := spy.calls(); len(calls) > 0 {
		t.Errorf("git ran: %s", calls)
	}
	if saved := ann.Must(0, "recover"); !strings.Contains(saved, "also-ours.txt") {
		t.Errorf("the edit was not saved:\n%s", saved)
	}
	if edit("both.txt"); !strings.Contains(strings.Join(spy.calls(), ""), "merge-tree") {
		t.Error("a file that both have changed was not merged")
	}
}

func TestOnlyASharedCheckoutIsScannedAfterACommand(t *testing.T) {
	t.Parallel()
	repo := rig.New(t)
	repo.Write("a.txt", "a\n")
	repo.Commit("a")
	spy := newSpy(t, repo)
	scans := func(session, command string) int {
		for _, event := range []string{"PreToolUse", "PostToolUse"} {
			spy.dibs(repo, 0, fmt.Sprintf(`{"session_id":%q,"hook_event_name":%q,"tool_name":"Bash","tool_input":{"command":%q}}`, session, event, command), "hook", "claude")
		}
		return strings.Count(strings.Join(spy.calls(), " "), `"status"`)
	}
	for _, tt := range []struct {
		session, command string
		want             int
	}{{"ann", "make", 0}, {"ann", "git reset --hard", 1}, {"bob", "ls", 0}, {"ann", "make", 1}, {"ann", "git reset --hard", 1}, {"ann", "grep -r x . | wc -l", 0}} {
		if got := scans(tt.session, tt.command); got != tt.want {
			t.Errorf("%s ran %q, and git status ran %d times, want %d", tt.session, tt.command, got, tt.want)
		}
	}
}

// Reading a file runs its clean filter, which here leaves a mark.
func TestConflictsReadsOnlyFilesOnBothSides(t *testing.T) {
	t.Parallel()
	repo, marks := rig.New(t), t.TempDir()
	repo.Write(".gitattributes", "*.bin filter=mark\n")
	repo.Commit("attributes")
	repo.Git("config", "filter.mark.clean", "touch '"+marks+"'/%f; cat")
	ann, bob := repo.Worktree("ann"), repo.Worktree("bob")
	ann.Write("both.bin", "ann\n")
	bob.Write("both.bin", "bob\n")
	ann.Write("ann.bin", "ann\n")
	bob.Write("bob.bin", "bob\n")
	ann.Must(2, "conflicts")
	if read, _ := fs.Glob(os.DirFS(marks), "*"); !slices.Equal(read, []string{"both.bin"}) {
		t.Errorf("conflicts read %v", read)
	}
}
