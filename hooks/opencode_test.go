//go:build unix

package hooks_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// driver calls the plugin's handlers with captured arguments, and prints what
// each one threw, or else left in its output.
const driver = `
import { readFileSync } from "node:fs";
import dibs from "./plugin.mjs";
const [folder, ...names] = process.argv.slice(2);
const plugin = await dibs.server({ directory: "/repo" });
for (const name of names) {
  const captured = JSON.parse(readFileSync(folder + "/" + name + ".json"));
  const { input, output = { env: {} } } = captured;
  const handler = name.startsWith("event.") ? plugin.event({ event: captured }) : plugin[name.split("-")[0]](input, output);
  console.log(await handler.then(() => JSON.stringify(output), (error) => "threw " + error.message));
}
`

// drivePlugin runs the plugin in Node against a git-dibs that always gives one
// reply, or for "" against none. It returns the driver's lines, and the payloads sent.
func drivePlugin(t *testing.T, reply string, names ...string) (results, payloads []string) {
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("needs node")
	}
	var plugin []byte
	for _, name := range []string{"hook.js", "opencode.js", "opencode2.js"} {
		part, err := os.ReadFile(filepath.Join("install/plugins", name))
		if err != nil {
			t.Fatal(err)
		}
		plugin = append(plugin, part...)
	}
	dir := t.TempDir()
	files := map[string]string{"plugin.mjs": string(plugin), "driver.mjs": driver}
	if reply != "" {
		files["git-dibs"] = "#!/bin/sh\nread -r line; printf '%s\\n' \"$line\" >>sent; echo '" + reply + "'"
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	captured, _ := filepath.Abs("testdata/opencode")
	cmd := exec.Command(node, append([]string{"driver.mjs", captured}, names...)...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + dir}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	sent, _ := os.ReadFile(filepath.Join(dir, "sent"))
	return slices.Collect(strings.Lines(string(out))), slices.Collect(strings.Lines(string(sent)))
}

func TestPluginSendsWhatTheGuardReads(t *testing.T) {
	const before = "tool.execute.before-"
	results, payloads := drivePlugin(t, `{"deny":"held"}`, before+"edit", before+"write", before+"apply_patch-patchmodel", before+"read", before+"bash")
	if results[0] != "threw held\n" {
		t.Errorf("a denial came out as %s", results[0])
	}
	w := newWorld(t)
	var denied []string
	for _, payload := range payloads {
		denied = append(denied, deniedFiles(w.fire("opencode", "", payload).Denial))
	}
	if want := []string{"a.txt", "new.txt", "new.txt", "", ""}; !slices.Equal(denied, want) || w.warnings != nil {
		t.Errorf("denied %q, want %q; warnings: %q", denied, want, w.warnings)
	}
}

func TestPluginPassesOnContextAndSession(t *testing.T) {
	const session = `"ses_d5230d1edffe8YIocGcExIuE9K"`
	steps := [][2]string{
		{"chat.message-none", `"text":"news","synthetic":true`},
		{"tool.execute.after-edit", `successfully.\n\nnews"`},
		{"tool.execute.after-dibs_claim", `{"type":"text","text":"news"}`},
		{"tool.execute.before-dibs_claim", `"session":` + session},
		{"shell.env-none", `"DIBS_SESSION":` + session},
		{"event.session.idle-none", ""},
		{"dispose-none", ""},
	}
	var names []string
	for _, step := range steps {
		names = append(names, step[0])
	}
	results, payloads := drivePlugin(t, `{"context":"news"}`, names...)
	for i, step := range steps {
		if !strings.Contains(results[i], step[1]) {
			t.Errorf("%s: want %s in %s", step[0], step[1], results[i])
		}
	}
	if len(payloads) != 6 || !strings.Contains(payloads[4], "session.idle") || !strings.Contains(payloads[5], `"session.end","session_id":`+session) {
		t.Errorf("sent %s", payloads)
	}
}

func TestPluginFailsOpen(t *testing.T) {
	for _, reply := range []string{"", "not JSON", "null", `{"warning":"with no terminal to show it"}`} {
		if results, _ := drivePlugin(t, reply, "tool.execute.before-edit"); strings.HasPrefix(results[0], "threw") {
			t.Errorf("with the reply %q, it %s", reply, results[0])
		}
	}
}
