package identity

import "slices"

// A Client is what a coding client does to make its sessions known.
type Client struct {
	name     string
	variable string // has the session's id, in the commands that it runs
	mark     string // is set in those commands, even if the id is not
	pid      string // has the id of its process, in its hooks
	// runsHooks is set if its hooks descend from the process whose death ends the session.
	// Codex's do not count: all its sessions run in one daemon.
	runsHooks bool

	// MarksCommands is set if every command that it runs has the session's id.
	MarksCommands bool
	// KnownByAncestry is set if it may start programs without the id.
	KnownByAncestry bool
	// HidesParents is set if it gives a sub-agent an id of its own, and names no parent.
	HidesParents bool
}

// clients is in the order in which their ids count, where an environment has several.
var clients = [...]Client{
	{name: "opencode", variable: "OPENCODE_SESSION_ID", mark: "OPENCODE", runsHooks: true, MarksCommands: true, KnownByAncestry: true},
	{name: "pi", variable: "PI_SESSION_ID", MarksCommands: true, KnownByAncestry: true},
	{name: "qwen", variable: "QWEN_CODE_SESSION_ID", mark: "QWEN_CODE", runsHooks: true, MarksCommands: true, KnownByAncestry: true},
	{name: "cursor", variable: "CURSOR_CONVERSATION_ID", mark: "CURSOR_AGENT", MarksCommands: true, HidesParents: true},
	{name: "copilot", variable: "COPILOT_AGENT_SESSION_ID", mark: "COPILOT_CLI", runsHooks: true, MarksCommands: true, KnownByAncestry: true},
	{name: "codex", variable: "CODEX_SESSION_ID", mark: "CODEX_THREAD_ID", MarksCommands: true},
	{name: "claude", variable: "CLAUDE_CODE_SESSION_ID", mark: "CLAUDECODE", pid: "CLAUDE_PID", MarksCommands: true},
	{name: "gemini", mark: "GEMINI_CLI", runsHooks: true, KnownByAncestry: true},
	{name: "vscode", HidesParents: true},
	{name: "generic", KnownByAncestry: true},
}

// ClientNamed returns the zero Client for a name that it does not know.
func ClientNamed(name string) Client {
	for _, c := range clients {
		if c.name == name {
			return c
		}
	}
	return Client{}
}

// RunByClient reports whether the environment is that of a command which a coding client
// runs for its model, even if it names no session. An agent's name in it is taken for such a sign.
func RunByClient(getenv func(string) string) bool {
	return getenv("AI_AGENT") != "" || getenv("DIBS_AGENT") != "" || len(FromEnv(getenv)) > 0 ||
		slices.ContainsFunc(clients[:], func(c Client) bool { return c.mark != "" && getenv(c.mark) != "" })
}
