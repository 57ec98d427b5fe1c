package tui

import (
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/prose"
)

// A field is one line of text being typed.
type field struct{ before, after []rune } // the text on each side of the cursor

func (f field) String() string { return string(f.before) + string(f.after) }

func (f field) edit(key, text string) field {
	n := len(f.before)
	switch key {
	case "backspace", "ctrl+h":
		return field{f.before[:max(0, n-1)], f.after}
	case "delete":
		return field{f.before, f.after[min(1, len(f.after)):]}
	case "ctrl+u":
		return field{nil, f.after}
	case "ctrl+w":
		kept := strings.TrimRight(string(f.before), " ")
		return field{[]rune(kept[:strings.LastIndexByte(kept, ' ')+1]), f.after}
	case "left":
		return f.at(n - 1)
	case "right":
		return f.at(n + 1)
	case "home", "ctrl+a":
		return f.at(0)
	case "end", "ctrl+e":
		return f.at(n + len(f.after))
	}
	// A terminal pastes line breaks as carriage returns.
	return field{slices.Concat(f.before, []rune(prose.Line(strings.ReplaceAll(text, "\r", " ")))), f.after}
}

func (f field) at(i int) field {
	all := slices.Concat(f.before, f.after)
	i = max(0, min(i, len(all)))
	return field{all[:i], all[i:]}
}
