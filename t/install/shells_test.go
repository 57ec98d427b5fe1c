package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// A terminal is a real shell under a tmux server of its own.
type terminal struct{ *user }

func (u *user) startShell(command, setUp string) terminal {
	sockets, err := os.MkdirTemp("", "tmux") // a socket's path must be short
	rig.Check(u.t, err)
	socket := filepath.Join(sockets, "s")
	u.Env = append(u.Env, "SOCKET="+socket, "SHELL=/bin/sh")
	u.t.Cleanup(func() {
		_ = exec.Command("tmux", "-S", socket, "kill-server").Run()
		_ = os.RemoveAll(sockets)
	})
	u.run(`tmux -S "$SOCKET" -f /dev/null new-session -d -x 200 -y 50 "$1"`, command)
	term := terminal{u}
	term.enter(setUp)
	return term
}

// enter types a line, and waits until the shell has run it.
func (term terminal) enter(keys string) {
	term.t.Helper()
	done := filepath.Join(term.home, "done")
	term.run(`tmux -S "$SOCKET" send-keys -l "$1"`, keys+"; echo >~/done\r")
	if !rig.Within(30*time.Second, func() bool { return os.Remove(done) == nil }) {
		term.t.Fatalf("%q did not finish:\n%s", keys, term.screen())
	}
}

func (term terminal) screen() string {
	return strings.TrimSpace(term.run(`tmux -S "$SOCKET" capture-pane -p`))
}

// complete presses Tab after typed, and returns the last argument that results.
func (term terminal) complete(typed string) string {
	term.t.Helper()
	const toStart, toEnd = "\x01", "\x05"
	term.enter(typed + "\t" + toStart + `printf '\n%s' ` + toEnd + " >~/arguments")
	arguments := term.run("cat ~/arguments")
	return arguments[strings.LastIndexByte(arguments, '\n')+1:]
}

func TestShells(t *testing.T) {
	const (
		bash = "bash --norc --noprofile +o history"
		zsh  = "zsh -f"
		// Fish would otherwise start a process to read every man page, and End would accept a suggestion.
		fish = `mkdir -p ~/.local/share/fish/generated_completions ~/.cache/fish/generated_completions; ` +
			`fish --private -C 'set -g fish_autosuggestion_enabled 0'`
		bashCompletion = ". /usr/share/bash-completion/bash_completion"
		compinit       = "bindkey -e; autoload compinit; compinit -u -D"
		withoutFiles   = "rm -r ~/.local/share/*; "
	)
	for _, shell := range []struct{ name, command, setUp string }{
		// bash-completion 2.11 cannot look in a home whose name has a space.
		{"bash from the archive", "ln -s ~/.local/share ../share; XDG_DATA_HOME=$PWD/../share " + bash, bashCompletion},
		{"bash sourced", withoutFiles + bash, bashCompletion + `; eval "$(git-dibs completion bash)"`},
		{"zsh from the archive", zsh, "fpath+=(~/.local/share/zsh/site-functions); " + compinit},
		{"zsh sourced", withoutFiles + zsh, compinit + "; source <(git-dibs completion zsh)"},
		{"fish from the archive", fish, "true"},
		{"fish sourced", withoutFiles + fish, "git-dibs completion fish | source"},
	} {
		t.Run(shell.name, func(t *testing.T) {
			u := newUser(t)
			u.unpack()
			checkCompletion(u.startShell(shell.command, shell.setUp))
		})
	}
}

func checkCompletion(term terminal) {
	const (
		awkwardAgent   = "eve$(touch ran)`touch ran`;'\"!x"
		awkwardPattern = "odd/$(touch ran) `touch ran` it's:a=\"é\"!x&.txt"
		quotedPattern  = `quoted.!;touch ran #"'`
	)
	term.run(`git dibs claim 'src/**/*.go' 'app/\[id\]/page.tsx' "$@"`, awkwardPattern, quotedPattern)
	term.run(`git dibs claim --agent alice docs/ && git dibs claim --agent "$1" lib/`, awkwardAgent)
	term.run(`git remote add upstream ../nowhere && git dibs lesson add 'Tokens $(touch ran)' --body text`)
	slug := strings.TrimSuffix(strings.TrimSpace(term.run("ls .dibs/lessons | grep ^tokens")), ".md")
	term.Write("notes file.txt", "")

	for _, program := range []string{"git dibs ", "git-dibs "} {
		for _, test := range []struct{ typed, want string }{
			{"cla", "claim"},
			{"lesson se", "search"},
			{"claim --tt", "--ttl"},
			{"hook install gem", "gemini"},
			{"share up", "upstream"},
			{"lesson show tok", slug},
			{"note --to al", "alice"},
			{"note --to=al", "--to=alice"},
			{"list --holder ev", awkwardAgent},
			{"release sr", "src/**/*.go"},
			{"release :/sr", ":/src/**/*.go"},
			{"release ap", `app/\[id\]/page.tsx`},
			{"release od", awkwardPattern},
			{"release 'od", awkwardPattern},
			{`release "od`, awkwardPattern},
			{`release quoted.`, quotedPattern},
			{`release "quoted.`, quotedPattern},
			{`release quoted."`, quotedPattern},
			{`release 'quoted.`, quotedPattern},
			{"release --force do", "docs/**"},
			{"release notes", "notes"},
			{"mcp --repo not", "notes file.txt"},
			{"claim not", "notes file.txt"},
			{"claim --wait do", "docs/**"},
		} {
			if got := term.complete(program + test.typed); got != test.want {
				term.t.Fatalf("%s%s<Tab> gave %q, want %q:\n%s", program, test.typed, got, test.want, term.screen())
			}
		}
	}
	// Two matches are listed, with descriptions that others wrote.
	term.run(`git dibs claim --agent "$1" lib1/ lib2/`, awkwardAgent)
	term.complete("git dibs release --force lib\t")
	term.run("test ! -e ran")
}
