//go:build linux

package clients

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

const prompt = "Do the task."

// A client says how to start one product against the scripted model, and what
// it calls its tools.
type client struct {
	name    string
	program string // a pattern under node_modules
	// launch does what the user would to trust the folder, and returns the command line.
	launch func(w *world, dir, url string) (args, env []string)
	edit   func(path, from, to string) []call
	shell  func(command string) call
	mcp    func(tool string, args object) call
}

func prefixed(prefix string) func(string, object) call {
	return func(tool string, args object) call { return call{tool: prefix + tool, args: args} }
}

func shellTool(tool string) func(string) call {
	return func(command string) call {
		return call{tool: tool, args: object{"command": command, "description": "Run a command"}}
	}
}

func claude() client {
	return client{
		name: "claude", program: "@anthropic-ai/claude-code-linux-*/claude",
		launch: func(_ *world, _, url string) (args, env []string) {
			return []string{"-p", prompt, "--model", "claude-sonnet-4-5", "--permission-mode", "default", "--allowedTools", "Bash,Edit,Write,mcp__dibs"},
				[]string{"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1"}
		},
		edit: func(path, from, to string) []call {
			return []call{
				{tool: "Read", args: object{"file_path": path}},
				{tool: "Edit", args: object{"file_path": path, "old_string": from, "new_string": to}},
			}
		},
		shell: shellTool("Bash"),
		mcp:   prefixed("mcp__dibs__"),
	}
}

func gemini() client {
	return client{
		name: "gemini", program: "@google/gemini-cli/bundle/gemini.js",
		launch: func(w *world, dir, url string) (args, env []string) {
			w.home.Write(".gemini/trustedFolders.json", encode(object{dir: "TRUST_FOLDER"}))
			w.home.Write(".gemini/settings.json", encode(object{
				"security": object{"auth": object{"selectedType": "gemini-api-key"}},
				"privacy":  object{"usageStatisticsEnabled": false},
			}))
			return []string{"-m", "gemini-2.5-pro", "-p", prompt, "--approval-mode", "yolo"},
				[]string{"GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL=" + url}
		},
		edit: func(path, from, to string) []call {
			return []call{{tool: "replace", args: object{"file_path": path, "old_string": from, "new_string": to, "instruction": "Change a word"}}}
		},
		shell: shellTool("run_shell_command"),
		mcp:   prefixed("mcp_dibs_"),
	}
}

func copilot() client {
	return client{
		name: "copilot", program: "@github/copilot-linux-*/copilot",
		launch: func(w *world, dir, url string) (args, env []string) {
			w.home.Write(".copilot/config.json", encode(object{"trustedFolders": []string{dir}}))
			return []string{"-p", prompt, "--stream", "off", "--allow-all-tools", "--allow-all-paths"},
				[]string{
					"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=gpt-4.1",
					"COPILOT_PROVIDER_BASE_URL=" + url + "/v1", "COPILOT_PROVIDER_API_KEY=dummy",
				}
		},
		edit: func(path, from, to string) []call {
			return []call{{tool: "edit", args: object{"path": path, "old_str": from, "new_str": to}}}
		},
		shell: shellTool("bash"),
		mcp:   prefixed("dibs-"),
	}
}

func opencode() client {
	return client{
		name: "opencode", program: "opencode-linux-*/bin/opencode",
		launch: func(w *world, dir, url string) (args, env []string) {
			// It would wait for npm to fetch its plugin library into each of its folders.
			for _, folder := range []string{filepath.Join(dir, ".opencode"), filepath.Join(w.home.Dir, ".config/opencode")} {
				rig.Check(w.t, os.MkdirAll(filepath.Join(folder, "node_modules"), 0o755))
				library := object{"dependencies": object{"@opencode-ai/plugin": "*"}}
				w.repo.At(folder).Write("package.json", encode(library))
				w.repo.At(folder).Write("package-lock.json", encode(object{"packages": object{"": library}}))
			}
			w.home.Write(".config/opencode/opencode.json", encode(object{"provider": object{"mock": object{
				"npm": "@ai-sdk/openai-compatible", "models": object{"m": object{}},
				"options": object{"baseURL": url + "/v1", "apiKey": "dummy"},
			}}}))
			for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"} {
				env = append(env, fmt.Sprintf("OPENCODE_DISABLE_%s=1", feature))
			}
			return []string{"run", "-m", "mock/m", prompt}, env
		},
		edit: func(path, from, to string) []call {
			return []call{{tool: "edit", args: object{"filePath": path, "oldString": from, "newString": to}}}
		},
		shell: shellTool("bash"),
		mcp:   prefixed("dibs_"),
	}
}
