package client

import (
	"encoding/json"
	"strings"
)

// A vocabulary is what one client calls its events, and the tools that can change files.
type vocabulary struct {
	moments map[string]Moment
	tools   map[string]kind
}

// complete adds to e what follows from the names of its event and its tool.
func (v vocabulary) complete(e Event, event, tool string, input json.RawMessage) (_ Event, err error) {
	e.Moment = v.moments[event]
	switch e.Moment {
	case SessionStart, Prompt, AfterTool:
		e.Listens = true
	case BeforeTool:
		e.Listens = !e.AdviseLate
	}
	if e.Moment == BeforeTool || e.Moment == AfterTool {
		e.Tool, err = readTool(v.tools[tool], input)
		// What another MCP server's tool does is not known.
		e.Tool.CanWrite = v.tools[tool] != other || strings.HasPrefix(tool, "mcp_") && !strings.Contains(tool, "dibs")
	}
	return e, err
}

// subagentStop is the moment at which a sub-agent stops. If the payload does
// not mark it as a sub-agent's, it is ignored, or it would end the parent's turn.
func subagentStop(marked bool) Moment {
	if marked {
		return TurnEnd
	}
	return 0
}
