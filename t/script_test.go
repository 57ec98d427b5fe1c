package t

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "git" {
		os.Exit(spyOnGit())
	}
	rig.Main(m)
}

// TestScript runs testdata/script. Each script starts in $WORK/repo, a
// repository on branch main whose one commit holds the script's repo/ files.
func TestScript(t *testing.T) {
	t.Parallel()
	env := rig.Wrap(t, gittest.New(t)).Env
	runScripts(t, "testdata/script", env, func(git gitFunc, work string) (string, []string) {
		repo := filepath.Join(work, "repo")
		seed(git, repo)
		return repo, nil
	})
}

// A gitFunc runs git in a folder, which it makes if need be, and fails the script on error.
type gitFunc func(dir string, args ...string)

func seed(git gitFunc, dir string, initArgs ...string) {
	git(dir, append([]string{"init", "-q", "-b", "main"}, initArgs...)...)
	git(dir, "add", "-A")
	git(dir, "commit", "-q", "--allow-empty", "-m", "first")
}

// runScripts runs a folder of scripts, each in the folder that prepare returns.
func runScripts(t *testing.T, dir string, env []string, prepare func(git gitFunc, work string) (cd string, vars []string)) {
	testscript.Run(t, testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("DIBS_TEST_UPDATE") != "",
		Condition: func(name string) (bool, error) {
			if name != "root" {
				return false, errors.New("unknown condition")
			}
			return os.Geteuid() == 0, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"git":     git,
			"agent":   agent,
			"exits":   exits,
			"capture": capture,
			"await":   await,
			"sleep":   sleep,
		},
		Setup: func(e *testscript.Env) error {
			home := filepath.Join(e.WorkDir, ".home")
			e.Vars = append(append(e.Vars, env...), "HOME="+home, "XDG_CONFIG_HOME="+filepath.Join(home, ".config"), "TMPDIR="+e.Getenv("TMPDIR"))
			cd, vars := prepare(func(dir string, args ...string) {
				cmd := exec.Command("sh", append([]string{"-c", `mkdir -p "$0" && cd "$0" && exec git "$@"`, dir}, args...)...)
				cmd.Env = e.Vars
				if result := rig.Run(cmd); result.Code != 0 {
					e.T().Fatal("git ", args, ": ", result)
				}
			}, e.WorkDir)
			e.Cd, e.Vars = cd, append(e.Vars, vars...)
			return os.MkdirAll(home, 0o777)
		},
	})
}

// git runs git, so that a script reads like a terminal: "git dibs claim src".
func git(ts *testscript.TestScript, neg bool, args []string) {
	if err := ts.Exec("git", args...); (err != nil) != neg {
		ts.Fatalf("git: unexpected result: %v", err)
	}
}

// exits runs a command and wants an exact exit code: "exits 2 git dibs claim src".
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code is %d, want %s", code, args[0])
	}
}

// capture sets a variable to a group matched in the last stdout: "capture ID 'lease (\w+)'".
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if len(match) < 2 {
		ts.Fatalf("no match for %s in stdout", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// await repeats a command until its stdout matches: "await 'bob +waiting' git dibs status".
func await(ts *testscript.TestScript, _ bool, args []string) {
	want := regexp.MustCompile("(?m)" + args[0])
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if _ = ts.Exec(args[1], args[2:]...); want.MatchString(ts.ReadFile("stdout")) {
			return
		}
	}
	ts.Fatalf("%s never printed %s", strings.Join(args[1:], " "), args[0])
}

// sleep lets a short lease run out: "sleep 100ms".
func sleep(ts *testscript.TestScript, _ bool, args []string) {
	d, err := time.ParseDuration(args[0])
	ts.Check(err)
	time.Sleep(d)
}
