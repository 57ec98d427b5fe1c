package tui

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func rowsOf(keys string) (rows []row) {
	for key := range strings.FieldsSeq(keys) {
		rows = append(rows, row{key: key, cells: []cell{{text: key}}})
	}
	return rows
}

func TestPaneScrollsAndKeepsItsSelection(t *testing.T) {
	t.Parallel()
	p := pane{columns: []column{stretch}}
	for _, step := range []struct {
		why, rows string
		move      int
		want      string
	}{
		{"it starts at the top", "c d e f g", 0, ">c d e"},
		{"the cursor stays at the top until it is moved", "b c d e f g", 0, ">b c d"},
		{"it scrolls only as far as it must", "", 3, "c d >e"},
		{"the cursor moves within the rows shown", "", -1, "c >d e"},
		{"a new row moves nothing on the screen", "a b c d e f g", 0, "c >d e"},
		{"it stops at the end", "", 100, "e f >g"},
		{"the selected row can go", "a b c d", 0, "b c >d"},
		{"it stops at the top", "", -100, ">a b c"},
		{"and then stays there", "z a b c d", 0, ">z a b"},
	} {
		if step.move != 0 {
			p.move(step.move)
		} else {
			p.fill(rowsOf(step.rows), filter{})
		}
		drawn := ansi.Strip(strings.Join(p.draw(newTheme(false), 10, 3, true), " "))
		if got := strings.Join(strings.Fields(drawn), " "); got != step.want {
			t.Fatalf("%s: got %q, want %q", step.why, got, step.want)
		}
	}
}

func TestDivide(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		room    int
		wants   []int
		weights map[int]int
		want    []int
	}{
		{10, []int{2, 3}, nil, []int{2, 3}},
		{7, []int{1, 9, 9}, nil, []int{1, 3, 3}},
		{8, []int{9, 9}, map[int]int{1: 3}, []int{2, 6}},
		{-1, []int{1}, nil, []int{0}},
	} {
		if got := divide(tt.room, tt.wants, tt.weights); !slices.Equal(got, tt.want) {
			t.Errorf("%+v: got %v", tt, got)
		}
	}
}

func TestFitCountsTerminalCells(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		text  string
		right bool
		want  string
	}{
		{"ab", false, "ab  "},
		{"ab", true, "  ab"},
		{"abcde", false, "abc…"},
		{"日本語", false, "日… "},
	} {
		if got := fit(tt.text, 4, tt.right); got != tt.want {
			t.Errorf("%+v: got %q", tt, got)
		}
	}
}
