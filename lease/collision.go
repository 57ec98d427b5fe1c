package lease

// SameNumber is the Kind of a [Collision] between two new files with one leading number.
const SameNumber = "same number"

// FailsTogether is the Kind of a [Collision] between two pieces of work that pass the
// verify command apart, and fail it together. It has no Path.
const FailsTogether = "fails together"

// A Collision tells an agent that its change to a path will not merge with another piece of work.
type Collision struct {
	Path  string `json:"path"`
	Kind  string `json:"kind"`            // git's word, such as "content" or "modify/delete", or [SameNumber]
	Lines string `json:"lines,omitempty"` // in the agent's own file, such as "40-44"
	// Other is the other work's file, if the kind is [SameNumber].
	Other string `json:"other,omitempty"`
	// Log and Output are the path and the last lines of the log, if the kind is [FailsTogether].
	Log    string `json:"log,omitempty"`
	Output string `json:"output,omitempty"`

	Agent    string    `json:"agent,omitempty"` // "" unless the other work is in a worktree
	Worktree string    `json:"worktree,omitempty"`
	Branch   string    `json:"branch,omitempty"`
	Trunk    bool      `json:"trunk,omitempty"`
	State    WorkState `json:"state"`

	// Likely says that the other work is on another machine, which has published only where it
	// changed the file. Git has not merged the two, and might do so cleanly.
	Likely bool `json:"likely,omitempty"`
	// GiveWay says that it is for this agent to adapt: its edit was the later, or the other work is trunk.
	GiveWay bool `json:"give_way"`
	// Update is the command that brings trunk in, if the other work is trunk.
	Update string `json:"update,omitempty"`
}

// A Risk is two new files that would merge cleanly, but start with the same number in a
// folder where no others do, such as two migrations.
type Risk struct {
	Paths   [2]string `json:"paths"`
	Between [2]string `json:"between"` // agents or branches
	Kind    string    `json:"kind"`    // [SameNumber]
}
