package hooks

import (
	"testing"

	"github.com/git-dibs/git-dibs/hooks/internal/client"
	"github.com/git-dibs/git-dibs/hooks/internal/shell"
	"github.com/git-dibs/git-dibs/lease/board"
)

func TestTheLikeliestDialect(t *testing.T) {
	for _, tt := range []struct {
		client, system, loginShell string
		want                       shell.Dialect
	}{
		{"claude", "linux", "", shell.Bash},
		{"claude", "darwin", "/bin/zsh", shell.Zsh},
		{"claude", "linux", "/usr/bin/pwsh", shell.Bash},
		{"claude", "windows", "", shell.Bash},
		{"codex", "linux", "/usr/bin/pwsh", shell.PowerShell},
		{"codex", "windows", `C:\Git\usr\bin\bash.exe`, shell.PowerShell},
		{"gemini", "darwin", "/bin/zsh", shell.Bash},
		{"gemini", "windows", "", shell.PowerShell},
		{"opencode", "windows", "", shell.PowerShell},
		{"opencode", "windows", `C:\Git\usr\bin\bash.exe`, shell.Bash},
	} {
		if got := dialects(client.Event{Session: board.Session{Client: tt.client}}, tt.system, tt.loginShell); got[0] != tt.want {
			t.Errorf("%+v: got %v", tt, got)
		}
	}
}
