package refstore

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// replace renames a file over another, which Windows refuses while that is
// read-only, as an object is, or a reader has it open.
func replace(oldPath, newPath string) error {
	for start := time.Now(); ; time.Sleep(time.Millisecond) {
		err := os.Rename(oldPath, newPath)
		busy := errors.Is(err, fs.ErrPermission) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
		if !busy || time.Since(start) > gitLockTimeout {
			return err
		}
		_ = os.Chmod(newPath, 0o666)
	}
}

// isolate takes cmd away from our console, and from its Ctrl-C.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// killTree ends a running command and all that it has started.
func killTree(cmd *exec.Cmd) error {
	if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() == nil {
		return nil
	}
	return cmd.Process.Kill()
}

// killSurvivors has nothing to do: no process can ignore killTree here.
func killSurvivors(*exec.Cmd) {}
