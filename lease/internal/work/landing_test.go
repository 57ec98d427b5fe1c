package work_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

// TestLateLandings has agents add lines to a few files, and land them some
// tasks later in various ways. Each line is unique and never removed, so a
// worktree lacks a change exactly when it lacks a line that another has.
func TestLateLandings(t *testing.T) {
	t.Parallel()
	f, random := newFleet(t), rand.New(rand.NewPCG(1, 0))
	f.main.Write(".gitattributes", "* merge=union\n")
	f.main.Commit("resolve conflicts by keeping both")
	agents := []*gittest.Repo{f.alice, f.bob, f.main.Worktree("carol"), f.main.Worktree("dave")}
	busy := map[*gittest.Repo]bool{}
	lines := func(r *gittest.Repo, path string) []string {
		data, _ := os.ReadFile(filepath.Join(r.Dir, path))
		return strings.Split(string(data), "\n")
	}
	for task := range rounds(30, 1000) {
		agent := agents[random.IntN(len(agents))]
		branch := filepath.Base(agent.Dir)
		if busy[agent] {
			agent.Commit(fmt.Sprint("finish before task ", task))
			switch random.IntN(3) {
			case 0:
				f.main.Git("merge", branch)
			case 1:
				squash(f.main, branch)
			case 2:
				f.main.Git("cherry-pick", "--keep-redundant-commits", "main.."+branch)
			}
			busy[agent] = false
			continue
		}
		agent.Git("reset", "--hard", "main")
		path := fmt.Sprint("src/", random.IntN(3+task/20), ".txt")
		for _, asker := range []*gittest.Repo{agent, agents[random.IntN(len(agents))]} {
			ours := lines(asker, path)
			ahead := func(r *gittest.Repo) bool {
				return slices.ContainsFunc(lines(r, path), func(line string) bool { return !slices.Contains(ours, line) })
			}
			var want, got []string
			if ahead(f.main) {
				want = append(want, "main")
			}
			ours = append(ours, lines(f.main, path)...)
			for _, r := range agents {
				if ahead(r) {
					want = append(want, filepath.Base(r.Dir))
				}
			}
			for _, c := range f.changes(asker, path) {
				got = append(got, c.Branch)
			}
			slices.Sort(got)
			slices.Sort(want)
			f.equal(fmt.Sprint("task ", task, ", ", path, " in ", filepath.Base(asker.Dir)), got, want)
		}
		content := lines(agent, path)
		agent.Write(path, strings.Join(slices.Insert(content, random.IntN(len(content)), fmt.Sprint("task ", task)), "\n"))
		if busy[agent] = true; random.IntN(2) == 0 {
			agent.Commit(fmt.Sprint("task ", task))
		}
	}
}
