package rig

import (
	"testing"
	"time"
)

// Within reports whether done comes true before patience runs out.
func Within(patience time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// Eventually waits a minute for what a process in the background will bring about.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	if !Within(time.Minute, done) {
		t.Fatalf("never happened: %s", what)
	}
}
