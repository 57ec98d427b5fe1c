package watch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// A terminal is a tmux server of the test's own, with the view in its one pane.
type terminal struct {
	t      *testing.T
	repo   *rig.Repo
	socket string
}

func openTerminal(t *testing.T, r *rig.Repo, env ...string) *terminal {
	t.Helper()
	return runInTerminal(t, r, strings.Join(env, " ")+" git dibs tui")
}

func runInTerminal(t *testing.T, r *rig.Repo, command string) *terminal {
	t.Helper()
	dir, err := os.MkdirTemp("", "tmux") // a socket's path must be short
	rig.Check(t, err)
	term := &terminal{t, r, filepath.Join(dir, "socket")}
	script := command + `; echo "exit $?"; read -r _`
	term.tmux("new-session", "-d", "-x", "80", "-y", "24", "-c", r.Dir, "sh", "-c", script)
	t.Cleanup(func() {
		term.tmux("kill-server")
		_ = os.RemoveAll(dir)
	})
	return term
}

func (term *terminal) tmux(args ...string) string {
	term.t.Helper()
	cmd := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", term.socket}, args...)...)
	cmd.Env = append([]string{"LANG=C.UTF-8"}, term.repo.Env...)
	result := rig.Run(cmd)
	if result.Code != 0 {
		term.t.Fatalf("tmux %v: %s", args, result)
	}
	return result.Stdout
}

func (term *terminal) press(keys ...string) { term.tmux(append([]string{"send-keys"}, keys...)...) }
func (term *terminal) enter(text string)    { term.tmux("send-keys", "-l", text) }

// shows waits until the screen matches every expression, and returns it. One
// that starts with ! must not match.
func (term *terminal) shows(expressions ...string) string {
	term.t.Helper()
	return eventually(term.t, fmt.Sprintf("%q", expressions), func() (string, bool) {
		screen := term.tmux("capture-pane", "-p")
		for _, e := range expressions {
			e, negated := strings.CutPrefix(e, "!")
			if regexp.MustCompile("(?m)"+e).MatchString(screen) == negated {
				return screen, false
			}
		}
		return screen, true
	})
}

func TestTUIShowsTheFleet(t *testing.T) {
	need(t, "tmux")
	t.Parallel()
	r := fleet(t)
	term := openTerminal(t, r)
	term.shows(
		`3 agents · 1 claim · 2 stuck · 1 conflict`,
		`alice +working +refactor auth +conflict.* +1f ↑0 ↓0 +\d+[sm] ago`,
		`carol +denied +alice holds src/a.go`,
		`alice +src/\*\* +refactor auth +\d+m left`,
		`bob +src/a.go +behind alice`,
		`docs/guide.md +alice and bob +content`,
		`alice +to everyone +tests are red on main`,
		`carol +deny +src/a.go, held by alice`,
	)
	r.Must(0, "release", "--agent", "alice", "--to", "carol")
	term.shows(`carol +working`, `bob +waiting +behind carol`)
	term.tmux("resize-window", "-x", "180", "-y", "40")
	term.shows(`Agents .* Waiting`, `\A(.*\n){39} tab pane`)
	term.tmux("resize-window", "-x", "40", "-y", "8")
	term.shows(`Claims`, `!Agents`, `\A(.*\n){7} tab pane`)
	term.press("q")
	term.shows(`\Aexit 0\n`)
}

func TestTUIFollowsClaimsAndShowsTextAsText(t *testing.T) {
	need(t, "tmux")
	t.Parallel()
	r := rig.New(t)
	term := openTerminal(t, r)
	term.shows("No one has called dibs yet", "git dibs claim")

	r.Must(0, "claim", "a.go", "--agent", "alice", "-m", markup)
	term.shows(`alice +a.go +` + regexp.QuoteMeta(markup))
	r.Must(0, "claim", "b.go", "--agent", "bob", "-m", "\x1b[2Jwiped")
	term.shows(`bob +b.go +\\x1b\[2Jwiped`, `alice +a.go`)

	r.Must(0, "claim", "文書/設計.md", "--agent", "花子", "-m", strings.Repeat("認証を直す🎉", 20))
	for line := range strings.Lines(term.shows(`花子 +文書/設計.md +認証.*… +30m left`)) {
		if line = strings.TrimRight(line, " \n"); strings.HasSuffix(line, " left") && ansi.StringWidth(line) != 79 {
			t.Errorf("this line is out of column: %q", line)
		}
	}

	r.Must(0, "claim", "brief.go", "--agent", "bob", "--ttl", "1s")
	term.shows(`bob +expire +brief.go`, `· 3 claims`)
}

func TestTUISendsNotesAndForcesReleases(t *testing.T) {
	need(t, "tmux")
	t.Parallel()
	r := rig.New(t)
	r.Must(0, "claim", "a.go", "--agent", "alice")
	r.Must(0, "claim", "b.go", "--agent", "bob")
	term := openTerminal(t, r)
	term.shows(`^>alice`)

	term.press("j", "n")
	term.enter("are you done? 你好")
	term.shows(`main to bob: are you done\? 你好`)
	term.press("Enter")
	term.shows("sent to bob")
	if notes := rig.JSON[board.Inbox](r, "notes", "--agent", "bob").Unread; len(notes) != 1 || notes[0].Message != "are you done? 你好" {
		t.Errorf("bob's notes are %v", notes)
	}

	term.press("x")
	term.shows(`Force bob to give up b.go\?`)
	term.press("Enter")
	term.shows("nothing was released")
	r.Must(2, "check", "b.go")

	// The answer is about the lease in the question, whatever has moved since.
	term.press("x")
	term.shows(`Force bob`)
	r.Must(0, "claim", "c.go", "--agent", "carol", "--ttl", "5m")
	term.shows(`carol +c.go`, `^>bob`)
	term.press("y")
	term.shows("released b.go from bob", `release +b.go, forced from bob`)
	if left := rig.JSON[[]lease.Lease](r, "list"); len(left) != 2 || left[0].Agent != "carol" || left[1].Agent != "alice" {
		t.Errorf("the leases left are %v", left)
	}
}

func TestTUICopesWithAThousandLeases(t *testing.T) {
	need(t, "tmux")
	t.Parallel()
	r := rig.New(t)
	crowd(t, r, 1000)
	term := openTerminal(t, r)
	term.shows(`1000 claims`, `1-\d+ of 1000`, `Events`)
	term.press("z", "G")
	term.shows(`980-1000 of 1000`, `^>agent-9 +pkg9/file999.go`, `!Events`)
	term.press("/")
	term.enter("FILE777 agent-7")
	term.shows(`1 of 1000 match`, `^>agent-7 +pkg7/file777.go`)
	term.press("Enter", "Enter")
	term.shows(`paths +pkg7/file777.go`, `^ id +[0-9a-f]+`)
}

func TestTUIObeysNoColor(t *testing.T) {
	need(t, "tmux")
	t.Parallel()
	r := rig.New(t)
	r.Must(0, "claim", "a.go")
	colour := regexp.MustCompile(`\x1b\[(\d+;)*[349][0-8][m;]`)
	for env, want := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false, "NO_COLOR=please": false} {
		term := openTerminal(t, r, env)
		term.shows("a.go")
		if got := colour.MatchString(term.tmux("capture-pane", "-p", "-e")); got != want {
			t.Errorf("with %s, colour is %v", env, got)
		}
	}
}

func TestViewNeedsATerminal(t *testing.T) {
	t.Parallel()
	if result := rig.Run(rig.New(t).Dibs("tui")); result.Code != 1 || !strings.Contains(result.Stderr, "needs a terminal") {
		t.Error(result)
	}
}
