package lease

// A Leftover is a local branch, a worktree, or a worktree with its branch, that pruning
// removes or keeps.
type Leftover struct {
	Branch   string `json:"branch"`   // "" for a detached HEAD
	Worktree string `json:"worktree"` // its folder; "" for a branch that is not checked out
	Commit   string `json:"commit"`

	// Cause is a word for why it is kept, such as "session" or "untracked". Later versions may add causes.
	Cause string `json:"cause,omitempty"`
	// Reason says the same in one line, for people.
	Reason string `json:"reason,omitempty"`
}
