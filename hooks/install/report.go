package install

import "slices"

// An Action is what happened to a file.
type Action string

// The actions.
const (
	Created Action = "created"
	Changed Action = "changed"
	Removed Action = "removed"
)

// A Change is one thing put into a file or taken out of it.
type Change struct {
	Path   string `json:"path"`
	Action Action `json:"action"`
	What   string `json:"what"`
	// Elsewhere is set for a file in another worktree.
	Elsewhere bool `json:"elsewhere"`
}

// A Report says what an Installer has done, and what it has left to the user.
type Report struct {
	Changes []Change `json:"changes"`
	// Todo holds a sentence each. Further lines are text to copy as it stands.
	Todo []string `json:"todo"`
	// Incomplete is set if a git hook will not run until the user has added its line.
	Incomplete bool `json:"incomplete"`
}

// changed reports a change, unless what is empty, as it is for info/exclude.
func (r *Report) changed(path string, action Action, what string) {
	if what != "" {
		r.Changes = append(r.Changes, Change{Path: path, Action: action, What: what})
	}
}

func (r *Report) todo(step string) {
	if !slices.Contains(r.Todo, step) {
		r.Todo = append(r.Todo, step)
	}
}

func (r *Report) byHand(step string) {
	r.Incomplete = true
	r.todo(step)
}

// Report covers everything since New. Paths in this worktree are relative to its root.
func (in *Installer) Report() Report {
	r := Report{Changes: []Change{}, Todo: append([]string{}, in.report.Todo...), Incomplete: in.report.Incomplete}
	for _, c := range in.report.Changes {
		root := in.rootOf(c.Path)
		c.Path, c.Elsewhere = in.display(c.Path), root != in.root && root != in.commonDir
		r.Changes = append(r.Changes, c)
	}
	return r
}
