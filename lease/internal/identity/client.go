package identity

import "slices"

// RunByClient reports whether the environment is that of a command which a coding client
// runs for its model, even if it names no session. An agent's name in it is taken for such a sign.
func RunByClient(getenv func(string) string) bool {
	marks := []string{"AI_AGENT", "CLAUDECODE", "CODEX_THREAD_ID", "COPILOT_CLI", "CURSOR_AGENT", "DIBS_AGENT", "GEMINI_CLI", "OPENCODE", "QWEN_CODE"}
	return len(FromEnv(getenv)) > 0 || slices.ContainsFunc(marks, func(name string) bool { return getenv(name) != "" })
}
