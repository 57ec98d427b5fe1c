package replay

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

const fleetSize = 8

var (
	keepIn    = flag.String("dir", "", "run in this `folder`, given by its absolute path, and leave the repositories there")
	taskCount = flag.Int("tasks", 0, "replay the first `n` tasks of the real history")
	pace      = flag.Duration("pace", 0, "how long an agent works on each task")
)

func TestMain(m *testing.M) { rig.Main(m) }

// A checkout reports trouble as errors, since agents run in goroutines.
type checkout struct {
	*rig.Repo
	name string
}

// newFleet returns a repository on main, and a worktree for each agent. Every
// other file of the tasks starts with the given content; agents create the rest.
func newFleet(t *testing.T, tasks []task, content func(file string) string) (trunk checkout, agents []checkout) {
	repo := gittest.New(t)
	if *keepIn != "" {
		if !filepath.IsAbs(*keepIn) {
			t.Fatalf("-dir %s is not an absolute path", *keepIn)
		}
		dir := filepath.Join(*keepIn, filepath.FromSlash(t.Name()))
		rig.Check(t, os.MkdirAll(filepath.Dir(dir), 0o777))
		rig.Check(t, os.Mkdir(dir, 0o777)) // never on top of an earlier run
		repo.Git("init", "--quiet", "--initial-branch=main", filepath.Join(dir, "repo"))
		repo = repo.At(filepath.Join(dir, "repo"))
	}
	seen := map[string]bool{}
	for _, task := range tasks {
		for _, file := range task.Files {
			if !seen[file] && len(seen)%2 == 0 {
				repo.Write(file, content(file))
			}
			seen[file] = true
		}
	}
	repo.Commit("first")
	repo.Git("config", "gc.autoDetach", "false") // or it could outlive the test
	repo.Git("config", "dibs.exempt", "")        // lock files count too
	trunk = checkout{rig.Wrap(t, repo), "main"}
	for i := range fleetSize {
		name := fmt.Sprint("agent-", i+1)
		agents = append(agents, checkout{trunk.Worktree(name), name})
	}
	return trunk, agents
}

// git runs git commands, each split at spaces, until one fails.
func (c checkout) git(commands ...string) error {
	for _, command := range commands {
		if result := rig.Run(c.Command(strings.Fields(command)...)); result.Code != 0 {
			return fmt.Errorf("%s: git %s: %s", c.name, command, result)
		}
	}
	return nil
}

func (c checkout) claim(task task, flags ...string) (g board.Grant, _ error) {
	args := append([]string{"claim", "--json", "-m", "task " + task.Merge}, flags...)
	result := rig.Run(c.Dibs(append(args, task.Files...)...))
	// A warning on stderr would mean that dibs could not do part of its job.
	if json.Unmarshal([]byte(result.Stdout), &g) != nil || g.Granted != (result.Code == 0) || strings.Contains(result.Stderr, "warning:") {
		return g, fmt.Errorf("%s: claiming task %s: %s", c.name, task.Merge, result)
	}
	return g, nil
}

func (c checkout) release() error { return c.git("dibs release") }

// read returns a file's content, which is empty if there is no such file.
func (c checkout) read(file string) string {
	data, _ := os.ReadFile(filepath.Join(c.Dir, file))
	return string(data)
}

func (c checkout) write(file, content string) error {
	path := filepath.Join(c.Dir, file)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o666)
}
