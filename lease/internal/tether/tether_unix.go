//go:build unix

package tether

import (
	"os"
	"os/exec"
	"syscall"
)

// watchdog runs its arguments, and kills its process group once the pipe on descriptor 3
// is closed. The system closes that for a process that had no chance to.
const watchdog = `(read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-`

func tie(cmd *exec.Cmd) (cut func(), _ error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	Loosen(cmd)
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", watchdog, "sh", cmd.Path}, cmd.Args[1:]...)
	cmd.ExtraFiles = []*os.File{theirs}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return func() { _, _ = ours.Close(), theirs.Close() }, nil
}

// Loosen keeps a command out of reach of Ctrl-C, and of signals to our process group.
func Loosen(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
