// Package faults tests git-dibs when things go wrong around it: kills, full
// disks, damaged state, and input that is too large.
package faults
