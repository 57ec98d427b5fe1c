// Package replica merges a clone's ledger with the one on the remote, and works out
// what to push next. Like package ledger it does no I/O.
//
// The remote decides who won a claim. A clone takes the remote's version, adds
// those of its own changes that still fit, and pushes the result.
package replica

import "github.com/git-dibs/git-dibs/lease/internal/ledger"

// A Replica is a clone's ledger, seen as a copy of the remote's.
type Replica struct{ *ledger.Ledger }

// Of returns l as a replica.
func Of(l *ledger.Ledger) Replica { return Replica{l} }

// A Remote is one version of the remote's ledger.
type Remote struct {
	*ledger.Ledger
	Commit string
	Sealed ledger.SegmentReader
}
