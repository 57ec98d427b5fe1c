package lease

// WorkState says how far a change has got.
type WorkState string

// The states of an unmerged change.
const (
	Uncommitted WorkState = "uncommitted"
	Committed   WorkState = "committed"
)

// Unmerged is someone else's change to a path, which this worktree lacks.
type Unmerged struct {
	Path     string    `json:"path"`
	Agent    string    `json:"agent"`
	Worktree string    `json:"worktree"`
	Branch   string    `json:"branch"`
	State    WorkState `json:"state"`
	Trunk    bool      `json:"trunk,omitempty"`   // the change is already on trunk
	Lines    string    `json:"lines,omitempty"`   // such as "12-30, 41" or "deleted"
	Command  string    `json:"command,omitempty"` // shows or fetches the change
}

// A MergeConflict is a path that git could not merge between two lines of work.
type MergeConflict struct {
	Path    string    `json:"path"`
	Between [2]string `json:"between"` // agents, or trunk's branch
	Kind    string    `json:"kind"`    // git's word, such as "content" or "modify/delete"

	// Lines and OtherLines are where the conflict is in each side's file, such as "12-30, 41".
	Lines      string `json:"lines,omitempty"`
	OtherLines string `json:"other_lines,omitempty"`
	// Diff has both sides of each conflict between git's markers, if it was asked for.
	Diff string `json:"diff,omitempty"`
}
