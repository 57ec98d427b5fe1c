//go:build !linux && !darwin

package identity

// Elsewhere no process is known, so only expiry ends a killed session's leases.

func space() string           { return "" }
func stat(int) (status, bool) { return status{}, false }
func arguments(int) []string  { return nil }
func absent(int) bool         { return false }
