package patch

import (
	"strings"
	"testing"
)

// spell lists files, with a minus before those that go.
func spell(files []File) string {
	var names []string
	for _, f := range files {
		if f.Removed {
			f.Path = "-" + f.Path
		}
		names = append(names, f.Path)
	}
	return strings.Join(names, "|")
}

var envelopes = []struct{ name, text, want string }{
	{"every verb", "*** Begin Patch\n*** Add File: new\n+x\n*** Update File: a b\n@@\n*** Delete File: /old\n*** End Patch\n", "new|a b|-/old"},
	{"move", "*** Begin Patch\n*** Update File: a\n*** Move to: b\n*** End Patch", "-a|b"},
	{"header as content", "*** Begin Patch\n*** Update File: a\n+*** Add File: b\n *** Add File: c\n-*** Add File: d\n", "a"},
	{"indented", "\n  *** Begin Patch\n  *** Update File: a\n   *** Add File: b\n  *** End Patch", "a"},
	{"no final newline", "*** Begin Patch\n*** Delete File: a", "-a"},
	{"no names", "*** Begin Patch\n*** Move to: b\n*** Add File:\n*** End of File\n", ""},
}

func TestEnvelope(t *testing.T) {
	for _, tt := range envelopes {
		for _, newline := range []string{"\n", "\r\n"} {
			if got := spell(Envelope(strings.ReplaceAll(tt.text, "\n", newline))); got != tt.want {
				t.Errorf("%s, with %q: got %q, want %q", tt.name, newline, got, tt.want)
			}
		}
	}
}

var diffs = []struct {
	name, text string
	strip      int
	want       string
}{
	{"git", "diff --git a/s/a b/s/a\nindex 1..2\n--- a/s/a\n+++ b/s/a\n@@ -1 +1 @@\n-x\n+y\n", 1, "s/a"},
	{"dated", "--- s/a.orig\t2020-01-01\n+++ s/a\t2020-01-02\n@@ -1 +1 @@\n", 0, "s/a"},
	{"last name", "--- x/y/a\n+++ x/y/a\n@@\n", -1, "a"},
	{"stripped to nothing", "--- a\n+++ a\n@@\n", 1, ""},
	{"new and deleted", "--- /dev/null\n+++ b/n\n@@\n+x\ndiff --git a/o b/o\n--- a/o\n+++ /dev/null\n@@\n-x\n", 1, "n|-o"},
	{"rename", "diff --git a/s/a b/s/b\nrename from s/a\nrename to s/b\n--- a/s/a\n+++ b/s/b\n@@\n", 1, "-s/a|s/b"},
	{"copy", "diff --git a/a b/b\ncopy from a\ncopy to b\n", 1, "b"},
	{"mode, with a space", "diff --git a/x b/y b/x b/y\nold mode 100644\nnew mode 100755\n", 1, "x b/y"},
	{"quoted", "diff --git \"a/\\303\\274\" \"b/\\303\\274\"\nGIT binary patch\n", 1, "ü"},
	{"header as content", "--- a/a\n+++ b/a\n@@ -1 +1 @@\n--- x/comment\n+++ x/counter\n context\n", 1, "a"},
}

func TestDiff(t *testing.T) {
	for _, tt := range diffs {
		for _, newline := range []string{"\n", "\r\n"} {
			if got := spell(Diff(strings.ReplaceAll(tt.text, "\n", newline), tt.strip)); got != tt.want {
				t.Errorf("%s, with %q: got %q, want %q", tt.name, newline, got, tt.want)
			}
		}
	}
}

func FuzzPatch(f *testing.F) {
	for _, tt := range envelopes {
		f.Add(tt.text, 0)
	}
	for _, tt := range diffs {
		f.Add(tt.text, tt.strip)
	}
	f.Fuzz(func(t *testing.T, text string, strip int) {
		for _, file := range Envelope(text) {
			if file.Path == "" || !strings.Contains(text, file.Path) {
				t.Errorf("the envelope does not name %q", file.Path)
			}
		}
		for _, file := range Diff(text, strip) {
			if file.Path == "" || !strings.Contains(text, file.Path) && !strings.Contains(text, `"`) {
				t.Errorf("the diff does not name %q", file.Path)
			}
		}
	})
}
