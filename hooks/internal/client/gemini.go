package client

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/git-dibs/git-dibs/lease/board"
)

type geminiPayload struct {
	commonPayload
	Source string `json:"source"`
	Reason string `json:"reason"`
}

func gemini(call Call) (Event, error) {
	p, err := decode[geminiPayload](call.Payload)
	e := Event{
		Session:     board.Session{Client: "gemini", ID: p.Session},
		Dir:         p.Cwd,
		Prompt:      p.typed(),
		Continues:   p.Source == "clear" || p.Reason == "clear",
		Forgot:      p.Source == "resume",
		AdviseLate:  true,
		NoGitHooks:  true,
		CanContinue: !p.Continued,
		encode:      p.encode,
	}
	if err != nil {
		return e, err
	}
	e, err = vocabulary{
		moments: map[string]Moment{
			"SessionStart": SessionStart, "BeforeAgent": Prompt, "AfterAgent": TurnEnd, "SessionEnd": SessionEnd,
			"BeforeTool": BeforeTool, "AfterTool": AfterTool,
		},
		tools: map[string]kind{"write_file": edits, "replace": edits, "run_shell_command": runs},
	}.complete(e, cmp.Or(p.Event, "BeforeTool"), p.Tool, p.Input)
	e.Tool.Loose = p.Tool == "replace"
	e.Anonymous = runtime.GOOS == "windows" && callsDibs(p.Tool, e.Tool) // elsewhere its process is known
	return e, err
}

// typed returns the prompt without what hooks have put before it.
func (p geminiPayload) typed() string {
	prompt := p.Prompt
	for found := true; found && strings.HasPrefix(prompt, "<hook_context>"); prompt = strings.TrimSpace(prompt) {
		_, prompt, found = strings.Cut(prompt, "</hook_context>")
	}
	return prompt
}

func (p geminiPayload) encode(r Reply) []byte {
	reply := claudeReply{Warning: r.Warning, stop: stopWith("deny", cmp.Or(r.Deny, r.Continue))}
	if r.Deny == "" && r.Context != "" {
		reply.Specific = claudeOutput{p.Event, decision{Context: r.Context}}
	}
	return jsonLine(reply)
}
