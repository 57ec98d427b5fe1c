package lease

import "time"

// A Copy is some uncommitted files of one worktree, as they were saved at one moment.
type Copy struct {
	ID       string    `json:"id"`
	At       time.Time `json:"at"`
	Agent    string    `json:"agent"` // whose hook or command saved it
	Worktree string    `json:"worktree"`
	Cause    string    `json:"cause"` // such as "edit" or "end of turn"
	Files    []string  `json:"files"` // from the worktree's root
	LeftOut  []LeftOut `json:"left_out,omitempty"`
}

// LeftOut is a changed file that was not saved.
type LeftOut struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}
