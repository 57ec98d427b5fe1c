package identity

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// RestingSince returns when a client's process last finished all its work and began to
// wait for the user. It is the zero time if the client is busy, or does not say.
//
// Claude Code runs no hook when the user interrupts it, but keeps its status in a file.
func RestingSince(client string, p Process, getenv func(string) string) time.Time {
	if client != "claude" || p.PID == 0 {
		return time.Time{}
	}
	folder := cmp.Or(getenv("CLAUDE_CONFIG_DIR"), filepath.Join(getenv("HOME"), ".claude"))
	data, err := os.ReadFile(filepath.Join(folder, "sessions", strconv.Itoa(p.PID)+".json"))
	var session struct {
		Status string `json:"status"`
		Since  int64  `json:"statusUpdatedAt"`
	}
	if err != nil || json.Unmarshal(data, &session) != nil || session.Status != "idle" {
		return time.Time{}
	}
	return time.UnixMilli(session.Since)
}
