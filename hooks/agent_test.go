package hooks_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/git-dibs/git-dibs/hooks"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

// A world is a repository in which bob holds everything.
type world struct {
	*gittest.Repo
	t        testing.TB
	bob      *board.Board
	now      time.Time
	warnings []string
}

func newWorld(t testing.TB) *world {
	w := &world{Repo: gittest.New(t), t: t, now: time.Now()}
	w.Write("sub/file", "")
	opts := w.options()
	opts.Agent = "bob"
	var err error
	if w.bob, err = board.Open(t.Context(), opts); err != nil {
		t.Fatal(err)
	}
	if _, err := w.bob.Claim(t.Context(), board.ClaimRequest{Patterns: []string{"**"}}); err != nil {
		t.Fatal(err)
	}
	return w
}

func (w *world) options() board.Options {
	return board.Options{
		Dir: w.Dir, Env: w.Env,
		Now:  func() time.Time { return w.now },
		Warn: func(err error) { w.warnings = append(w.warnings, err.Error()) },
	}
}

func (w *world) fire(client, event, payload string) hooks.Answer {
	w.t.Helper()
	payload = strings.ReplaceAll(payload, `"/repo`, `"`+filepath.ToSlash(w.Dir))
	answer, err := hooks.Agent(w.t.Context(), w.options(), hooks.Call{Client: client, Event: event, Payload: strings.NewReader(payload)})
	if err != nil {
		w.t.Fatal(err)
	}
	return answer
}

// A capture is a payload that a real client sent, and the hook that it went to.
type capture struct{ name, client, event, payload string }

func captures(t testing.TB) (all []capture) {
	for folder, client := range map[string]string{"claude-code": "claude", "codex": "codex", "gemini-cli": "gemini", "copilot-cli": "copilot"} {
		files, _ := filepath.Glob(filepath.Join("testdata", folder, "*.json"))
		for _, file := range files {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			base := strings.TrimSuffix(filepath.Base(file), ".json")
			c := capture{name: folder + "/" + base, client: client, payload: string(data)}
			if c.event, _, _ = strings.Cut(base, "-"); strings.Contains(base, "fromClaudeSettings") {
				c.client = "claude"
			}
			all = append(all, c)
		}
	}
	return all
}

// deniedFiles lists the files that a denial names.
func deniedFiles(denial string) string {
	var files []string
	for line := range strings.Lines(denial) {
		if rest, ok := strings.CutPrefix(line, "git-dibs denied: "); ok {
			files = append(files, strings.Fields(rest)[0])
		}
	}
	slices.Sort(files)
	return strings.Join(files, " ")
}

func TestCapturedPayloads(t *testing.T) {
	want := map[string]string{
		"claude-code/PreToolUse-Edit":                               "a.txt",
		"claude-code/PreToolUse-NotebookEdit":                       "n.ipynb",
		"claude-code/PreToolUse-Write":                              "new.txt",
		"claude-code/PreToolUse-Write-subagent":                     "bysub.txt",
		"claude-code/PreToolUse-Write-subagent-isolated":            "iso.txt",
		"codex/PreToolUse-Bash-apply_patch-heredoc":                 "viashell.txt",
		"codex/PreToolUse-apply_patch":                              "a.txt moved.txt n.ipynb new.txt",
		"codex/PreToolUse-apply_patch-codemode":                     "new.txt",
		"codex/PreToolUse-apply_patch-subagent":                     "bysub.txt",
		"gemini-cli/BeforeTool-replace":                             "a.txt",
		"gemini-cli/BeforeTool-write_file":                          "new.txt",
		"copilot-cli/preToolUse-apply_patch-patchmodel":             "new.txt",
		"copilot-cli/preToolUse-create":                             "new.txt",
		"copilot-cli/preToolUse-edit":                               "a.txt",
		"copilot-cli/PreToolUse-Edit-fromClaudeSettings-claudecfg":  "a.txt",
		"copilot-cli/PreToolUse-Edit-fromClaudeSettings-patchmodel": "new.txt",
		"copilot-cli/PreToolUse-Write-fromClaudeSettings-claudecfg": "new.txt",
	}
	const claudeDenial = `"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":%[1]q}`
	const copilotDenial = `"permissionDecision":"deny","permissionDecisionReason":%[1]q`
	denials := map[string]string{"claude": claudeDenial, "codex": claudeDenial, "copilot": copilotDenial, "gemini": `"decision":"deny","reason":%q`}

	w := newWorld(t)
	w.Commit("first")
	w.Git("worktree", "add", ".claude/worktrees/agent-a842a6b2c126a600d")
	w.Env = append(w.Env, "COPILOT_CLI=1") // which alone must not make a payload Copilot's
	for _, c := range captures(t) {
		answer := w.fire(c.client, c.event, c.payload)
		if got := deniedFiles(answer.Denial); got != want[c.name] {
			t.Errorf("%s: denied %q, want %q", c.name, got, want[c.name])
		}
		delete(want, c.name)
		format := denials[c.client]
		if strings.Contains(c.name, "fromClaudeSettings") {
			format = copilotDenial + "," + claudeDenial
		}
		if got := string(answer.Output); answer.Denial != "" && got != fmt.Sprintf("{"+format+"}\n", answer.Denial) {
			t.Errorf("%s: printed %s", c.name, got)
		} else if answer.Denial == "" && strings.Contains(got, "ecision") {
			t.Errorf("%s: printed a decision: %s", c.name, got)
		}
	}
	if len(want) > 0 || len(w.warnings) > 0 {
		t.Errorf("payloads missing: %q; warnings: %q", want, w.warnings)
	}
}

// These payloads follow Cursor's documentation.
func TestCursor(t *testing.T) {
	w := newWorld(t)
	for _, tt := range []struct{ client, fields, want string }{
		{"cursor", `"hook_event_name":"sessionStart"`, `{"additional_context":"git-dibs: you are the agent main.`},
		{"claude", `"hook_event_name":"sessionStart"`, "{}\n"},
		{"cursor", `"hook_event_name":"beforeSubmitPrompt"`, `{"continue":true}`},
		{"cursor", `"tool_name":"Write","tool_input":{"file_path":"a"}`, `{"permission":"deny","agent_message":"git-dibs denied: a is`},
		{"claude", `"tool_name":"Write","tool_input":{"path":"a"}`, `{"permission":"deny"`},
		{"cursor", `"tool_name":"Delete","tool_input":{"target_file":"a"}`, `{"permission":"deny"`},
		{"cursor", `"tool_name":"Shell","tool_input":{"command":"rm file","working_directory":"sub"}`, `{"permission":"deny"`},
		{"cursor", `"tool_name":"Shell","tool_input":{"command":"ls"}`, "{}\n"},
		{"cursor", `"tool_name":"Write","tool_input":{"where":"a"}`, `{"user_message":"git-dibs: not checked: the tool's input names no file`},
	} {
		got := w.fire(tt.client, "", `{"cursor_version":"2","conversation_id":"c","workspace_roots":["/repo"],`+tt.fields+"}").Output
		if !strings.HasPrefix(string(got), tt.want) {
			t.Errorf("%s %s\n got: %s\nwant: %s", tt.client, tt.fields, got, tt.want)
		}
	}
	if id := w.fire("cursor", "", `{"conversation_id":"d","hook_event_name":"sessionStart"}`).Output; !strings.Contains(string(id), "agent main:") {
		t.Errorf("another conversation is not another agent: %s", id)
	}
}

func TestAutomaticClaimLastsWhileTheFileIsEdited(t *testing.T) {
	w := newWorld(t)
	w.now = w.now.Add(time.Hour) // when bob's lease is over
	edit := func(session string, after time.Duration) string {
		w.now = w.now.Add(after)
		return deniedFiles(w.fire("codex", "", `{"session_id":"`+session+`","tool_name":"Bash","tool_input":{"command":"date >a"}}`).Denial)
	}
	got := []string{edit("one", 0), edit("one", 9*time.Minute), edit("two", 9*time.Minute), edit("two", 2*time.Minute)}
	if want := []string{"", "", "a", ""}; !slices.Equal(got, want) {
		t.Errorf("denied %q, want %q", got, want)
	}
}

// Under synctest the clock stands still while anyone works or waits for a file's
// lock, so no hook has cause to give up, however busy the machine is.
func TestOneOfManyFirstEditsWins(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		w.now = w.now.Add(time.Hour) // when bob's lease is over
		var passed atomic.Int32
		var sessions sync.WaitGroup
		for i := range 8 {
			sessions.Go(func() {
				opts := w.options()
				opts.Warn = func(err error) { t.Errorf("session %d: %v", i, err) }
				payload := fmt.Sprintf(`{"session_id":"%d","tool_name":"Write","tool_input":{"file_path":"a"}}`, i)
				if answer, _ := hooks.Agent(t.Context(), opts, hooks.Call{Client: "claude", Payload: strings.NewReader(payload)}); answer.Denial == "" {
					passed.Add(1)
				}
			})
		}
		sessions.Wait()
		if passed.Load() != 1 {
			t.Errorf("%d sessions may edit the file", passed.Load())
		}
	})
}

func TestActiveAgentKeepsItsLeases(t *testing.T) {
	w := newWorld(t)
	stranger := w.Env
	w.Env = append(slices.Clone(stranger), "DIBS_AGENT=bob")
	w.now = w.now.Add(20 * time.Minute)
	w.fire("claude", "", `{"session_id":"bob's","tool_name":"Read"}`)

	w.Env, w.now = stranger, w.now.Add(20*time.Minute)
	if w.fire("claude", "", `{"session_id":"two","tool_name":"Edit","tool_input":{"file_path":"a"}}`).Denial == "" {
		t.Error("bob's lease ran out while he was at work")
	}
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) { return copy(p, strings.Repeat(" ", len(p))), nil }

func TestHugePayloadIsLetThrough(t *testing.T) {
	w := newWorld(t)
	padding := &io.LimitedReader{R: spaces{}, N: 65 << 20}
	payload := io.MultiReader(strings.NewReader(`{"tool_name":"Edit","tool_input":{"file_path":"a"}}`), padding)
	answer, err := hooks.Agent(t.Context(), w.options(), hooks.Call{Client: "claude", Payload: payload})
	if err != nil || answer.Denial != "" || !strings.Contains(string(answer.Output), "limit of 64 MiB") || padding.N > 0 {
		t.Errorf("got %s, %v, with %d bytes unread", answer.Output, err, padding.N)
	}
}

type faulty struct{}

func (faulty) Read([]byte) (int, error) { panic("broken") }

func TestPanicIsLetThroughAndLogged(t *testing.T) {
	w := newWorld(t)
	answer, err := hooks.Agent(t.Context(), w.options(), hooks.Call{Client: "claude", Payload: faulty{}})
	failures := hooks.Failures(w.bob.Repo())
	if err != nil || answer.Denial != "" || len(failures) != 1 || !strings.Contains(failures[0].Message, "bug: broken") {
		t.Errorf("got %+v, %v; logged %+v", answer, err, failures)
	}
}

func TestFailureLog(t *testing.T) {
	w := newWorld(t)
	for _, tt := range []struct {
		after  time.Duration
		warned bool
	}{{0, true}, {time.Minute, false}, {time.Hour, true}} {
		w.now = w.now.Add(tt.after)
		if got := w.fire("claude", "", "?").Output; (got != nil) != tt.warned {
			t.Errorf("after %v: printed %q", tt.after, got)
		}
	}
	for letter := 'A'; letter <= 'Z'; letter++ {
		w.fire("codex", "", string(letter))
	}
	if got := hooks.Failures(w.bob.Repo()); len(got) != 20 || got[19].Hook != "codex" || !strings.Contains(got[19].Message, "'Z'") {
		t.Errorf("logged %+v", got)
	}
	if err := hooks.ForgetFailures(w.bob.Repo()); err != nil || hooks.Failures(w.bob.Repo()) != nil {
		t.Errorf("failures are not forgotten: %v", err)
	}
}

func TestDenialIsShort(t *testing.T) {
	w := newWorld(t)
	patch, _ := json.Marshal("date | tee f{1..500}\x1b")
	denial := w.fire("claude", "", "\uFEFF"+`{"tool_name":"Bash","tool_input":{"command":`+string(patch)+"}}\r\n").Denial
	if !strings.Contains(denial, "and 495 more") || len(denial) > 1<<10 || strings.Contains(denial, "\x1b") {
		t.Errorf("denial: %q", denial)
	}
}
