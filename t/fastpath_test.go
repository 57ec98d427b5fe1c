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
	if edit("both.txt"); !strings.Contains(strings.Join(spy.calls(), ""), "merge-tree") {
		t.Error("a file that both have changed was not merged")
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
