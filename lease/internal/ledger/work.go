package ledger

import (
	"maps"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/lines"
)

// Work is a worktree's changes to some paths, in a form that lets any clone
// recognise them when they arrive. It holds none of their contents.
type Work struct {
	Branch string   `json:"branch,omitempty"`
	Commit string   `json:"commit,omitempty"`
	Paths  []string `json:"paths,omitempty"`
	Dirty  bool     `json:"dirty,omitempty"` // some of it was not committed

	Fork     string           `json:"fork,omitempty"`  // the commit of trunk that it starts from
	Clone    string           `json:"clone,omitempty"` // unused, but older clones need theirs kept in the shared ledger
	Worktree string           `json:"worktree,omitempty"`
	Traces   map[string]Trace `json:"traces,omitempty"` // by path

	// Landing is a commit of the remote's trunk that has the work. Only the
	// clone that it came from can tell, if the work was rewritten on its way.
	Landing string `json:"landing,omitempty"`
}

// A Trace identifies the change to one file. For a deletion it has no Blob.
type Trace struct {
	Mode string `json:"mode,omitempty"`
	Blob string `json:"blob,omitempty"`
	Base string `json:"base,omitempty"`        // the blob that was changed
	Edit uint64 `json:"edit,omitempty,string"` // the same wherever the change is replayed

	// These outline the change. Only work that is published at the end of a turn has them.
	Lines   lines.Hunks `json:"lines,omitempty"`
	MovedTo string      `json:"moved_to,omitempty"` // then Lines lead to that file
}

// Outlined reports whether t says what became of the file's lines.
func (t Trace) Outlined() bool { return t.Lines != nil || t.MovedTo != "" }

// Deleted reports whether the file is gone, and has not just moved.
func (t Trace) Deleted() bool { return t.Blob == "" && t.MovedTo == "" }

// State says how far w has got.
func (w Work) State() lease.WorkState {
	if w.Dirty && w.Landing == "" {
		return lease.Uncommitted
	}
	return lease.Committed
}

// MovedFrom returns the name that a new file had before, or "".
func (w Work) MovedFrom(path string) string {
	for from, t := range w.Traces {
		if t.MovedTo == path {
			return from
		}
	}
	return ""
}

// WithLinesOf returns w with the outlines that it lacks, where another record has them for the very same change.
func (w Work) WithLinesOf(other Work) Work {
	w.Traces = maps.Clone(w.Traces)
	for path, t := range w.Traces {
		o := other.Traces[path]
		_, moved := w.Traces[o.MovedTo]
		same := o.Blob == t.Blob && (o.Base == t.Base || t.Blob == "") && (moved || o.MovedTo == "")
		if same && o.Outlined() && !t.Outlined() {
			t.Base, t.Lines, t.MovedTo = o.Base, o.Lines, o.MovedTo
			w.Traces[path] = t
		}
	}
	return w
}

// Only returns the part of w that is in paths.
func (w Work) Only(paths []string) Work {
	traces := make(map[string]Trace, len(paths))
	for _, path := range paths {
		traces[path] = w.Traces[path]
	}
	w.Paths, w.Traces = slices.Clone(paths), traces
	return w
}
