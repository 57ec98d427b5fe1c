package lease

import "time"

// A Fleet is what each agent is doing, and how its work stands.
type Fleet struct {
	Trunk     string          `json:"trunk"` // its name, such as "main"; "" if there is none
	Work      []Work          `json:"work"`  // what needs attention comes first
	Conflicts []MergeConflict `json:"conflicts"`
	// Failures are what verify and land have found in work that has not changed since.
	Failures []Failure `json:"failures"`
	// Hidden counts what Work leaves out: agents that are gone and left nothing, and unused worktrees.
	Hidden int `json:"hidden"`
}

// Work is one agent and its piece of work. Agents that share a worktree have the same figures.
type Work struct {
	Agent string     `json:"agent"` // the branch's name, if no worktree has it
	Task  string     `json:"task"`
	State AgentState `json:"state"` // "" if no agent has been seen there
	// WaitingFor are the agents in the way of one that is waiting or denied, and
	// Obstacle says in one line what it wants of them.
	WaitingFor []string  `json:"waiting_for,omitempty"`
	Obstacle   string    `json:"obstacle,omitempty"`
	Client     string    `json:"client"`
	Leases     int       `json:"leases"`
	LastSeen   time.Time `json:"last_seen,omitzero"`

	Worktree string   `json:"worktree"` // its folder, if that is on this machine
	Branch   string   `json:"branch"`
	Rivals   []string `json:"rivals,omitempty"` // the worktrees in its group, its own among them
	Stage    Stage    `json:"stage"`
	// With is the work that it conflicts or fails with, or the rival that has landed.
	With        []string `json:"with,omitempty"`
	Files       int      `json:"files"`       // that it has changed since it left trunk
	Uncommitted int      `json:"uncommitted"` // how many of those
	Ahead       int      `json:"ahead"`       // commits that trunk lacks
	Behind      int      `json:"behind"`      // commits of trunk that it lacks
	// Deletable says that prune would remove it. If it has landed and must stay, Kept says why.
	Deletable bool   `json:"deletable"`
	Kept      string `json:"kept,omitempty"`
}

// An AgentState says what an agent is doing. Later versions may add states.
type AgentState string

// The states of an agent.
const (
	AgentWorking AgentState = "working" // it is in a turn or, if it has no hooks, holds a lease
	AgentIdle    AgentState = "idle"
	AgentWaiting AgentState = "waiting" // it is in the queue
	AgentDenied  AgentState = "denied"  // it was lately refused, and has not moved on
	AgentGone    AgentState = "gone"    // its session has ended or, if it had none, it has been silent for an hour
)

// A Stage says how far some work has got. Later versions may add stages.
type Stage string

// The stages of work.
const (
	StageEmpty      Stage = "empty"      // it has no changes of its own
	StageUnfinished Stage = "unfinished" // it has uncommitted changes, or its agent is still at it
	StageMerging    Stage = "merging"    // a merge or a rebase has stopped there
	StageConflict   Stage = "conflict"
	StageFailed     Stage = "failed"
	StageReady      Stage = "ready" // it is committed, and nothing is known against it
	StageLanded     Stage = "landed"
	StageBeaten     Stage = "beaten" // one of its rivals has landed
	StagePaused     Stage = "paused"
	StageDormant    Stage = "dormant"
	StageUnchecked  Stage = "unchecked" // git has not answered
	StageElsewhere  Stage = "elsewhere" // its agent's worktree is on another machine, or has been removed
)
