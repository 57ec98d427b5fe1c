// Package tether says what becomes of a child process if dibs is killed.
package tether

import "os/exec"

// Run runs a command, and all that it starts, for no longer than its context and this
// process last. What it leaves running is ended too.
func Run(cmd *exec.Cmd) error {
	cut, err := tie(cmd)
	if err != nil {
		return err
	}
	defer cut()
	return cmd.Run()
}
