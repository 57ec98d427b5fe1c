package ledger

import (
	"slices"
	"time"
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

// A Trace identifies the change to one file. It is empty for a deletion.
type Trace struct {
	Mode string `json:"mode,omitempty"`
	Blob string `json:"blob,omitempty"`
	Base string `json:"base,omitempty"`        // the blob that was changed
	Edit uint64 `json:"edit,omitempty,string"` // the same wherever the change is replayed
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

// A Publication tells other machines of work that they cannot see: what an
// agent had changed when it released its lease.
type Publication struct {
	Agent     string    `json:"agent"`
	Worktree  string    `json:"worktree"`
	Origin    string    `json:"origin"`
	Work      Work      `json:"work"`
	ExpiresAt time.Time `json:"expires_at"`
}

func (p Publication) summarize() summary {
	return summary{expires: p.ExpiresAt.UnixMilli(), bounds: boundsOf(Literals(p.Work.Paths))}
}

// A PublicationID tells a publication from the others, in any copy of the ledger.
type PublicationID struct {
	origin, worktree, commit string
	expires                  int64
}

// ID returns what identifies p.
func (p *Publication) ID() PublicationID {
	return PublicationID{p.Origin, p.Worktree, p.Work.Commit, p.ExpiresAt.UnixNano()}
}
