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
	e = e.at(v.moments[event])
	if e.Moment == BeforeTool || e.Moment == AfterTool {
		e.Tool, err = readTool(v.tools[tool], input)
		if strings.EqualFold(tool, "powershell") {
			e.Tool.Shell = "powershell"
		}
		if v.tools[tool] == edits {
			e.Tool.CanWrite = len(e.Tool.Writes) > 0 || err != nil
		} else {
			e.Tool.CanWrite = !writesNothing(tool)
		}
	}
	return e, err
}

// at returns e with its moment, and what follows from that.
func (e Event) at(moment Moment) Event {
	switch e.Moment = moment; moment {
	case SessionStart, Prompt, AfterTool:
		e.Listens = true
	case BeforeTool:
		e.Listens = !e.AdviseLate
	}
	// What a sub-agent leaves behind is for its parent to hear of.
	e.CanContinue = e.CanContinue && moment == TurnEnd && !e.CutShort && e.Session.Sub == "" && e.Session.Parent == ""
	return e
}

// writesNothing knows the tools, of any client, that change no file in a worktree. It
// is these that are listed because the others cannot be: MCP servers bring their own.
func writesNothing(tool string) bool {
	tool = strings.ToLower(tool)
	switch tool {
	case "read", "read_file", "read_many_files", "view", "view_image", "ls", "list", "list_directory",
		"glob", "grep", "grep_search", "rg", "lsp", "toolsearch", "tool_search",
		"list_dir", "file_search", "semantic_search", "get_errors", "get_changed_files", "fetch_webpage", "manage_todo_list", "todo_write",
		"webfetch", "web_fetch", "websearch", "web_search", "google_web_search",
		"todowrite", "write_todos", "update_plan", "report_intent", "askuserquestion", "ask_user", "question",
		"agent", "task", "spawn_agent", "invoke_agent", "subagent", "runsubagent": // a sub-agent's tools have hooks of their own
		return true
	}
	return isOurs(tool)
}

// isOurs reports whether a tool is one of those of the dibs MCP server.
func isOurs(tool string) bool {
	return slices.ContainsFunc([]string{"mcp__dibs__", "mcp_dibs_", "dibs-", "dibs_", "mcp:dibs_"}, func(ours string) bool {
		return strings.HasPrefix(strings.ToLower(tool), ours)
	})
}

// callsDibs reports whether a tool is likely to reach dibs, by itself or through git's hooks.
func callsDibs(name string, tool Tool) bool {
	return isOurs(name) || strings.Contains(tool.Command, "git")
}

// turnEndIf is the moment of an event that does not always end a turn. For one, a
// sub-agent's stop that is not marked as such would end its parent's.
func turnEndIf(ends bool) Moment {
	if ends {
		return TurnEnd
	}
	return 0
}
