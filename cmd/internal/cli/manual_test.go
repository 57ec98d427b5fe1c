package cli

// The manual is written by these tests, so that none of it is in the binary.

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

const (
	moduleRoot = "../../.."
	regenerate = "DIBS_TEST_UPDATE=1 go test ./cmd/internal/cli -run TestManual"
)

// A page is a format of the manual. Text marks code with backquotes.
type page interface {
	section(title string)
	subsection(title string)
	paragraph(text string)
	verbatim(lines string)
	list(heads entry, entries []entry)
	String() string
}

type entry struct{ term, text string }

func TestManualIsCurrent(t *testing.T) {
	reference, manPage := newMarkdown(), newRoff()
	writeCommands(reference)
	writeTopics(reference)
	writeShapes(t, reference)
	writeCommands(manPage)
	writeTopics(manPage)
	manPage.section("See also")
	manPage.paragraph("`git`(1), `git-config`(1), `git-worktree`(1). The JSON shapes and the guides are in the source's docs folder.")

	for name, p := range map[string]page{"commands.md": reference, "git-dibs.1": manPage} {
		path := filepath.Join(moduleRoot, "docs", name)
		if os.Getenv("DIBS_TEST_UPDATE") != "" {
			if err := os.WriteFile(path, []byte(p.String()), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(path); strings.ReplaceAll(string(got), "\r\n", "\n") != p.String() {
			t.Errorf("docs/%s is out of date; run: %s", name, regenerate)
		}
	}
}

func TestManualCoversSettingsAndVariables(t *testing.T) {
	var documented []string
	for _, e := range slices.Concat(settingEntries(), variableEntries()) {
		documented = append(documented, e.term)
	}
	name := regexp.MustCompile(`"(dibs\.[a-zA-Z]+|DIBS_[A-Z_]+)"`)
	for _, dir := range []string{"cmd/internal/cli", "cmd/internal/web", "mcp", "hooks", "hooks/install", "lease/board", "lease/internal/identity"} {
		files, _ := filepath.Glob(filepath.Join(moduleRoot, dir, "*.go"))
		for _, file := range slices.DeleteFunc(files, func(f string) bool { return strings.HasSuffix(f, "_test.go") }) {
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range name.FindAllStringSubmatch(string(source), -1) {
				if !slices.Contains(documented, match[1]) {
					t.Errorf("%s uses %s: add it to manualtopics_test.go", file, match[1])
				}
			}
		}
	}
}

func writeCommands(p page) {
	p.section("Description")
	p.paragraph("git-dibs lets many coding agents work on one repository without colliding. An agent claims the paths " +
		"that it will change, and hooks stop the others from editing or committing them until the lease ends. " +
		"The leases live in git refs: there is no daemon, and no command needs `init` first.")
	p.paragraph("Every command takes `-h`, and `--agent NAME` to act as that agent. Without it the name comes from " +
		"`DIBS_AGENT`, else from the client's session, else from the worktree. With `--json` a command prints only JSON " +
		"on standard output. A duration is written `90s`, `20m`, `1h30m` or as bare seconds.")
	for _, g := range groups() {
		p.section(g.title)
		for _, cmd := range g.commands {
			if !cmd.hidden {
				writeCommand(p, cmd)
			}
		}
	}
}

func writeCommand(p page, cmd command) {
	flags := flagEntries(cmd)
	synopsis := "git dibs " + cmd.name
	if flags != nil {
		synopsis += " [<flags>]"
	}
	p.subsection(cmd.name)
	p.verbatim(strings.TrimSpace(synopsis + " " + cmd.args))
	p.paragraph(cmd.summary + ".")
	for text := range strings.SplitSeq(cmd.about, "\n\n") {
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

func flagEntries(cmd command) (entries []entry) {
	flags, _ := new(app).flags(cmd)
	flags.VisitAll(func(f *pflag.Flag) {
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
