// Package client translates between each coding client's hooks and the guard:
// a payload becomes an [Event], and a [Reply] becomes the client's JSON.
package client

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/git-dibs/git-dibs/lease/board"
)

// A Moment is a point in a session at which a hook runs.
type Moment int

// The moments. The zero Moment is one that the guard has no use for.
const (
	SessionStart Moment = iota + 1
	Prompt
	BeforeTool
	AfterTool
	SubagentStart
	TurnEnd // of the session, or of its sub-agent
	SessionEnd
)

// An Event is one run of a hook.
type Event struct {
	Moment  Moment
	Session board.Session
	Dir     string // the session's folder, if the client says
	Tool    Tool
	Prompt  string // what the user has just typed, if anything

	// Continues is set on the SessionEnd and SessionStart that clearing a conversation fires.
	Continues bool
	// Forgot is set after a compaction or a resume, when the model may have lost what it was told.
	Forgot bool

	// Listens says that context in the reply reaches the model.
	Listens bool
	// AdviseLate says that the client passes context on only after a tool has run, not before.
	AdviseLate bool
	// NoGitHooks says that the client's shell runs git with its hooks off.
	NoGitHooks bool
	// CanContinue says that the reply to a TurnEnd can keep the model going, and that no
	// reply has just done so. It is never set for a sub-agent.
	CanContinue bool
	// CutShort says that a turn has failed or been interrupted, and that no one reads the reply.
	CutShort bool
	// EndsSubagents says that a sub-agent has stopped, though not which, and gets no TurnEnd of its own.
	EndsSubagents bool
	// Anonymous says that what the tool starts may call dibs without the session's id.
	Anonymous bool

	encode        func(Reply) []byte
	alwaysReplies bool
}

// A Reply answers an event. There is no way to allow a tool, because in some
// clients that would skip the user's own permission prompt.
type Reply struct {
	Deny     string // why the tool must not run
	Context  string // for the model
	Warning  string // for the person
	Continue string // why the model must not end its turn yet
}

// Encode returns what the hook prints, which may be nothing.
func (e Event) Encode(r Reply) []byte {
	if e.encode == nil || r == (Reply{}) && !e.alwaysReplies {
		return nil
	}
	return e.encode(r)
}

// A Call is what a hook was run with.
type Call struct {
	Payload []byte
	Event   string // for a client whose payloads do not name their event
	Getenv  func(string) string
}

// An Adapter reads one client's calls. Even with an error, it returns an event
// that can encode a warning.
type Adapter func(Call) (Event, error)

// Named returns the adapter of a client, or nil.
func Named(name string) Adapter {
	return map[string]Adapter{
		"claude": claude, "codex": codex, "gemini": gemini, "copilot": copilot, "opencode": openCode, "cursor": cursor,
		"qwen": qwen, "pi": generic("pi"), "generic": generic("generic"),
	}[name]
}

func decode[T any](payload []byte) (p T, _ error) {
	if err := json.Unmarshal(withoutMark(payload), &p); err != nil {
		return p, fmt.Errorf("cannot read the hook's input: %w", err)
	}
	return p, nil
}

// withoutMark cuts the byte-order mark that PowerShell puts on what it pipes.
func withoutMark(payload []byte) []byte { return bytes.TrimPrefix(payload, []byte("\uFEFF")) }

// jsonLine encodes a reply, whose strings and booleans cannot fail to encode.
func jsonLine[T any](reply T) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(reply)
	return out.Bytes()
}
