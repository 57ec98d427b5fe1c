//go:build unix

package install

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func npmUser(t *testing.T) *user {
	t.Helper()
	u := newUser(t)
	u.serveRegistry()
	u.run("npm install --global git-dibs")
	return u
}

func TestNpm(t *testing.T) {
	u := npmUser(t)
	u.claimsAndIsDenied(version)
	u.expect("git dibs run a.txt -- sh -c 'exit 42'", 42, "")
	if natives := strings.Fields(u.run("ls ~/.local/lib/node_modules/git-dibs/node_modules")); len(natives) != 1 {
		t.Errorf("want only this platform's package, got %v", natives)
	}
	u.run("rm -r ~/.local/lib/node_modules/git-dibs/node_modules")
	u.expect("git dibs version", 1, "with optional dependencies")
}

func TestNpmTarballsInstallOffline(t *testing.T) {
	u := newUser(t)
	u.run(`npm install --global --offline --prefix ~/.local "$DIST/git-dibs-$1.tgz" \
		"$DIST/git-dibs-$(node -p 'process.platform + "-" + process.arch')-$1.tgz"`, version)
	u.claimsAndIsDenied(version)
}

func TestLauncherPassesOnSignals(t *testing.T) {
	u := npmUser(t)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		cmd := u.shell(`exec git-dibs run a.txt -- sh -c 'echo started; exec sleep 30'`)
		stdout, err := cmd.StdoutPipe()
		rig.Check(t, err)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // away from any terminal
		rig.Check(t, cmd.Start())
		_, err = bufio.NewReader(stdout).ReadString('\n')
		rig.Check(t, err)
		rig.Check(t, cmd.Process.Signal(signal))
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 128+int(signal) {
			t.Errorf("after %v: %v", signal, err)
		}
		u.expect("git dibs list", 0, "No leases")
	}
}

func TestNpxServesMCP(t *testing.T) {
	u := newUser(t)
	u.serveRegistry()
	cmd := u.shell("exec npx --yes git-dibs mcp")
	cmd.Stderr = t.Output()
	stdin, err := cmd.StdinPipe()
	rig.Check(t, err)
	stdout, err := cmd.StdoutPipe()
	rig.Check(t, err)
	rig.Check(t, cmd.Start())
	replies := bufio.NewReader(stdout)
	for _, step := range []struct{ send, want string }{
		{`"id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`, version},
		{`"method":"notifications/initialized"`, ""},
		{`"id":2,"method":"tools/call","params":{"name":"dibs_claim","arguments":{"patterns":["src"],"reason":"test"}}`, "GRANTED"},
	} {
		fmt.Fprintf(stdin, `{"jsonrpc":"2.0",%s}`+"\n", step.send)
		if step.want == "" {
			continue
		}
		if reply, err := replies.ReadString('\n'); !strings.Contains(reply, step.want) {
			t.Fatalf("want %q, got %q: %v", step.want, reply, err)
		}
	}
	rig.Check(t, stdin.Close())
	rig.Check(t, cmd.Wait())
}

// Starting Node would cost more than all the rest of a hook.
func TestHooksNeverStartNode(t *testing.T) {
	for _, test := range []struct{ name, init, settings string }{
		{"personal", "git dibs init --all && git dibs hook install --personal claude", "settings.local.json"},
		{"team", "git dibs init --team && git dibs hook install claude", "settings.json"},
	} {
		t.Run(test.name, func(t *testing.T) {
			u := npmUser(t)
			u.run(test.init)
			u.run("git dibs claim --agent alice src")

			trap := "#!/bin/sh\necho node was started >~/started\nexit 1\n"
			rig.Check(t, os.WriteFile(filepath.Join(u.prefix, "bin", "node"), []byte(trap), 0o777))
			u.expect("echo >>src/main.go && git commit -qm edit src/main.go", 1, "held by")

			var settings struct {
				Hooks map[string][]struct{ Hooks []struct{ Command string } }
			}
			rig.Check(t, json.Unmarshal([]byte(u.run(`cat ".claude/$1"`, test.settings)), &settings))
			hook := u.shell(settings.Hooks["PreToolUse"][0].Hooks[0].Command)
			hook.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":"s1","hook_event_name":"PreToolUse","cwd":%q,`+
				`"tool_name":"Write","tool_input":{"file_path":%q}}`, u.Dir, u.Dir+"/src/main.go"))
			if out, err := hook.Output(); !strings.Contains(string(out), `"deny"`) {
				t.Errorf("the edit was not denied: %s: %v", out, err)
			}
			u.run("test ! -e ~/started")
			u.expect("git dibs version; cat ~/started", 0, "node was started") // so the trap works
		})
	}
}
