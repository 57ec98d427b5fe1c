package identity

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestRuns(t *testing.T) {
	for line, want := range map[string]bool{
		"/usr/bin/gemini -p hello":                                           true,
		"node --max-old-space-size=4096 /usr/bin/gemini":                     true,
		"/usr/bin/node /lib/node_modules/@google/gemini-cli/dist/index.js":   true,
		"node /home/user/gemini-notes/server.js":                             false,
		"node /home/user/gemini-notes/node_modules/git-dibs/bin/git-dibs.js": false,
		"sh -c git-dibs hook gemini":                                         false,
		"node":                                                               false,
	} {
		if got := runs(strings.Fields(line), "gemini"); got != want {
			t.Errorf("runs(%q) = %v", line, got)
		}
	}
}

func TestGoneOnlyForCertain(t *testing.T) {
	self := Lookup(os.Getpid())
	if self.PID == 0 {
		t.Skip("processes cannot be told apart on this system")
	}
	cmd := exec.Command("sleep", "60")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	child := Lookup(cmd.Process.Pid)
	if child.Gone() || self.Gone() || (Process{}).Gone() {
		t.Error("a live or unknown process is gone")
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	if reused := (Process{self.PID, self.Start - 1, self.Space}); !child.Gone() || !reused.Gone() {
		t.Error("a dead process is not gone")
	}
	if child.Space = "a sandbox"; child.Gone() {
		t.Error("a process that cannot be seen from here is gone")
	}
}
