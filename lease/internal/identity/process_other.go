//go:build !linux && !darwin

package identity

// Elsewhere no process is known, so only expiry ends a killed session's leases.

func pidSpace() string        { return "" }
func stat(int) (status, bool) { return status{}, false }
func arguments(int) []string  { return nil }
func noSuchProcess(int) bool  { return false }
