package checkout

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/hooks"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// A place is one checkout. Each line that a session writes starts with its name, so the
// files themselves say whose changes they have.
type place struct {
	*gittest.Repo
	sessions  []*session
	deleted   map[string]*session // tracked files
	committer *session            // of HEAD
}

// A session plays Claude Code.
type session struct {
	t       *testing.T
	name    string
	in      *place
	working bool
	holds   []string // by its edits in this turn
	robbed  bool     // it must hear of lost changes at its next hook
}

// hook reports whether the tool may run.
func (s *session) hook(event, tool, key, value string) bool {
	payload, err := json.Marshal(map[string]any{
		"session_id": s.name, "cwd": s.in.Dir, "hook_event_name": event, "tool_name": tool, "tool_input": map[string]string{key: value},
	})
	rig.Check(s.t, err)
	opts := board.Options{Env: s.in.Env, Warn: func(err error) { s.t.Errorf("%s, at %s: %v", s.name, event, err) }}
	answer, err := hooks.Agent(s.t.Context(), opts, hooks.Call{Client: "claude", Payload: bytes.NewReader(payload)})
	rig.Check(s.t, err)
	if answer.Denial != "" {
		return false
	}
	if s.robbed && !bytes.Contains(answer.Output, []byte("undone or overwritten")) {
		s.t.Fatalf("%s was not told of its lost changes: %s", s.name, answer.Output)
	}
	s.robbed = false
	return !bytes.Contains(answer.Output, []byte(`"block"`))
}

func (s *session) tool(tool, key, value string, run func()) bool {
	if !s.hook("PreToolUse", tool, key, value) {
		return false
	}
	run()
	return s.hook("PostToolUse", tool, key, value)
}

// shell runs a command, of which the hooks see only "sh <script>" if it is hidden.
func (s *session) shell(command string, hidden bool) bool {
	shown := command
	if hidden {
		shown = "sh ../script"
	}
	return s.tool("Bash", "command", shown, func() {
		cmd := exec.Command("sh", "-c", command)
		cmd.Dir, cmd.Env = s.in.Dir, s.in.Env
		rig.Run(cmd) // which may well fail, as with nothing to commit
	})
}

func (p *place) read(file string) (string, bool) {
	data, err := os.ReadFile(filepath.Join(p.Dir, file))
	return string(data), err == nil
}

// byScript ends a line that dibs did not see being written.
const byScript = "by script"

// A change is an uncommitted file.
type change struct {
	file    string
	tracked bool
	lines   []string // the new ones; for a deletion, one in the name of who deleted it
}

func (c change) by(s *session) bool {
	return slices.ContainsFunc(c.lines, func(line string) bool { return strings.HasPrefix(line, s.name+" ") })
}

func (p *place) changes() (all []change) {
	for line := range strings.Lines(p.Git("diff", "HEAD", "--unified=0", "--no-renames", "--no-prefix")) {
		switch last := len(all) - 1; {
		case strings.HasPrefix(line, "diff "):
			all = append(all, change{file: strings.Fields(line)[2], tracked: true})
		case strings.HasPrefix(line, "deleted "):
			all[last].lines = []string{p.deleted[all[last].file].name + " deleted it " + byScript}
		case strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "+++"):
			all[last].lines = append(all[last].lines, strings.TrimSpace(line[1:]))
		}
	}
	for file := range strings.FieldsSeq(p.Git("ls-files", "--others")) {
		text, _ := p.read(file)
		all = append(all, change{file: file, lines: strings.Split(strings.TrimSpace(text), "\n")})
	}
	return all
}

func (s *session) anyNeighbour(is func(*session) bool) bool {
	return slices.ContainsFunc(s.in.sessions, func(other *session) bool { return other != s && is(other) })
}

// theirs reports whether a neighbour has changes in a file, or holds it.
func (s *session) theirs(c change) bool {
	return s.anyNeighbour(func(other *session) bool { return c.by(other) || slices.Contains(other.holds, c.file) })
}

// mayCommitUnseen reports whether s holds a file in which only scripts have written. For all
// that dibs knows, a person did.
func (s *session) mayCommitUnseen(c change) bool {
	return slices.Contains(s.holds, c.file) && !slices.ContainsFunc(c.lines, func(line string) bool { return !strings.HasSuffix(line, byScript) })
}
