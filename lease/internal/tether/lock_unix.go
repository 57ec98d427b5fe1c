//go:build unix

package tether

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// Lock locks a file until this process, and any that it passes the file to, have closed it.
func Lock(path string) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(&os.PathError{Op: "lock", Path: path, Err: err}, file.Close())
	}
	return file, nil
}

// StartHolding starts a command that keeps a file locked, even if we are killed. It does
// without ExtraFiles, which would replace descriptors that we inherited, such as make's.
func StartHolding(cmd *exec.Cmd, locked *os.File) error {
	fd, err := syscall.Dup(int(locked.Fd())) // unlike the original, the copy stays open through exec
	if err != nil {
		return err
	}
	defer func() { _ = syscall.Close(fd) }()
	return cmd.Start()
}

// Locked reports whether some process has a file locked, if that can be known.
func Locked(path string) (locked, known bool) {
	file, err := os.Open(path)
	if err != nil {
		return false, false
	}
	defer file.Close()
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB)
	locked = errors.Is(err, syscall.EWOULDBLOCK)
	return locked, locked || err == nil
}
