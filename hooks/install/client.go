package install

// A client is a coding agent's program, as far as setting it up goes. Paths
// are relative to a worktree's root, with forward slashes.
type client struct {
	name, title string
	programs    []string // the client is in use if one of these is on PATH
	signs       []string // or if one of these is in a worktree

	teamFile     string
	personalFile string // teamFile again, where the client has no file for one person
	versioned    bool   // the file must say "version": 1
	format       string // the "$version" of a new file, which the client would otherwise add itself
	events       []event
	plugin       []string // the parts of its JavaScript, if it has that instead of events

	serverFile string
	addServer  string // how the user registers the server outside the repository
	trust      string // what the user must do before the client runs any of it
}

// An event is a moment at which a client runs hooks, by the client's name for it.
type event struct {
	name    string
	matcher string // of tool names; empty for all
	// optional is set if the first release did not install it, whose hooks still count as set up.
	optional bool
}

// events lists the event before a tool, with its matcher, and then the others, which match every tool.
func events(beforeTool, matcher string, others ...string) []event {
	list := []event{{name: beforeTool, matcher: matcher}}
	for _, name := range others {
		list = append(list, event{name: name})
	}
	return list
}

// clients lists the supported clients. Matchers include dibs's own MCP tools,
// because the hook before such a call tells the server which session is calling.
func clients() []client {
	return []client{{
		name: "claude", title: "Claude Code",
		programs: []string{"claude"}, signs: []string{".claude", "CLAUDE.md"},
		teamFile: ".claude/settings.json", personalFile: ".claude/settings.local.json",
		events: append(events("PreToolUse", "^(Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|mcp__dibs__.*)$",
			"PostToolUse", "SessionStart", "UserPromptSubmit", "SubagentStart", "SubagentStop", "Stop", "SessionEnd"),
			// A command that fails gets no PostToolUse, and may have written files all the same.
			event{name: "PostToolUseFailure", matcher: "^Bash$", optional: true},
			event{name: "StopFailure", optional: true}),
		serverFile: ".mcp.json", addServer: "run 'claude mcp add dibs -- git-dibs mcp'",
		trust: "restart it, and accept the folder and the dibs MCP server if it asks",
	}, {
		name: "codex", title: "Codex",
		programs: []string{"codex"}, signs: []string{".codex"},
		teamFile: ".codex/hooks.json", personalFile: ".codex/hooks.json",
		events: append(events("PreToolUse", "^(apply_patch|Bash|mcp__dibs__.*)$",
			"PostToolUse", "SessionStart", "UserPromptSubmit", "SubagentStart", "SubagentStop", "Stop", "SessionEnd"),
			event{name: "Interrupt", optional: true}),
		serverFile: ".codex/config.toml", addServer: "run 'codex mcp add dibs -- git-dibs mcp'",
		trust: "start it here, trust the project, then trust the dibs hooks under /hooks; until then it skips them in silence",
	}, {
		name: "gemini", title: "Gemini CLI",
		programs: []string{"gemini"}, signs: []string{".gemini", "GEMINI.md"},
		teamFile: ".gemini/settings.json", personalFile: ".gemini/settings.json",
		events: events("BeforeTool", "^(write_file|replace|run_shell_command|mcp_dibs_.*)$",
			"AfterTool", "SessionStart", "BeforeAgent", "AfterAgent", "SessionEnd"),
		serverFile: ".gemini/settings.json", addServer: "run 'gemini mcp add --scope user dibs git-dibs mcp'",
		trust: "start it at the root of a worktree, and trust the folder",
	}, {
		name: "copilot", title: "Copilot CLI",
		programs: []string{"copilot"}, signs: []string{".github/hooks", ".github/copilot", ".github/copilot-instructions.md"},
		teamFile: ".github/hooks/dibs.json", personalFile: ".github/hooks/dibs.json", versioned: true,
		events: append(events("preToolUse", "",
			"postToolUse", "sessionStart", "userPromptSubmitted", "subagentStart", "subagentStop", "agentStop", "sessionEnd"),
			event{name: "errorOccurred", optional: true}),
		serverFile: ".mcp.json", addServer: "run 'copilot mcp add dibs -- git-dibs mcp'",
		trust: "restart it, and trust the folder",
	}, {
		name: "opencode", title: "OpenCode",
		programs: []string{"opencode"}, signs: []string{".opencode", "opencode.json", "opencode.jsonc"},
		teamFile: ".opencode/plugins/dibs.js", personalFile: ".opencode/plugins/dibs.js",
		plugin: []string{openCodeSource, openCode2Source},
		// OpenCode merges this with the opencode.json that teams commit.
		serverFile: ".opencode/opencode.json", addServer: "run 'opencode mcp add', and give it the command 'git-dibs mcp'",
		trust: "restart it",
	}, {
		name: "cursor", title: "Cursor",
		programs: []string{"cursor", "cursor-agent"}, signs: []string{".cursor", ".cursorrules"},
		teamFile: ".cursor/hooks.json", personalFile: ".cursor/hooks.json", versioned: true,
		events: events("preToolUse", "Write|Delete|Shell|Task|MCP:dibs_.*",
			"postToolUse", "sessionStart", "beforeSubmitPrompt", "subagentStart", "subagentStop", "stop", "sessionEnd"),
		serverFile: ".cursor/mcp.json", addServer: "add the command 'git-dibs mcp' to ~/.cursor/mcp.json",
		trust: "trust the workspace, and enable the dibs MCP server in its settings",
	}, {
		name: "qwen", title: "Qwen Code",
		programs: []string{"qwen"}, signs: []string{".qwen", "QWEN.md"},
		teamFile: ".qwen/settings.json", personalFile: ".qwen/settings.json", format: "4",
		events: append(events("PreToolUse", "^(edit|write_file|notebook_edit|run_shell_command|monitor|mcp__dibs__.*)$",
			"PostToolUse", "PostToolUseFailure", "SessionStart", "UserPromptSubmit", "SubagentStart", "SubagentStop",
			"Stop", "StopFailure", "SessionEnd"),
			event{name: "Notification", matcher: "idle_prompt"}),
		serverFile: ".qwen/settings.json", addServer: "run 'qwen mcp add --scope user dibs git-dibs mcp'",
		trust: "start it at the root of a worktree, and trust the folder if it asks",
	}, {
		name: "pi", title: "pi",
		programs: []string{"pi"}, signs: []string{".pi"},
		teamFile: ".pi/extensions/dibs.js", personalFile: ".pi/extensions/dibs.js",
		plugin:     []string{piSource},
		serverFile: ".pi/mcp.json", addServer: "add the command 'git-dibs mcp' to ~/.pi/agent/mcp.json",
		trust: "start it at the root of a worktree, and trust the project",
	}}
}

func clientNamed(name string) (client, bool) {
	for _, c := range clients() {
		if c.name == name {
			return c, true
		}
	}
	return client{}, false
}

// hooks is what the client's hook file gets.
func (c client) hooks(bin binary, scope Scope) addition {
	if c.plugin != nil {
		return plugin{c, bin.pluginBinary(scope)}
	}
	return hookSettings{c, bin.pathPrefix(scope)}
}

// server is what the client's serverFile gets.
func (c client) server(bin binary) addition {
	command := bin.command()
	switch c.name {
	case "codex":
		return codexServer{command}
	case "opencode":
		return serverSettings{section: "mcp", command: command, schema: "https://opencode.ai/config.json", entry: compactJSON(struct {
			Type    string   `json:"type"`
			Command []string `json:"command"`
		}{"local", []string{command, "mcp"}})}
	}
	return serverSettings{section: "mcpServers", command: command, entry: compactJSON(struct {
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}{command, []string{"mcp"}})}
}
