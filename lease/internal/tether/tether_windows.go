package tether

import (
	"os/exec"
	"strconv"
	"syscall"
)

// tie ends a command's processes with its context. They outlive a dibs that is killed.
func tie(cmd *exec.Cmd) (cut func(), _ error) {
	Loosen(cmd)
	cmd.Cancel = func() error { return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
	return func() {}, nil
}

// Loosen keeps a command out of reach of Ctrl-C.
func Loosen(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
