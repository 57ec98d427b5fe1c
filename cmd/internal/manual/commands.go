package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/git-dibs/git-dibs/cmd/internal/cli"
)

func writeCommands(p page) {
	p.section("Description")
	p.paragraph("git-dibs lets many coding agents work on one repository without colliding. When an edit would " +
		"not merge with someone else's work, hooks tell both agents. An agent can claim paths, and hooks then stop the others " +
		"from editing or committing them. `land` moves trunk, your main branch, only to a tree that has passed your tests, and " +
		"`recover` brings back uncommitted work.")
	p.paragraph("`git dibs init --all` sets up the hooks; no other command needs it first. Leases live in git refs, and there is no daemon.")
	p.paragraph("Every command takes `-h`, and `--agent NAME` to act as that agent. Without it the name comes from " +
		"`DIBS_AGENT`, else from the client's session, else from the worktree. With `--json` a command prints only JSON " +
		"on standard output. A duration is written `90s`, `20m`, `1h30m` or as bare seconds.")
	for _, g := range cli.Reference() {
		p.section(g.Title)
		for _, cmd := range g.Commands {
			writeCommand(p, cmd)
		}
	}
}

func writeCommand(p page, cmd cli.Command) {
	flags := flagEntries(cmd)
	synopsis := "git dibs " + cmd.Name
	if flags != nil {
		synopsis += " [<flags>]"
	}
	p.subsection(cmd.Name)
	p.verbatim(strings.TrimSpace(synopsis + " " + cmd.Args))
	p.paragraph(cmd.Summary + ".")
	for text := range strings.SplitSeq(cmd.About, "\n\n") {
		if strings.HasPrefix(text, "  ") {
			p.verbatim(strings.ReplaceAll(text[2:], "\n  ", "\n"))
		} else if text != "" {
			p.paragraph(markCode(text))
		}
	}
	if flags != nil {
		p.list(entry{"Flag", "Meaning"}, flags)
	}
}

func flagEntries(cmd cli.Command) (entries []entry) {
	cmd.Flags.VisitAll(func(f *pflag.Flag) {
		if f.Hidden || f.Name == "agent" {
			return
		}
		term := "--" + f.Name
		if f.Shorthand != "" {
			term = "-" + f.Shorthand + ", " + term
		}
		value, text := pflag.UnquoteUsage(f)
		if value != "" && f.NoOptDefVal != "" {
			term += "[=" + value + "]"
		} else if value != "" {
			term += " " + value
		}
		if !slices.Contains([]string{"", "0", "false", "[]"}, f.DefValue) {
			text += " (default " + f.DefValue + ")"
		}
		entries = append(entries, entry{term, markCode(text)})
	})
	return entries
}

// markCode finds the commands, flags and variables in the plain text of help.
func markCode(text string) string {
	code := regexp.MustCompile(`'(git[ -]dibs[^']*)'|\B(--[a-z][a-z-]*)|\b(DIBS_[A-Z_]+)`)
	return code.ReplaceAllString(strings.ReplaceAll(text, "\n", " "), "`$1$2$3`")
}
