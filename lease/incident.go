package lease

// An Incident is what one agent's command does to another's work, other than through a
// lease. A guard reports those that it stops, and a notice those that have happened.
type Incident struct {
	Kind  IncidentKind
	Agent string // the other one, if that is known
	Paths []string
	// Subject is the branch, commit, stash entry or saved copy that it concerns.
	Subject string
	// Instead is the branch or the stash entry that the listener has in mind, if any.
	Instead string
}

// An IncidentKind says what happens in an incident. Later versions may add kinds.
type IncidentKind string

// What a guard stops. Each is also the cause of that denial in the journal.
const (
	SwitchesBranch IncidentKind = "branch in use"
	RewritesCommit IncidentKind = "another's commit"
	TakesStash     IncidentKind = "another's stash"
	ErasesLesson   IncidentKind = "uncommitted lesson"
)

// What a notice tells of.
const (
	ChangesGone     IncidentKind = "changes gone"
	BranchChanged   IncidentKind = "branch changed"
	AppliedStash    IncidentKind = "applied another's stash"
	WroteHeld       IncidentKind = "wrote another's file"
	HeldWritten     IncidentKind = "file written by another"
	CommittedTheirs IncidentKind = "committed another's changes"
	CommittedYours  IncidentKind = "changes committed by another"
)
