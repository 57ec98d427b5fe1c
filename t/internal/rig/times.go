package rig

import (
	"slices"
	"time"
)

// Median sorts times, and returns the middle one.
func Median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// Milliseconds returns d with its fraction, for a benchmark's report.
func Milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
