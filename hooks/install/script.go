package install

import (
	"bytes"
	"cmp"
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
	postMerge    = "post-merge"

	shebang = "#!/bin/sh\n"
)

// gitHook is dibs's line in a shell script that git runs. It goes first, where
// no exec or exit can skip it, except in Git LFS's scripts. Unless dibs refuses the commit, the rest of the
// script runs and sets the exit code.
type gitHook struct {
	name   string
	prefix string // see pathPrefix
}

func (h gitHook) line() string {
	start := fmt.Sprintf("(%scommand -v %s >/dev/null || exit 0; ", cmp.Or(h.prefix, pathFallback), program)
	if h.name != preCommit {
		return fmt.Sprintf(`%s%s hook %s "$@") || true`, start, program, h.name)
	}
	// A Go program that crashes exits 2, like a refusal. GOTRACEBACK=crash makes it abort instead.
	return fmt.Sprintf("%sulimit -c 0 2>/dev/null; GOTRACEBACK=crash %s hook %s) || [ $? -ne 2 ] || exit 1", start, program, h.name)
}

// block is for the top of a script. After a checkout dibs acts last, because the rest
// may set up a new worktree, and skip the files that it finds there. To be sure of
// its turn after an exec or exit, it runs the rest as a second copy of the script.
func (h gitHook) block() block {
	body := h.line() + "\n"
	if h.name == postCheckout {
		body = `if [ -z "${dibs_inner-}" ]; then` + "\n" +
			`	dibs_inner=1 "$0" "$@" && dibs_status=0 || dibs_status=$?` + "\n" +
			"	" + body +
			"	exit $dibs_status\n" +
			"fi\n" +
			"unset dibs_inner\n"
	}
	if slices.Contains(lfsHooks(), h.name) {
		body = lfsAdvice + body
	}
	return commentBlock(body)
}

// lastBlock is for the end of a script. It keeps the exit code, and lets lines that are added later run.
func (h gitHook) lastBlock() block {
	return commentBlock("dibs_status=$?\n" + h.line() + "\n(exit $dibs_status)\n")
}

func (h gitHook) add(content []byte) ([]byte, error) {
	start, end, err := h.block().locate(content)
	if err != nil {
		return nil, err
	}
	rest, _ := h.remove(content)
	switch {
	case isLFSScript(rest, h.name):
		return slices.Concat(rest, lfsPadding(), []byte(h.lastBlock().text())), nil
	case start >= 0 && h.name != postCheckout && !bytes.Contains(content, lfsPadding()):
		// The user may have had a reason to move it.
		return slices.Concat(content[:start], []byte(h.block().text()), content[end:]), nil
	case rest == nil:
		rest = []byte(shebang)
	}
	start, text := 0, h.block().text()
	if bytes.HasPrefix(rest, []byte("#!")) {
		if start = bytes.IndexByte(rest, '\n') + 1; start == 0 {
			start, text = len(rest), "\n"+text
		}
	}
	return slices.Concat(rest[:start], []byte(text), rest[start:]), nil
}

func (h gitHook) remove(content []byte) ([]byte, error) {
	start, end, err := h.block().locate(content)
	if start < 0 {
		return content, err
	}
	if rest := slices.Concat(bytes.TrimSuffix(content[:start], lfsPadding()), content[end:]); string(rest) != shebang {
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
