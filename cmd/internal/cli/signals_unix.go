//go:build unix

package cli

import (
	"os"
	"syscall"
)

// userSignals are those whose meaning is up to the program that gets them.
func userSignals() []os.Signal { return []os.Signal{syscall.SIGUSR1, syscall.SIGUSR2} }
