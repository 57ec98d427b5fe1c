package lease

import (
	"fmt"
	"strings"
)

// A LimitError refuses a request that is larger than git-dibs supports.
type LimitError struct {
	What  string // such as "a reason"
	Limit string // such as "1 KiB"
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("%s is over the limit of %s", e.What, e.Limit)
}

// A HeldError refuses to release another agent's lease without force.
type HeldError struct {
	Holder Lease
}

func (e *HeldError) Error() string {
	if e.Holder.ByRun {
		return fmt.Sprintf("lease %s is held by a command that %s is running", e.Holder.ID, e.Holder.Agent)
	}
	return fmt.Sprintf("lease %s is held by %s", e.Holder.ID, e.Holder.Agent)
}

// A CycleError refuses a wait that could never end.
type CycleError struct {
	// Agents each wait for the next. The list starts and ends with the agent that asked.
	Agents []string
	// Conflicts are what that agent would have waited for.
	Conflicts []Conflict
}

func (e *CycleError) Error() string {
	return "waiting would deadlock: " + strings.Join(e.Agents, " waits for ")
}

// A VersionError refuses stored state that a newer git-dibs wrote.
type VersionError struct {
	Found, Known int
}

func (e *VersionError) Error() string {
	return fmt.Sprintf("it is in format %d, and this git-dibs knows only format %d: upgrade git-dibs", e.Found, e.Known)
}
