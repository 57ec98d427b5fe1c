package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The payload has what each shell would trip over if it took it for code.
const payload = `{"prompt":"it's $(touch ran) and ` + "`touch ran`" + ` \\ \"é\""}`

// A runner is one way in which a client starts the lines of a hook file.
type runner struct {
	name, shell string
	reads       []string // whose files
	// script wraps the line. If it is nil, the payload comes on standard input.
	script func(line string) string
	cursor bool
}

func runners() []runner {
	hereDocument := func(line string) string { return line + " <<'CURSOR_HOOK_EOF'\n" + payload + "\nCURSOR_HOOK_EOF" }
	pipeline := func(line string) string { return "@'\n" + payload + "\n'@ | & { $input | & " + line + " }" }
	cursorReads := []string{"cursor", "claude"}
	var all []runner
	for _, shell := range []string{"sh", "bash", "zsh", "pwsh"} {
		wrap := hereDocument
		if shell == "pwsh" {
			wrap = pipeline
		}
		all = append(all,
			runner{name: shell, shell: shell, reads: slices.DeleteFunc(Targets(), func(name string) bool { return name == "cursor" })},
			runner{name: "Cursor with " + shell, shell: shell, reads: cursorReads, cursor: true, script: wrap},
			runner{name: "Cursor with a pipe to " + shell, shell: shell, reads: cursorReads, cursor: true})
	}
	return all
}

// lines returns each different line in the client's file, from the field that is meant for the shell.
func (r runner) lines(f *fixture, c client, file string) (lines set) {
	var settings struct {
		Hooks map[string][]struct {
			handler
			Hooks []handler
		}
	}
	f.must(json.Unmarshal([]byte(f.read(file)), &settings))
	for _, e := range c.events {
		entry := settings.Hooks[e.name][0]
		h := append(entry.Hooks, entry.handler)[0]
		if r.shell == "pwsh" {
			lines.add(cmp.Or(h.PowerShell, h.CommandWindows, h.Command))
		} else {
			lines.add(cmp.Or(h.Bash, h.Command))
		}
	}
	return lines
}

func (r runner) run(f *fixture, line string, env ...string) (stdout, stderr string) {
	f.t.Helper()
	args := []string{"-c", line}
	if r.script != nil {
		args[1] = r.script(line)
	}
	if r.shell == "pwsh" {
		args = append([]string{"-NoProfile", "-NonInteractive"}, args...)
		env = append(env, "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
	}
	if r.cursor {
		env = append(env, "CURSOR_PROJECT_DIR="+f.Dir)
	}
	var out, errOut bytes.Buffer
	cmd := exec.Command(r.shell, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = f.Dir, slices.Concat(f.Env, env), &out, &errOut
	if r.script == nil {
		cmd.Stdin = strings.NewReader(payload)
	}
	if err := cmd.Run(); err != nil || exists(f.path("ran")) {
		f.t.Errorf("%s\nended with %v: %s", line, err, &errOut)
	}
	return strings.TrimSpace(out.String()), errOut.String()
}

// forEachLine sets up every client, and checks each line with each runner that would start it.
func forEachLine(t *testing.T, scope Scope, arrange func(*fixture), check func(f *fixture, r runner, line string)) {
	t.Parallel()
	for _, r := range runners() {
		t.Run(r.name, func(t *testing.T) {
			needProgram(t, r.shell)
			f := newFixture(t)
			arrange(f)
			f.install(scope, Targets()...)
			for _, c := range clients() {
				if len(c.events) == 0 || !slices.Contains(r.reads, c.name) {
					continue
				}
				for _, line := range r.lines(f, c, map[Scope]string{Personal: c.personalFile, Team: c.teamFile}[scope]) {
					check(f, r, line)
				}
			}
		})
	}
}

func wantDenial(f *fixture, r runner, line string, env ...string) {
	f.t.Helper()
	if out, errOut := r.run(f, line, append(env, "VERDICT=2", "ECHO=1")...); out != payload || errOut != "" {
		f.t.Errorf("%s\nprinted %q and %q, and not the program's answer", line, out, errOut)
	}
}

func (r runner) nothing() string {
	if r.cursor {
		return "{}"
	}
	return ""
}

func TestEveryLinePassesThePayloadAndTheAnswer(t *testing.T) {
	forEachLine(t, Team, func(*fixture) {}, func(f *fixture, r runner, line string) {
		wantDenial(f, r, line)
		// Programs on Windows all get the user's PATH.
		if r.shell != "pwsh" {
			wantDenial(f, r, line, shortPath)
		}
	})
}

func TestEveryLineLetsTheToolRunWithoutTheProgram(t *testing.T) {
	forEachLine(t, Team, func(f *fixture) { f.script(program, "#!/bin/sh\ntouch ran\n") }, func(f *fixture, r runner, line string) {
		f.must(f.installer().forgetBinary(t.Context())) // as in a teammate's clone
		if out, errOut := r.run(f, line, shortPath); out != r.nothing() || errOut != "" {
			f.t.Errorf("%s\nprinted %q and %q", line, out, errOut)
		}
	})
}

func TestEveryLineLetsTheToolRunAfterAFailure(t *testing.T) {
	forEachLine(t, Team, func(*fixture) {}, func(f *fixture, r runner, line string) {
		verdict := "VERDICT=crash"
		if r.shell == "pwsh" { // which cannot tell a crash from a denial
			verdict = "VERDICT=1"
		}
		if out, _ := r.run(f, line, verdict); out != r.nothing() {
			f.t.Errorf("%s\nprinted %q", line, out)
		}
	})
}

func TestEveryLineGoesPastALauncher(t *testing.T) {
	forEachLine(t, Personal, func(f *fixture) {
		moved := f.path("O'Brien’s $tools (x86)/" + program)
		f.must(os.Mkdir(filepath.Dir(moved), 0o777))
		f.must(os.Rename(f.executable, moved))
		f.must(os.WriteFile(f.executable, []byte("#!/bin/sh\necho launcher\n"), 0o777))
		f.executable = moved
	}, func(f *fixture, r runner, line string) { wantDenial(f, r, line) })
}

func TestGitHooksFindTheProgramUnderAShortPath(t *testing.T) {
	for name, scope := range map[string]Scope{"personal": Personal, "team": Team} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.Git("config", "core.hooksPath", ".githooks")
			f.install(scope, GitHooks)
			if passed, _ := f.commit(shortPath, "VERDICT=2"); passed {
				t.Error("the commit passed in silence")
			}
			f.Git("config", "--unset", binDirKey) // as in a teammate's clone
			f.wantIn(f.problems(false), "as a graphical git client may")
			f.wantHealthy(true)
			if passed, _ := f.commit(shortPath, "VERDICT=2"); passed {
				t.Error("the commit passed after the repair")
			}
			if scope == Team && strings.Contains(f.read(".githooks/pre-commit"), filepath.Dir(f.executable)) {
				t.Error("a file to commit holds this machine's path")
			}
		})
	}
}
