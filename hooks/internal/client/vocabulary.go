package client

import (
	"encoding/json"
	"slices"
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
		e.Tool.PowerShell = strings.EqualFold(tool, "powershell")
		if v.tools[tool] == edits {
			e.Tool.CanWrite = len(e.Tool.Writes) > 0 || err != nil
		} else {
			e.Tool.CanWrite = !writesNothing(tool)
		}
	}
	// What a sub-agent leaves behind is for its parent to hear of.
	e.CanContinue = e.CanContinue && e.Moment == TurnEnd && e.Session.Sub == "" && e.Session.Parent == ""
	return e, err
}

// writesNothing knows the tools, of any client, that change no file in a worktree. It
// is these that are listed because the others cannot be: MCP servers bring their own.
func writesNothing(tool string) bool {
	tool = strings.ToLower(tool)
	switch tool {
	case "read", "read_file", "read_many_files", "view", "view_image", "ls", "list", "list_directory",
		"glob", "grep", "grep_search", "rg", "lsp", "toolsearch",
		"webfetch", "web_fetch", "websearch", "web_search", "google_web_search",
		"todowrite", "write_todos", "update_plan", "report_intent", "askuserquestion", "ask_user", "question",
		"agent", "task", "spawn_agent", "invoke_agent": // a sub-agent's tools have hooks of their own
		return true
	}
	return slices.ContainsFunc([]string{"mcp__dibs__", "mcp_dibs_", "dibs-", "dibs_", "mcp:dibs_"}, func(ours string) bool {
		return strings.HasPrefix(tool, ours)
	})
}

// subagentStop is the moment at which a sub-agent stops. If the payload does
// not mark it as a sub-agent's, it is ignored, or it would end the parent's turn.
func subagentStop(marked bool) Moment {
	if marked {
		return TurnEnd
	}
	return 0
}
