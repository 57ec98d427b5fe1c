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
	command string // what the user types, if that is not its name
	program string // a pattern under node_modules
	// launch does what the user would to trust the folder, and returns the command line.
	launch func(w *world, dir, url string) (args, env []string)
	// input, if set, is the first line for a client that is driven through standard input.
	input object
	edit  func(path, from, to string) []call
	shell func(command string) call
	mcp   func(tool string, args object) call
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
			return []string{"run", "-m", "mock/m", prompt}, openCodeEnv(url)
		},
		edit: func(path, from, to string) []call {
			return []call{{tool: "edit", args: object{"filePath": path, "oldString": from, "newString": to}}}
		},
		shell: shellTool("bash"),
		mcp:   prefixed("dibs_"),
	}
}

func opencode2() client {
	return client{
		name: "opencode2", command: "opencode", program: "@opencode/cli-linux-*/bin/opencode",
		launch: func(_ *world, _, url string) (args, env []string) {
			// Without --standalone it would leave a server running.
			return []string{"run", "--standalone", "--auto", "-m", "mock/m", prompt}, openCodeEnv(url)
		},
		edit: func(path, from, to string) []call {
			return []call{{tool: "edit", args: object{"path": path, "oldString": from, "newString": to}}}
		},
		shell: func(command string) call { return call{tool: "shell", args: object{"command": command}} },
		mcp: func(tool string, args object) call {
			return call{tool: "execute", args: object{"code": fmt.Sprintf("return await tools.dibs.%s(%s)", tool, encode(args))}}
		},
	}
}

// openCodeEnv names the model outside any file, which a session that is running would read again.
func openCodeEnv(url string) []string {
	env := []string{"OPENCODE_CONFIG_CONTENT=" + encode(object{"provider": object{"mock": object{
		"npm": "@ai-sdk/openai-compatible", "models": object{"m": object{}},
		"options": object{"baseURL": url + "/v1", "apiKey": "dummy"},
	}}})}
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"} {
		env = append(env, fmt.Sprintf("OPENCODE_DISABLE_%s=1", feature))
	}
	return env
}

func qwen() client {
	return client{
		name: "qwen", program: "@qwen-code/qwen-code/cli-entry.js",
		launch: func(w *world, _, url string) (args, env []string) {
			w.home.Write(".qwen/settings.json", encode(object{
				"privacy": object{"usageStatisticsEnabled": false},
				"memory":  object{"enableManagedAutoMemory": false},
			}))
			return []string{"--auth-type", "openai", "--approval-mode", "yolo", "-p", prompt},
				[]string{"OPENAI_API_KEY=dummy", "OPENAI_BASE_URL=" + url + "/v1", "OPENAI_MODEL=m"}
		},
		edit: func(path, from, to string) []call {
			return []call{
				{tool: "read_file", args: object{"file_path": path}},
				{tool: "edit", args: object{"file_path": path, "old_string": from, "new_string": to}},
			}
		},
		shell: shellTool("run_shell_command"),
		mcp:   prefixed("mcp__dibs__"),
	}
}

func pi() client {
	return client{
		name: "pi", program: "@earendil-works/pi-coding-agent/dist/bundle/cli.js",
		launch: func(w *world, _, url string) (args, env []string) {
			w.home.Write(".pi/agent/models.json", encode(object{"providers": object{"mock": object{
				"baseUrl": url + "/v1", "api": "openai-completions", "apiKey": "dummy", "models": []object{{"id": "m"}},
			}}}))
			return []string{"--approve", "--model", "mock/m", "-p", prompt}, []string{"PI_OFFLINE=1"}
		},
		edit: func(path, from, to string) []call {
			return []call{{tool: "edit", args: object{"path": path, "edits": []object{{"oldText": from, "newText": to}}}}}
		},
		shell: func(command string) call { return call{tool: "bash", args: object{"command": command}} },
		mcp: func(tool string, args object) call {
			return call{tool: "codemode", args: object{"code": fmt.Sprintf("return await tools.mcp__dibs__%s(%s)", tool, encode(args))}}
		},
	}
}
