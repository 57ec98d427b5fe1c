package install

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	preCommit    = "pre-commit"
	postCommit   = "post-commit"
	postCheckout = "post-checkout"

	shebang = "#!/bin/sh\n"
)

// gitHook is dibs's line in a shell script that git runs. It goes first, where
// no exec or exit can skip it. Unless dibs refuses the commit, the rest of the
// script runs and sets the exit code.
type gitHook struct {
	name   string
	prefix string // see pathPrefix
}

func (h gitHook) line() string {
	start := fmt.Sprintf("(%scommand -v %s >/dev/null || exit 0; ", h.prefix, program)
	if h.name != preCommit {
		return fmt.Sprintf(`%s%s hook %s "$@") || true`, start, program, h.name)
	}
	// A Go program that crashes exits 2, like a refusal. GOTRACEBACK=crash makes it abort instead.
	return fmt.Sprintf("%sulimit -c 0 2>/dev/null; GOTRACEBACK=crash %s hook %s) || [ $? -ne 2 ] || exit 1", start, program, h.name)
}

func (h gitHook) block() block { return commentBlock(h.line() + "\n") }

func (h gitHook) add(content []byte) ([]byte, error) {
	if content == nil {
		content = []byte(shebang)
	}
	start, end, err := h.block().locate(content)
	if err != nil {
		return nil, err
	}
	text := h.block().text()
	if start < 0 {
		start = 0
		if bytes.HasPrefix(content, []byte("#!")) {
			if start = bytes.IndexByte(content, '\n') + 1; start == 0 {
				start, text = len(content), "\n"+text
			}
		}
		end = start
	}
	return slices.Concat(content[:start], []byte(text), content[end:]), nil
}

func (h gitHook) remove(content []byte) ([]byte, error) {
	start, end, err := h.block().locate(content)
	if start < 0 {
		return content, err
	}
	if rest := slices.Concat(content[:start], content[end:]); string(rest) != shebang {
		return rest, nil
	}
	return nil, nil
}

// in also accepts a line that the user wrote, if the script gets that far.
func (h gitHook) in(content []byte) bool {
	for line := range strings.Lines(string(content)) {
		if strings.Contains(line, "dibs hook "+h.name) && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			return true
		}
		if endsScript(line) {
			break
		}
	}
	return false
}

// endsScript reports whether a line is an exit or exec that always runs, judging
// by its lack of indentation. An exec that only redirects does not end a script.
func endsScript(line string) bool {
	command, rest, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
	first, _, _ := strings.Cut(rest, " ")
	return command == "exit" || command == "exec" && !strings.ContainsAny(first, "<>")
}

// takesShellLine reports whether a line of shell can be put into the script at
// path without changing what else it does.
func takesShellLine(path string) bool {
	content, err := os.ReadFile(path)
	if err != nil || isLink(path) {
		return false
	}
	lines := strings.SplitN(string(content), "\n", 5)
	interpreter, ok := strings.CutPrefix(lines[0], "#!")
	// One that is not executable has been switched off, and must stay so.
	if !ok || !isExecutable(path) || !slices.ContainsFunc(strings.Fields(interpreter), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ksh", "zsh"}, filepath.Base(word))
	}) {
		return false
	}
	// Some scripts are shell for one line only, which hands the file to Python, Node or Tcl.
	return !slices.ContainsFunc(lines[1:min(4, len(lines))], func(line string) bool {
		return strings.Contains(line, "exec") && strings.Contains(line, ` "$0" `)
	})
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// linkTo names another hook that is a symlink to the one at path.
func linkTo(path string) string {
	dir := filepath.Dir(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if target, err := os.Readlink(filepath.Join(dir, entry.Name())); err == nil && (target == path || filepath.Join(dir, target) == path) {
			return entry.Name()
		}
	}
	return ""
}
