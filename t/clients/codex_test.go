//go:build linux

package clients

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func codex() client {
	return client{
		name: "codex", program: "@openai/codex/bin/codex.js",
		launch: func(w *world, dir, url string) (args, env []string) {
			w.trustInCodex(dir)
			// The shell stays in its sandbox, which has to be told that it may commit.
			return []string{
				"exec", "-s", "workspace-write", "--add-dir", filepath.Join(w.repo.Dir, ".git"),
				"-c", fmt.Sprintf("model_providers.mock.base_url=%q", url+"/v1"), prompt,
			}, []string{"MOCK_KEY=dummy"}
		},
		edit: func(path, from, to string) []call {
			patch := fmt.Sprintf("*** Begin Patch\n*** Update File: %s\n@@\n-%s\n+%s\n*** End Patch\n", filepath.Base(path), from, to)
			return []call{{tool: "apply_patch", patch: patch}}
		},
		shell: func(command string) call { return call{tool: "exec_command", args: object{"cmd": command}} },
		mcp:   func(tool string, args object) call { return call{namespace: "mcp__dibs", tool: tool, args: args} },
	}
}

const codexConfig = `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
[analytics]
enabled = false
[features]
plugins = false
[model_providers.mock]
name = "mock"
base_url = "http://127.0.0.1/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
[projects.%q]
trust_level = "trusted"
`

// trustInCodex does what a user does under /hooks: it records the hash that
// Codex itself gives for each hook that it finds from dir.
func (w *world) trustInCodex(dir string) {
	w.t.Helper()
	config := fmt.Sprintf(codexConfig, w.repo.Dir)
	w.home.Write(".codex/config.toml", config)

	server := w.command(dir, "codex", "app-server")
	requests, err := server.StdinPipe()
	rig.Check(w.t, err)
	replies, err := server.StdoutPipe()
	rig.Check(w.t, err)
	rig.Check(w.t, server.Start())
	defer func() {
		requests.Close()
		rig.Check(w.t, server.Wait())
	}()
	fmt.Fprintln(requests, encode(object{"id": 1, "method": "initialize", "params": object{"clientInfo": object{"name": "test", "version": "1"}}}))
	fmt.Fprintln(requests, encode(object{"method": "initialized"}))
	fmt.Fprintln(requests, encode(object{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{dir}}}))

	var reply struct {
		ID     int
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash string }
			}
		}
	}
	for decoder := json.NewDecoder(replies); reply.ID != 2; {
		rig.Check(w.t, decoder.Decode(&reply))
	}
	for _, project := range reply.Result.Data {
		for _, hook := range project.Hooks {
			config += fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash)
		}
	}
	w.home.Write(".codex/config.toml", config)
}
