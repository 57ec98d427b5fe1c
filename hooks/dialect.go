package hooks

import (
	"path"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/hooks/internal/client"
	"github.com/git-dibs/git-dibs/hooks/internal/shell"
)

// dialects returns those that an event's command may be in, the likeliest first. Most
// clients call their tool "bash" or "shell", whichever shell they give the command to.
func dialects(e client.Event, system, loginShell string) []shell.Dialect {
	clientIs := func(names ...string) bool { return slices.Contains(names, e.Session.Client) }
	switch {
	case e.Tool.Shell == "powershell":
		return []shell.Dialect{shell.PowerShell}
	case e.Tool.Shell == "zsh":
		return []shell.Dialect{shell.Zsh, shell.Bash}
	case e.Tool.Shell == "bash":
		return []shell.Dialect{shell.Bash}
	case system == "windows" && (clientIs("claude") || clientIs("opencode") && loginShell != ""): // the Bash of Git for Windows
		return []shell.Dialect{shell.Bash}
	case system == "windows":
		return []shell.Dialect{shell.PowerShell, shell.Bash}
	case clientIs("gemini", "qwen", "copilot"): // which pay no heed to $SHELL
		return []shell.Dialect{shell.Bash}
	case path.Base(loginShell) == "pwsh" && !clientIs("claude"):
		return []shell.Dialect{shell.PowerShell, shell.Bash}
	case path.Base(loginShell) == "zsh", strings.Contains(e.Tool.Command, ">! "): // Bash would write a file named "!"
		return []shell.Dialect{shell.Zsh, shell.Bash}
	}
	return []shell.Dialect{shell.Bash, shell.Zsh}
}
