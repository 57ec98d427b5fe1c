package faults

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// editPayload is what Claude Code sends before it edits a file.
func editPayload(repo *rig.Repo, file string) *strings.Reader {
	return strings.NewReader(fmt.Sprintf(
		`{"session_id":"s","cwd":%q,"hook_event_name":"PreToolUse","tool_name":"Edit","tool_input":{"file_path":%q}}`,
		repo.Dir, filepath.Join(repo.Dir, file)))
}

func edit(repo *rig.Repo, file string) rig.Result {
	cmd := repo.Dibs("hook", "claude")
	cmd.Stdin = editPayload(repo, file)
	return rig.Run(cmd)
}
