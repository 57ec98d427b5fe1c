package replay

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/hooks"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// An agent is a Claude Code session in a worktree, on a branch of the same name.
// Its hooks run in this process.
type agent struct {
	*gittest.Repo
	t     *testing.T
	name  string
	heard []notice
}

// A notice is what an agent was told of one collision.
type notice struct {
	path    string
	trunk   bool // it is with main, and not with the other agent
	giveWay bool
}

// write runs the Write tool, whose work is done by do. It returns the notices in its result.
func (a *agent) write(file string, do func()) []notice {
	return a.tool("Write", map[string]string{"file_path": filepath.Join(a.Dir, file)}, do)
}

// shell runs a command with the Bash tool.
func (a *agent) shell(command string) []notice {
	return a.tool("Bash", map[string]string{"command": command}, func() { runShell(a.t, a.Repo, command) })
}

func runShell(t *testing.T, in *gittest.Repo, command string) {
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env = in.Dir, in.Env
	if result := rig.Run(cmd); result.Code != 0 {
		t.Fatalf("%s: %s", command, result)
	}
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

func (a *agent) tool(name string, input map[string]string, do func()) []notice {
	a.hook("PreToolUse", name, input)
	do()
	return a.hook("PostToolUse", name, input)
}

func (a *agent) startTurn() []notice { return a.hook("UserPromptSubmit", "", nil) }
func (a *agent) endTurn() []notice   { return a.hook("Stop", "", nil) }

func (a *agent) options() board.Options {
	return board.Options{
		Dir: a.Dir, Env: a.Env,
		Warn: func(err error) {
			// A side may have more files than are published. What that costs shows in the score.
			if a.t.Logf("%s's hook: %v", a.name, err); !strings.Contains(err.Error(), "were told of only") {
				a.t.Fail()
			}
		},
		SyncLater: func(*board.Board) {}, // the test syncs, at times of its choosing
	}
}

func (a *agent) board(opts board.Options) *board.Board {
	b, err := board.Open(a.t.Context(), opts)
	rig.Check(a.t, err)
	return b
}

// hook fires one event, and returns the notices that reach the model.
func (a *agent) hook(event, tool string, input map[string]string) []notice {
	payload, err := json.Marshal(map[string]any{"hook_event_name": event, "session_id": a.name, "cwd": a.Dir, "tool_name": tool, "tool_input": input})
	rig.Check(a.t, err)
	answer, err := hooks.Agent(a.t.Context(), a.options(), hooks.Call{Client: "claude", Payload: bytes.NewReader(payload)})
	if rig.Check(a.t, err); answer.Denial != "" {
		a.t.Fatalf("%s was denied: %s", a.name, answer.Denial)
	}
	var reply struct {
		Reason             string
		HookSpecificOutput struct{ AdditionalContext string }
	}
	if len(answer.Output) > 0 {
		rig.Check(a.t, json.Unmarshal(answer.Output, &reply))
	}
	notices := a.read(reply.Reason + reply.HookSpecificOutput.AdditionalContext)
	a.heard = append(a.heard, notices...)
	return notices
}

var (
	conflictLine = regexp.MustCompile(`conflict: your change to (.+?)(?::[\d, -]+(?: and \d+ more)?)? (?:likely )?will not merge with (main\b)?`)
	countLine    = regexp.MustCompile(`conflict: and \d+ more, (\d+) in all`)
	giveWayHint  = regexp.MustCompile(`hint: (.* came first, so work around it|commit all your work first)`)
	carryOnHint  = regexp.MustCompile(`hint: yours came first, so keep it`)
)

// read takes the notices out of a text. A long one only counts the later collisions, and
// one with both kinds of hint does not say which is for which. The board supplies those.
func (a *agent) read(text string) (notices []notice) {
	giveWay := giveWayHint.MatchString(text)
	for _, m := range conflictLine.FindAllStringSubmatch(text, -1) {
		notices = append(notices, notice{path: m[1], trunk: m[2] != "", giveWay: giveWay})
	}
	count := countLine.FindStringSubmatch(text)
	if count == nil && (len(notices) == 0 || giveWay != carryOnHint.MatchString(text)) {
		return notices
	}
	for _, n := range a.collisions() {
		same := func(other notice) bool { return other.path == n.path && other.trunk == n.trunk }
		if i := slices.IndexFunc(notices, same); i >= 0 {
			notices[i] = n
		} else if count != nil && !slices.ContainsFunc(a.heard, same) {
			notices = append(notices, n)
		}
	}
	if count != nil {
		if total, _ := strconv.Atoi(count[1]); len(notices) > total {
			a.t.Errorf("%s has the new collisions %v, but was told:\n%s", a.name, notices, text)
		}
	}
	return notices
}

// collisions returns all that the hooks have found so far, by asking as someone who has heard of none.
func (a *agent) collisions() (all []notice) {
	opts := a.options()
	opts.Session = board.Session{Client: "claude", ID: fmt.Sprint("onlooker ", len(a.heard), " of ", a.name)}
	found, err := a.board(opts).Collisions(a.t.Context(), board.CollisionRequest{Tell: board.TheAgent})
	rig.Check(a.t, err)
	for _, c := range found {
		if c.Other == "" { // two files with one number are no conflict
			all = append(all, notice{c.Path, c.Trunk, c.GiveWay})
		}
	}
	return all
}

// snapshot returns a commit of all that is in the worktree, and leaves its index and branch alone.
func (a *agent) snapshot() string {
	aside := a.At(a.Dir)
	aside.Env = append(aside.Env, "GIT_INDEX_FILE="+filepath.Join(a.t.TempDir(), "index"))
	aside.Git("read-tree", "HEAD")
	aside.Git("add", "--all")
	return aside.Git("commit-tree", "-p", "HEAD", "-m", "snapshot", aside.Git("write-tree"))
}

// A conflict about a whole folder leaves nothing in the index, so only git's message has it.
var folderConflict = regexp.MustCompile(`CONFLICT \(directory rename split\): Unclear where to rename (.+) to;|` +
	`CONFLICT \(implicit dir rename\): (?:Existing file/dir at|Cannot map more than one path to) (.+?)(?: in the way|;)`)

// stopsAt is the judge. It runs a real git merge in a worktree, whose own work is lost,
// and returns the paths at which that stopped.
func stopsAt(t *testing.T, in *gittest.Repo, ours, theirs string) (paths []string) {
	in.Git("checkout", "--quiet", "--force", "--detach", ours)
	in.Git("clean", "-qffdx")
	result := rig.Run(in.Command("merge", "--no-commit", "--no-ff", theirs))
	for entry := range strings.SplitSeq(in.Git("ls-files", "-z", "--unmerged"), "\x00") {
		if _, path, ok := strings.Cut(entry, "\t"); ok { // a file in a folder's way gets its side's name
			paths = append(paths, strings.TrimSuffix(strings.TrimSuffix(path, "~HEAD"), "~"+theirs))
		}
	}
	for _, m := range folderConflict.FindAllStringSubmatch(result.Stdout, -1) {
		paths = append(paths, m[1]+m[2])
	}
	if (result.Code == 0) != (len(paths) == 0) {
		t.Fatalf("git merge %s into %s stopped at %q: %s", theirs, ours, paths, result)
	}
	in.Git("reset", "--quiet", "--hard")
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}
