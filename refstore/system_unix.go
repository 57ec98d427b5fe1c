//go:build unix

package refstore

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// replace renames a file over another.
func replace(oldPath, newPath string) error { return os.Rename(oldPath, newPath) }

// isolate takes cmd away from our terminal, and from signals sent to our group.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// killTree ends a running command and all that it has started. It uses SIGTERM
// so that a git serving a remote on this machine removes its locks.
func killTree(cmd *exec.Cmd) error {
	if cmd.SysProcAttr != nil {
		return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
	}
	// A command that may prompt has to stay in the terminal's process group.
	for _, pid := range descendants(cmd.Process.Pid) {
		_ = syscall.Kill(pid, syscall.SIGTERM)
	}
	return cmd.Process.Signal(syscall.SIGTERM)
}

// killSurvivors ends what is left of an isolated command after killTree.
func killSurvivors(cmd *exec.Cmd) {
	if cmd.SysProcAttr != nil && cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
}

func descendants(parent int) []int {
	list, err := os.ReadFile("/proc/" + strconv.Itoa(parent) + "/task/" + strconv.Itoa(parent) + "/children")
	if err != nil {
		list, _ = exec.Command("pgrep", "-P", strconv.Itoa(parent)).Output()
	}
	var pids []int
	for field := range strings.FieldsSeq(string(list)) {
		if pid, err := strconv.Atoi(field); err == nil {
			pids = append(append(pids, pid), descendants(pid)...)
		}
	}
	return pids
}
