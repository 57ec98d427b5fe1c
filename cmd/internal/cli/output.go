package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/git-dibs/git-dibs/lease/prose"
)

// maxLines is how many findings of a kind are printed before the rest are counted.
const maxLines = 20

func (a *app) printf(format string, args ...any) { fmt.Fprintf(a.Stdout, format, args...) }

// say prints a labelled line, such as "denied: ...", of text that is safe to print.
func (a *app) say(w io.Writer, label, text string) {
	colour := "33"
	switch label {
	case "error", "denied", "held", "conflict", "violation", "lost", "failed", "refused":
		colour = "31"
	case "granted", "free", "released", "renewed", "landed", "ready", "recovered":
		colour = "32"
	case "hint", "lesson", "output", "log", "saved", "event":
		colour = "36"
	}
	if a.getenv("NO_COLOR") == "" && a.getenv("TERM") != "dumb" && isTerminal(w) {
		label = "\x1b[" + colour + "m" + label + "\x1b[0m"
	}
	fmt.Fprintf(w, "%s: %s\n", label, text)
}

// sayLines prints lines that each start with a label and a colon.
func (a *app) sayLines(w io.Writer, lines []string) {
	for _, line := range lines {
		label, text, _ := strings.Cut(line, ": ")
		a.say(w, label, text)
	}
}

// sayEach prints a labelled line for each of the first few items.
func sayEach[T any](a *app, label string, items []T, text func(T) string) {
	for _, item := range items[:min(len(items), maxLines)] {
		a.say(a.Stdout, label, text(item))
	}
	if len(items) > maxLines {
		a.say(a.Stdout, label, fmt.Sprintf("and %d more, which --json lists", len(items)-maxLines))
	}
}

// warn reports, once, something that did not stop the command.
func (a *app) warn(err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if err != nil && !slices.Contains(a.warned, err.Error()) {
		a.warned = append(a.warned, err.Error())
		if a.drafted > 0 {
			a.printf("%s", a.eraseDraft())
		}
		a.say(a.Stderr, "warning", prose.Line(err.Error()))
	}
}

// show prints a result as JSON under --json, and otherwise calls text.
func show[T any](a *app, result T, text func()) error {
	if !a.json {
		text()
		return nil
	}
	return printJSON(a.Stdout, result, "  ")
}

// printJSON also escapes the control characters that JSON allows, since it may
// be read on a terminal.
func printJSON[T any](w io.Writer, value T, indent string) error {
	var raw bytes.Buffer
	enc := json.NewEncoder(&raw)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", indent)
	if err := enc.Encode(value); err != nil {
		return err
	}
	safe := make([]byte, 0, raw.Len())
	for _, r := range raw.String() {
		if r >= 0x7f && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = append(safe, string(r)...)
		}
	}
	_, err := w.Write(safe)
	return err
}

// printRemarks says on standard error what a result left out or changed.
func (a *app) printRemarks(remarks []string) {
	for _, text := range remarks {
		a.say(a.Stderr, "remark", prose.Line(text))
	}
}

// table prints rows in columns, and makes each cell safe to print.
func (a *app) table(rows [][]string) {
	var out bytes.Buffer
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = prose.Line(cell)
		}
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	_ = w.Flush() // to a buffer
	for line := range strings.Lines(out.String()) {
		a.printf("%s\n", strings.TrimRight(line, " \n"))
	}
}

// denyUnless returns err if there is one, and else errDenied if the answer was no.
func denyUnless(yes bool, err error) error {
	if err == nil && !yes {
		return errDenied
	}
	return err
}
