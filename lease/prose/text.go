// Package prose words the values of package lease for people and for models,
// so that every front end says a thing in the same way. Text that came from an
// agent leaves it without control characters. The wording is not stable: programs
// should read the values.
package prose

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Line makes text safe to print as part of one line. Line breaks and tabs
// become spaces, and other control characters their Go escapes.
func Line(text string) string {
	return clean(text, " ", " ")
}

// Block makes text safe to print, and keeps its lines and tabs.
func Block(text string) string {
	return clean(text, "\n", "\t")
}

func clean(text, newline, tab string) string {
	var b strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case r == '\n':
			b.WriteString(newline)
		case r == '\t':
			b.WriteString(tab)
		case unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control):
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Arg quotes text, where needed, to stand as one argument of a shell command.
func Arg(text string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:@+,", r)
	}
	if text != "" && !strings.ContainsFunc(text, special) {
		return text
	}
	return "'" + strings.ReplaceAll(Line(text), "'", `'\''`) + "'"
}

// List joins the first few items, and counts the rest.
func List(items []string) string {
	const most = 4
	if len(items) <= most+1 {
		return Line(strings.Join(items, ", "))
	}
	return fmt.Sprintf("%s and %d more", Line(strings.Join(items[:most], ", ")), len(items)-most)
}

// Count words a number of things, such as "1 lease" or "3 leases".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Span words a duration roughly, such as "45s", "28m" or "3h20m".
func Span(d time.Duration) string {
	if d < 90*time.Second {
		return fmt.Sprintf("%ds", max(d, 0).Round(time.Second)/time.Second)
	}
	switch m := int(d.Round(time.Minute).Minutes()); {
	case m < 60:
		return fmt.Sprintf("%dm", m)
	case m >= 48*60:
		return fmt.Sprintf("%dd", m/60/24)
	case m%60 == 0:
		return fmt.Sprintf("%dh", m/60)
	default:
		return fmt.Sprintf("%dh%02dm", m/60, m%60)
	}
}
