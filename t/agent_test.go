package t

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// agent plays a session of Claude Code, with the hooks around each tool. NAME works in
// the folder $WORK/NAME, and NAME@FOLDER in $WORK/FOLDER. Its stdout is what the hooks have
// said, each line after who hears it: "model: ", "person: ", "go on: " or "refused: ".
// A tool that is refused does not run.
//
//	agent NAME edit FILE LINE TEXT    replace a line, or write a new file
//	agent NAME shell COMMAND
//	agent NAME begin COMMAND          only the hook before a shell command
//	agent NAME finish COMMAND         only the hook after it
//	agent NAME read                   use a tool that changes nothing
//	agent NAME start
//	agent NAME prompt [TEXT]
//	agent NAME stop [again]           end a turn, which a hook has kept going if "again"
//	agent NAME end
func agent(ts *testscript.TestScript, _ bool, args []string) {
	name, folder, _ := strings.Cut(args[0], "@")
	s := session{ts, name, ts.MkAbs(ts.Getenv("WORK") + "/" + cmp.Or(folder, name))}
	shell := func(event string) payload {
		return payload{Event: event, Tool: "Bash", Input: map[string]string{"command": args[2]}}
	}
	switch args[1] {
	case "edit":
		s.tool(payload{Tool: "Edit", Input: map[string]string{"file_path": args[2]}}, func() { s.edit(args[2], args[3], args[4]) })
	case "shell":
		s.tool(shell(""), func() {
			ts.Check(ts.Exec("env", "CLAUDE_CODE_SESSION_ID="+name, "sh", "-c", `cd "$0" && `+args[2], s.dir))
		})
	case "begin":
		s.say(s.hook(shell("PreToolUse")))
	case "finish":
		s.say(s.hook(shell("PostToolUse")))
	case "read":
		s.tool(payload{Tool: "Read"}, func() {})
	case "start":
		s.say(s.hook(payload{Event: "SessionStart"}))
	case "prompt":
		s.say(s.hook(payload{Event: "UserPromptSubmit", Prompt: strings.Join(args[2:], "\n")}))
	case "stop":
		s.say(s.hook(payload{Event: "Stop", Continued: len(args) > 2}))
	case "end":
		s.say(s.hook(payload{Event: "SessionEnd"}))
	default:
		ts.Fatalf("an agent cannot %s", args[1])
	}
}

type session struct {
	ts        *testscript.TestScript
	name, dir string
}

type payload struct {
	Session   string            `json:"session_id"`
	Cwd       string            `json:"cwd"`
	Event     string            `json:"hook_event_name"`
	Tool      string            `json:"tool_name,omitempty"`
	Input     map[string]string `json:"tool_input,omitempty"`
	Prompt    string            `json:"prompt,omitempty"`
	Continued bool              `json:"stop_hook_active"`
}

func (s session) tool(p payload, run func()) {
	p.Event = "PreToolUse"
	said := s.hook(p)
	if !strings.HasPrefix(said, "refused: ") {
		run()
		p.Event = "PostToolUse"
		said += s.hook(p)
	}
	s.say(said)
}

func (s session) edit(file, line, text string) {
	data, _ := os.ReadFile(s.dir + "/" + file)
	lines := strings.SplitAfter(string(data), "\n")
	for i := range lines {
		if fmt.Sprint(i+1) == line {
			lines[i] = text + "\n"
		}
	}
	s.ts.Check(os.WriteFile(s.dir+"/"+file, []byte(strings.Join(lines, "")), 0o666))
}

func (s session) hook(p payload) (said string) {
	p.Session, p.Cwd = s.name, s.dir
	data, err := json.Marshal(p)
	s.ts.Check(err)
	s.ts.Check(s.ts.Exec("sh", "-c", `cd "$0" && printf %s "$1" | git dibs hook claude || [ $? = 2 ]`, s.dir, string(data)))
	var reply struct {
		Reason, SystemMessage string
		HookSpecificOutput    struct{ AdditionalContext, PermissionDecisionReason string }
	}
	if out := s.ts.ReadFile("stdout"); out != "" {
		s.ts.Check(json.Unmarshal([]byte(out), &reply))
	}
	for _, part := range [][2]string{
		{"refused", reply.HookSpecificOutput.PermissionDecisionReason},
		{"model", reply.HookSpecificOutput.AdditionalContext},
		{"person", reply.SystemMessage},
		{"go on", reply.Reason},
	} {
		for line := range strings.Lines(part[1]) {
			said += part[0] + ": " + strings.TrimSuffix(line, "\n") + "\n"
		}
	}
	return said
}

func (s session) say(text string) { fmt.Fprint(s.ts.Stdout(), text) }
