package rig

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// Plant points a ref under refs/dibs/ at a blob, as a stranger or another version
// might, and returns the blob's id.
func (r *Repo) Plant(name, content string) string {
	r.t.Helper()
	cmd := r.Command("hash-object", "-w", "--stdin")
	cmd.Stdin = strings.NewReader(content)
	id := strings.TrimSpace(Run(cmd).Stdout)
	r.Git("update-ref", "refs/dibs/"+name, id)
	return id
}

// PlantLeases replaces the ledger with one of n leases. Unless fill says otherwise,
// each is alice's, and lasts for an hour.
func (r *Repo) PlantLeases(n int, fill func(i int, l *lease.Lease)) {
	r.t.Helper()
	now, leases := time.Now().UTC(), make([]lease.Lease, n)
	for i := range leases {
		leases[i] = lease.Lease{ID: fmt.Sprintf("%016x", i), Agent: "alice", CreatedAt: now, ExpiresAt: now.Add(time.Hour), Status: lease.Active}
		fill(i, &leases[i])
	}
	data, err := json.Marshal(map[string]any{"version": 1, "leases": leases})
	Check(r.t, err)
	r.Plant("leases", string(data))
}

// Registry writes a worklease registry of n live claims, and returns its path. Each
// is by an agent of its own, for a glob in which %d is its number.
func (r *Repo) Registry(n int, glob string) string {
	r.t.Helper()
	const layout = "2006-01-02T15:04:05.000Z"
	var lines []byte
	now := time.Now().UTC()
	for i := range n {
		claim := map[string]any{
			"agent": fmt.Sprint("agent", i), "globs": []string{fmt.Sprintf(glob, i)}, "intent": "a reason", "status": "active",
			"ttl_seconds": 3600, "created": now.Format(layout), "expires": now.Add(time.Hour).Format(layout),
		}
		content, _ := json.Marshal(claim)
		claim["id"] = fmt.Sprintf("%x", sha256.Sum256(content))
		line, _ := json.Marshal(claim)
		lines = append(append(lines, line...), '\n')
	}
	path := filepath.Join(r.t.TempDir(), "registry.jsonl")
	Check(r.t, os.WriteFile(path, lines, 0o666))
	return path
}

// Numbered returns n texts, in which %d is each one's number.
func Numbered(n int, format string) []string {
	all := make([]string, n)
	for i := range all {
		all[i] = fmt.Sprintf(format, i)
	}
	return all
}
