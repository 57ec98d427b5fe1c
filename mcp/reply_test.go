package mcp

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/lease"
)

func TestListCountsWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	for n, last := range map[int]string{maxItems: "0", maxItems + 3: "and 3 more"} {
		var r reply
		listed := list(&r, make([]int, n), strconv.Itoa)
		if got := r.lines[len(r.lines)-1]; len(listed) != maxItems || got != last {
			t.Errorf("of %d items, %d were listed and the last line is %q", n, len(listed), got)
		}
	}
}

func TestNotesThatFit(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct{ notes, bytes, want int }{
		{0, 1, 0},
		{maxItems + 1, 1, maxItems},
		{10, noteBytes / 8, 7}, // the author's name takes room too
	} {
		notes := slices.Repeat([]lease.Note{{From: "bob", Message: strings.Repeat("x", tt.bytes)}}, tt.notes)
		if got := notesThatFit(notes); got == nil || len(got) != tt.want {
			t.Errorf("of %d notes of %d bytes, %d fit; want %d, and never nil", tt.notes, tt.bytes, len(got), tt.want)
		}
	}
	huge := lease.Note{From: "bob", Message: strings.Repeat("x", 2*noteBytes)}
	if got := notesThatFit([]lease.Note{huge, huge}); len(got) != 1 {
		t.Errorf("%d huge notes fit, want the first alone", len(got))
	}
}

func TestWarningsAreFewAndDistinct(t *testing.T) {
	t.Parallel()
	var c call
	for _, n := range []int{1, 1, 2, 3, 4} {
		c.warn(fmt.Errorf("trouble %d", n))
	}
	want := []string{"warning: trouble 1", "warning: trouble 2", "warning: trouble 3"}
	if got := c.warningsAndNews(t.Context()); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestErrorTextIsOneShortLine(t *testing.T) {
	t.Parallel()
	got := errorText(errors.New("a\nb\x1b" + strings.Repeat("x", 5000)))
	if !strings.HasPrefix(got, `a b\x1b`) || len(got) != 2000 {
		t.Errorf("got %d bytes: %.20q", len(got), got)
	}
}

func TestOwnLeasesComeFirst(t *testing.T) {
	t.Parallel()
	var ids string
	for _, l := range ownFirst([]lease.Lease{{ID: "1", Agent: "bob"}, {ID: "2", Agent: "me"}, {ID: "3", Agent: "bob"}, {ID: "4", Agent: "me"}}, "me") {
		ids += l.ID
	}
	if ids != "2413" {
		t.Errorf("the order is %s", ids)
	}
}

func TestLockNamesTheFileThatWasAskedFor(t *testing.T) {
	t.Parallel()
	c := &call{arguments: arguments{Filepath: "./asked.go"}}
	for patterns, want := range map[string]string{
		`app/\[id\].go`:     "app/[id].go",
		"**/*.go":           "./asked.go",
		"other.go asked.go": "./asked.go",
	} {
		if got := c.lockIn(lease.Lease{Patterns: strings.Fields(patterns)}).Filepath; got != want {
			t.Errorf("in a lease of %s, the lock is on %s, want %s", patterns, got, want)
		}
	}
}
