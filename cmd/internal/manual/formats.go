package main

import (
	"fmt"
	"strings"

	"github.com/git-dibs/git-dibs/cmd/internal/cli"
)

// A page is a format of the manual. In the text that it is given, backquotes mark code.
type page interface {
	section(title string)
	subsection(title string)
	paragraph(text string)
	verbatim(lines string)
	list(heads entry, entries []entry)
}

type entry struct{ term, text string }

// rewrite passes the backquoted parts of text through code, and the others through prose.
func rewrite(text string, prose, code func(string) string) string {
	parts := strings.Split(text, "`")
	for i, part := range parts {
		if i%2 == 0 {
			parts[i] = prose(part)
		} else {
			parts[i] = code(part)
		}
	}
	return strings.Join(parts, "")
}

func fill(text string, width int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

type markdown struct{ strings.Builder }

func newMarkdown() *markdown {
	m := new(markdown)
	fmt.Fprintf(m, "<!-- Generated from cmd/internal/cli by: %s -->\n\n# Commands\n\n", regenerate)
	m.WriteString("| Topic | Commands |\n|---|---|\n")
	link := func(title string) string {
		return fmt.Sprintf("[%s](#%s)", title, strings.ToLower(strings.ReplaceAll(title, " ", "-")))
	}
	for _, g := range cli.Reference() {
		var links []string
		for _, cmd := range g.Commands {
			links = append(links, link(cmd.Name))
		}
		fmt.Fprintf(m, "| %s | %s |\n", g.Title, strings.Join(links, ", "))
	}
	fmt.Fprintf(m, "\nAfter them come %s, %s, %s, %s, %s and %s.\n",
		link("exit codes"), link("patterns"), link("settings"), link("environment"), link("files"), link("JSON"))
	return m
}

func (m *markdown) section(title string)    { fmt.Fprintf(m, "\n## %s\n", title) }
func (m *markdown) subsection(title string) { fmt.Fprintf(m, "\n### %s\n", title) }
func (m *markdown) verbatim(lines string)   { fmt.Fprintf(m, "\n```\n%s\n```\n", lines) }

func (m *markdown) paragraph(text string) {
	fmt.Fprintf(m, "\n%s\n", strings.Join(fill(m.inline(text), 100), "\n"))
}

func (m *markdown) list(heads entry, entries []entry) {
	fmt.Fprintf(m, "\n| %s | %s |\n|---|---|\n", heads.term, heads.text)
	cell := strings.NewReplacer("|", `\|`).Replace
	for _, e := range entries {
		fmt.Fprintf(m, "| `%s` | %s |\n", cell(e.term), cell(m.inline(e.text)))
	}
}

func (*markdown) inline(text string) string {
	return rewrite(text, strings.NewReplacer("*", `\*`, "<", `\<`, "[", `\[`, `\`, `\\`).Replace,
		func(code string) string { return "`" + code + "`" })
}

type roff struct{ strings.Builder }

func newRoff() *roff {
	r := new(roff)
	fmt.Fprintf(r, `.\" Generated from cmd/internal/cli by: %s
.TH GIT\-DIBS 1 "" git\-dibs "Git Manual"
.nh
.ad l
.SH NAME
git\-dibs \- let many coding agents work on one repository without colliding
.SH SYNOPSIS
.B git dibs
<command> [<flags>] [<arguments>]
`, regenerate)
	return r
}

func (r *roff) section(title string) {
	fmt.Fprintf(r, ".SH \"%s\"\n", r.literal(strings.ToUpper(title)))
}
func (r *roff) subsection(title string) { fmt.Fprintf(r, ".SS \"%s\"\n", r.literal(title)) }

func (r *roff) verbatim(lines string) {
	r.WriteString(".PP\n.nf\n")
	for line := range strings.SplitSeq(lines, "\n") {
		fmt.Fprintf(r, "\\fB%s\\fR\n", r.literal(line))
	}
	r.WriteString(".fi\n")
}

func (r *roff) paragraph(text string) {
	r.WriteString(".PP\n")
	r.text(text)
}

func (r *roff) list(_ entry, entries []entry) {
	for _, e := range entries {
		fmt.Fprintf(r, ".TP\n\\fB%s\\fR\n", r.literal(e.term))
		r.text(e.text)
	}
}

func (r *roff) text(text string) {
	bold := func(code string) string { return `\fB` + r.literal(code) + `\fR` }
	for _, line := range fill(rewrite(text, r.literal, bold), 78) {
		if line[0] == '.' {
			r.WriteString(`\&`) // roff takes a line that starts with a dot for an instruction
		}
		r.WriteString(line + "\n")
	}
}

// literal escapes the characters that groff would turn into typographic ones,
// which a shell would not accept when they are pasted.
func (*roff) literal(text string) string {
	return strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "~", `\(ti`, "^", `\(ha`).Replace(text)
}
