package mcp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestSeesOtherProcessesAtOnce(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	a := serve(t, r.Dibs("mcp"))
	file := object{"paths": []string{"src/a.go"}}
	a.want("dibs_check", file, "FREE")

	r.Must(0, "claim", "--agent", "bob", "src", "-m", "tidy\nGRANTED \x1b[2J")
	a.want("dibs_check", file, "HELD", `bob ("tidy\nGRANTED \x1b[2J") through src/**`)
	a.want("dibs_claim", claiming("b.go", "src/a.go"), "DENIED", "bob", "dibs_note")
	a.want("dibs_release", object{"patterns": []string{"src"}}, "error: ", "bob")

	r.Must(0, "release", "--agent", "bob")
	r.Git("config", "dibs.ttl", "7m")
	a.want("dibs_claim", claiming("src/a.go"), "GRANTED to main for 7m")
	r.Must(0, "release", "--agent", "bob", "--force", "src/a.go")
	a.want("dibs_check", file, "FREE", "released by force by bob")
}

func TestReleaseAndHandOver(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	alice, bob := serve(t, r.Dibs("mcp", "--agent", "alice")), serve(t, r.Dibs("mcp"), "DIBS_AGENT=bob")
	alice.want("dibs_claim", with(claiming("a.go", "b.go", "c.go"), "ttl", 600), "GRANTED to alice for 10m")
	bob.want("dibs_release", nil, "You hold nothing")
	alice.want("dibs_release", object{"patterns": []string{"a.go"}}, "Released a.go")
	alice.want("dibs_release", object{"patterns": []string{"a.go"}}, "Already ended")
	alice.want("dibs_release", object{"patterns": []string{"b.go"}, "to": "bob"}, "Handed to bob: b.go")
	bob.want("dibs_status", nil, "You are bob", "holds b.go", "note from alice")
	alice.want("dibs_release", object{"all": true}, "Released c.go")
}

func TestArgumentsSentAsStringsOfJSON(t *testing.T) {
	t.Parallel()
	a := serve(t, rig.New(t).Dibs("mcp"))
	a.want("dibs_claim", object{"patterns": `["a.go", "b.go"]`, "reason": "testing"}, "GRANTED")
	a.want("dibs_release", object{"patterns": "a.go"}, "Released a.go")
	a.want("dibs_release", object{"all": "true"}, "Released b.go")
}

func TestBadArgumentsChangeNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	a := serve(t, r.Dibs("mcp"))
	a.want("dibs_claim", claiming("a.go"), "GRANTED")
	for _, bad := range []struct {
		tool string
		args object
		why  string
	}{
		{"dibs_release", object{"paths": []string{"b.go"}}, `no argument "paths"`},
		{"dibs_release", object{"patterns": []string{}}, "nothing was named"},
		{"dibs_release", object{"all": false}, "nothing was named"},
		{"dibs_release", object{"all": true, "patterns": []string{"a.go"}}, "not both"},
		{"dibs_release", object{"to": "nobody"}, "known agents: main"},
		{"dibs_claim", object{"patterns": []string{"b.go"}}, "reason is missing"},
		{"dibs_claim", object{"patterns": "b.go, c.go", "reason": "r"}, "patterns: string[]"},
		{"dibs_claim", object{"patterns": []string{}, "reason": "r"}, "pattern"},
		{"dibs_claim", with(claiming("b.go"), "ttl", "soon"), `bad duration "soon"`},
		{"dibs_claim", with(claiming("b.go"), "ttl", "25h"), "24"},
		{"dibs_claim", claiming("b.go", "../c.go"), "outside"},
		{"dibs_check", object{"paths": []string{}}, "empty"},
		{"dibs_note", object{"message": strings.Repeat("x", 20<<10)}, "16 KiB"},
		{"dibs_lesson_search", object{"query": "x", "limit": -1}, "limit"},
	} {
		a.want(bad.tool, bad.args, "error: ", bad.why)
	}
	if held := leases(r); len(held) != 1 || held[0].Patterns[0] != "a.go" {
		t.Errorf("leases: %+v", held)
	}
}

func TestNotesComeOnceAndInOrder(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	a, bob := serve(t, r.Dibs("mcp")), serve(t, r.Dibs("mcp", "--agent", "bob"))
	const count = 14
	for i := range count {
		bob.want("dibs_note", object{"message": fmt.Sprintf("<%d> %s", i, strings.Repeat("x", 1000))}, "Sent to everyone")
	}
	pushed := a.want("dibs_check", object{"paths": []string{"a.go"}}, "FREE", "9 more unread notes")
	if pushed.Text != pushed.text {
		t.Errorf("a client that shows only structured content would lose notes: %q", pushed.Text)
	}
	page := a.call("dibs_notes", nil)
	if page.More == 0 || len(page.Unread)+page.More != 9 {
		t.Errorf("a page of %d notes, and %d more", len(page.Unread), page.More)
	}
	heard := pushed.text + page.text + a.call("dibs_notes", nil).text + a.want("dibs_notes", nil, "No unread notes").text
	for i, last := 0, -1; i < count; i++ {
		mark := fmt.Sprintf("<%d>", i)
		if at := strings.Index(heard, mark); at <= last || strings.Count(heard, mark) != 1 {
			t.Fatalf("note %d came %d times, or out of order", i, strings.Count(heard, mark))
		}
		last = strings.Index(heard, mark)
	}

	long := strings.Repeat("y", 15<<10)
	bob.want("dibs_note", object{"message": long, "to": "main"}, "Sent to main")
	a.want("dibs_status", nil, "You are main", "dibs_notes")
	a.want("dibs_notes", nil, "note from bob", long)
}

func TestLessonsAndOtherWorktrees(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write("a.txt", "one\n")
	r.Commit("add a")
	other := r.Worktree("other")
	a, b := serve(t, r.Dibs("mcp")), serve(t, other.Dibs("mcp"))

	b.want("dibs_lesson_add", object{"title": "Keep it sorted", "body": "The reader bisects.", "paths": []string{"a.txt"}}, "Wrote", other.Dir)
	a.want("dibs_lesson_search", object{"query": "bisect"}, "1 lesson found", `"The reader bisects.`)
	b.want("dibs_lesson_add", object{"title": "Long", "body": strings.Repeat("verbose words ", 5000)}, "Wrote")
	if got := a.want("dibs_lesson_search", object{"query": "verbose"}, "1 lesson found", "in part"); len(got.text) > 1000 {
		t.Errorf("a result of %d bytes", len(got.text))
	}

	other.Write("a.txt", "two\n")
	a.want("dibs_claim", claiming(filepath.Join(other.Dir, "a.txt")), "GRANTED to main for 30m: a.txt", "changes by other", "Keep it sorted")
	a.want("dibs_conflicts", nil, "0 merge conflicts")
	r.Write("a.txt", "three\n")
	a.want("dibs_conflicts", nil, "1 merge conflict", "a.txt", "other")
}

func TestLongListsAreCounted(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	var files []string
	for i := range 80 {
		files = append(files, fmt.Sprintf("src/%d.go", i))
	}
	r.Must(0, "claim", "--agent", "bob", "src")
	serve(t, r.Dibs("mcp")).want("dibs_claim", claiming(files...), "DENIED", "and 30 more")
}

func TestServerThatOutlivesAnUninstallBringsNothingBack(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	a := serve(t, r.Dibs("mcp"))
	a.want("dibs_claim", claiming("a.go"), "GRANTED")
	r.Must(0, "uninstall", "--yes")
	a.want("dibs_claim", claiming("b.go"), "error: git-dibs has been uninstalled")
	rig.Check(t, a.Close())
	if _, err := os.Stat(filepath.Join(r.Dir, ".git", "dibs")); err == nil || r.Git("for-each-ref", "refs/dibs") != "" {
		t.Error("the private folder or the refs are back")
	}
}
