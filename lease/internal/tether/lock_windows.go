package tether

import (
	"os"
	"os/exec"
)

// A child cannot inherit a lock here, so a file never shows whether a command has ended.

// Lock only opens the file.
func Lock(path string) (*os.File, error) { return os.Open(path) }

// StartHolding only starts the command.
func StartHolding(cmd *exec.Cmd, _ *os.File) error { return cmd.Start() }

// Locked never knows.
func Locked(string) (locked, known bool) { return false, false }
