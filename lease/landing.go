package lease

// A Fault is why some work did not pass, or did not land. Later versions may add faults.
type Fault string

// The faults.
const (
	FaultFails     Fault = "fails"     // the verify command fails on it, merged with trunk
	FaultTogether  Fault = "together"  // it passes alone, and fails with other work
	FaultTimeout   Fault = "timeout"   // the command ran for longer than dibs.verifyTimeout
	FaultTrunk     Fault = "trunk"     // trunk itself fails, so no one is to blame
	FaultConflict  Fault = "conflict"  // git cannot merge it
	FaultClaimed   Fault = "claimed"   // another agent has claimed a file that it changes
	FaultOverwrite Fault = "overwrite" // it would overwrite uncommitted work where trunk is checked out
	FaultRival     Fault = "rival"     // one of its rivals has landed
	FaultProtected Fault = "protected" // the remote does not take pushes to trunk
)

// Evidence is what shows a fault.
type Evidence struct {
	Paths      []string `json:"paths"`                // the files at fault, where some are
	Log        string   `json:"log"`                  // the path of the verify command's output, if it ran
	Output     string   `json:"output,omitempty"`     // the last lines of that, or what the remote said
	Remembered bool     `json:"remembered,omitempty"` // the log is that of an earlier call
}

// A Failure is some work that did not pass.
type Failure struct {
	Between []string `json:"between"` // agents or branches
	Cause   Fault    `json:"cause"`
	Evidence
}

// A Refusal is a branch that did not land.
type Refusal struct {
	Branch string `json:"branch"`
	Cause  Fault  `json:"cause"`
	// With are the branches that it conflicts or fails with, the agents that have
	// claimed its paths, or the folder of trunk's checkout.
	With []string `json:"with"`
	// Update is the command that brings trunk into the branch, such as "git merge main".
	Update string `json:"update"`
	Evidence
}
