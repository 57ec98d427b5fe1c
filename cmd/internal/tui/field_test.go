package tui

import "testing"

func TestFieldEditing(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct{ before, after, key, text, want string }{
		{"a", "c", "b", "b", "ab|c"},
		{"aé", "c", "backspace", "", "a|c"},
		{"", "c", "backspace", "", "|c"},
		{"a", "bc", "delete", "", "a|c"},
		{"a", "", "delete", "", "a|"},
		{"ab", "c", "ctrl+u", "", "|c"},
		{"one two  ", "c", "ctrl+w", "", "one |c"},
		{"ab", "", "left", "", "a|b"},
		{"", "a", "left", "", "|a"},
		{"a", "", "right", "", "a|"},
		{"a", "b", "home", "", "|ab"},
		{"a", "b", "end", "", "ab|"},
		{"", "", "", "a\rb\x1b", `a b\x1b|`},
	} {
		f := field{[]rune(tt.before), []rune(tt.after)}.edit(tt.key, tt.text)
		if got := string(f.before) + "|" + string(f.after); got != tt.want {
			t.Errorf("%s|%s with key %q and text %q gives %q, want %q", tt.before, tt.after, tt.key, tt.text, got, tt.want)
		}
	}
}
