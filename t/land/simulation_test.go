//go:build unix

package land

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

var seed = flag.Uint64("seed", 1, "chooses the simulation's branches, kills and commits to trunk")

const agents = 8

// TestSimulation has eight agents land one branch after another, with the Go compiler
// as the check. One branch in ten must be refused. The seed fixes the plan, but not the
// order in which the system runs the processes.
func TestSimulation(t *testing.T) {
	for name, trouble := range map[string]trouble{
		"calm":   {},
		"kills":  {kills: true},
		"person": {person: true},
		"rough":  {kills: true, person: true},
	} {
		t.Run(name, func(t *testing.T) {
			if trouble.kills != trouble.person && !rig.Long() {
				t.Skip("only DIBS_TEST_LONG counts the cost of each trouble apart")
			}
			s := newSimulation(t, plan(rand.New(rand.NewPCG(*seed, 0)), rig.Scale(30, 200), trouble))
			s.run()
			s.checkTrees()
			landed := s.checkBranches()
			s.checkPerson()
			wantClean(t, s.trunk)
			runs := len(lines(s.runs))
			t.Logf("seed %d: %d of %d branches landed in %d moves, with %d kills and %d commits by a person: %d runs, %.2f for each branch landed",
				*seed, landed, len(s.jobs), len(landings(s.trunk)), s.kills.Load(), len(s.commits), runs, float64(runs)/float64(landed))
		})
	}
}

type trouble struct{ kills, person bool }

// A job is one branch, and what befalls it.
type job struct {
	branch     string
	file, code string
	before     string // what the file has at first, if it is there
	bad        bool   // it fails alone
	partner    *job   // it fails together with that
	kills      []kill // one for each time that it is asked for, but the last
	abandoned  bool   // its lander is killed in the queue, and it is not asked for again
	person     bool   // a person commits to trunk as it starts

	refusal *lease.Refusal
}

type kill struct {
	after float64 // a part of the time that the last landing took
	group bool
}

func plan(random *rand.Rand, branches int, trouble trouble) (jobs []*job) {
	source := func(format string, args ...any) string { return "package p\n\n" + fmt.Sprintf(format, args...) + "\n" }
	for i := range branches {
		j := &job{branch: fmt.Sprint("b", i), file: fmt.Sprintf("b%d.go", i), code: source("func F%d() int { return %[1]d }", i)}
		for trouble.kills && random.IntN(5) == 0 {
			j.kills = append(j.kills, kill{random.Float64(), random.IntN(2) == 0})
		}
		j.person = trouble.person && random.IntN(10) == 0
		jobs = append(jobs, j)
	}
	// The faults fall anywhere, so some batches have several. A pair starts close together.
	plain := slices.Clone(jobs)
	take := func(i int) *job {
		j := plain[i]
		plain = slices.Delete(plain, i, i+1)
		return j
	}
	for n := range branches / 10 {
		i := random.IntN(len(plain) - agents)
		j := take(i)
		if n%2 == 1 {
			j.bad, j.code = true, source(`func Bad%d() int { return "text" }`, n)
			continue
		}
		caller := take(i + random.IntN(agents/2))
		if random.IntN(2) == 0 {
			j, caller = caller, j
		}
		j.partner, j.before, j.code = caller, source("func Old%d() {}", n), source("func New%d() {}", n)
		caller.partner, caller.code = j, source("func Call%d() { Old%[1]d() }", n)
	}
	for n := 0; trouble.kills && n <= branches/50; n++ {
		j := take(random.IntN(len(plain)))
		j.abandoned, j.kills = true, []kill{{group: n%2 == 0}}
	}
	return jobs
}

type simulation struct {
	t        *testing.T
	jobs     []*job
	trunk    *rig.Repo
	first    string // trunk's commit at the start
	compiler string
	runs     string // a file with a line for each run of the command
	holds    string // a folder; no run starts while it has a file

	kills   atomic.Int64
	pace    atomic.Int64 // how long the last landing took
	commits []string     // the person's
}

func newSimulation(t *testing.T, jobs []*job) *simulation {
	tools, err := exec.Command("go", "env", "GOTOOLDIR").Output()
	rig.Check(t, err)
	s := &simulation{
		t: t, jobs: jobs, trunk: rig.New(t), compiler: filepath.Join(strings.TrimSpace(string(tools)), "compile"),
		runs: filepath.Join(t.TempDir(), "runs"), holds: t.TempDir(),
	}
	s.pace.Store(int64(time.Second))
	s.trunk.Write("p.go", "package p\n")
	for _, j := range jobs {
		if j.before != "" {
			s.trunk.Write(j.file, j.before)
		}
	}
	s.trunk.Commit("sources")
	s.first = s.trunk.Git("rev-parse", "HEAD")
	s.trunk.Git("config", "maintenance.auto", "false")
	s.trunk.Git("config", "dibs.verify", fmt.Sprintf(
		`echo run >>'%s'; for hold in '%s'/*; do while [ -e "$hold" ]; do sleep 0.02; done; done; '%s' -p p -o p.a *.go`, s.runs, s.holds, s.compiler))
	return s
}

func (s *simulation) run() {
	todo, cues := make(chan *job, len(s.jobs)), make(chan *job, len(s.jobs))
	for _, j := range s.jobs {
		todo <- j
	}
	close(todo)
	var worktrees []*rig.Repo
	for i := range agents {
		worktrees = append(worktrees, s.trunk.Worktree(fmt.Sprint("agent", i)))
	}
	var working, person sync.WaitGroup
	for _, w := range worktrees {
		working.Go(func() {
			for j := range todo {
				if j.person {
					cues <- j
				}
				if err := s.work(w, j); err != nil {
					s.t.Errorf("%s: %v", j.branch, err)
					return
				}
			}
		})
	}
	person.Go(func() {
		for j := range cues {
			s.commitToTrunk("person_" + j.file)
		}
	})
	working.Wait()
	close(cues)
	person.Wait()
}

// commit commits one file, and whatever else is staged.
func commit(w *rig.Repo, file, code string) error {
	if err := os.WriteFile(filepath.Join(w.Dir, file), []byte(code), 0o666); err != nil {
		return err
	}
	if err := git(w, "add", file); err != nil {
		return err
	}
	return git(w, "commit", "-qm", file)
}

// git is for goroutines other than the test's own.
func git(w *rig.Repo, args ...string) error {
	if result := rig.Run(w.Command(args...)); result.Code != 0 {
		return fmt.Errorf("git %s: %s", args[0], result)
	}
	return nil
}

// commitToTrunk tries again, as a person would, if git finds something locked.
func (s *simulation) commitToTrunk(file string) {
	var err error
	if !rig.Within(time.Minute, func() bool { err = commit(s.trunk, file, "package p\n"); return err == nil }) {
		s.t.Errorf("the person cannot commit: %v", err)
	}
	s.commits = append(s.commits, file)
}

// work makes a branch, and asks to land it until there is an answer.
func (s *simulation) work(w *rig.Repo, j *job) error {
	from := "main"
	if j.partner != nil {
		from = s.first // where each of the two passes
	}
	// In one step git reads main twice, and could take the files from before a move and the parent from after it.
	if err := cmp.Or(git(w, "switch", "-q", "--detach", from), git(w, "switch", "-qc", j.branch)); err != nil {
		return err
	}
	if err := commit(w, j.file, j.code); err != nil {
		return err
	}
	if j.abandoned {
		return s.abandon(w, j)
	}
	const starved = 3 * time.Minute
	for try := 0; ; try++ {
		start, patience, group := time.Now(), starved, true
		if try < len(j.kills) {
			patience, group = time.Duration(j.kills[try].after*float64(s.pace.Load())), j.kills[try].group
		}
		l, err := startLander(w)
		if err != nil {
			return err
		}
		select {
		case <-l.done:
		case <-time.After(patience):
			l.kill(group)
		}
		switch landing := l.landing(); {
		case l.result.Code == -1 && try < len(j.kills):
			s.kills.Add(1)
			continue
		case l.result.Code == 2 && len(landing.Refused) == 1 && len(landing.Landed) == 0:
			j.refusal = &landing.Refused[0]
		case l.result.Code != 0 || !slices.Equal(landing.Landed, []string{j.branch}):
			return fmt.Errorf("no answer after %s: %s", time.Since(start), l.result)
		}
		s.pace.Store(int64(time.Since(start)))
		return nil
	}
}

// abandon kills a lander in the queue. Until then no run may start, so its branch has not passed.
func (s *simulation) abandon(w *rig.Repo, j *job) error {
	hold := filepath.Join(s.holds, j.branch)
	if err := os.WriteFile(hold, nil, 0o666); err != nil {
		return err
	}
	defer os.Remove(hold)
	l, err := startLander(w)
	if err != nil {
		return err
	}
	joined := rig.Within(time.Minute, func() bool { return queued(s.trunk, j.branch) })
	l.kill(j.kills[0].group)
	s.kills.Add(1)
	if !joined {
		return fmt.Errorf("it never joined the queue: %s", l.result)
	}
	return nil
}

// checkTrees compiles each tree that land has moved trunk to, in a checkout of the test's own.
func (s *simulation) checkTrees() {
	w, moves := s.trunk.Worktree("audit"), landings(s.trunk)
	if len(moves) == 0 {
		s.t.Error("trunk's reflog has no landing")
	}
	for _, commit := range moves {
		w.Git("switch", "-q", "--detach", commit)
		files, _ := filepath.Glob(filepath.Join(w.Dir, "*.go"))
		if result := rig.Run(exec.Command(s.compiler, append([]string{"-p", "p", "-o", s.runs + ".a"}, files...)...)); result.Code != 0 {
			s.t.Errorf("trunk was moved to %s, which does not compile: %s", commit, result)
		}
	}
}

// checkBranches holds each answer against the plan, and against what trunk has.
func (s *simulation) checkBranches() (landed int) {
	merged := strings.Fields(s.trunk.Git("branch", "--merged", "main", "--format=%(refname:short)"))
	for _, j := range s.jobs {
		code, _ := os.ReadFile(filepath.Join(s.trunk.Dir, j.file))
		has, r := string(code) == j.code, cmp.Or(j.refusal, &lease.Refusal{})
		blames := func(cause lease.Fault, with string) bool {
			return !has && r.Branch == j.branch && r.Cause == cause && slices.Equal(r.With, []string{with}) && strings.Contains(r.Output, ".go:")
		}
		var right bool
		switch {
		case j.abandoned:
			right = !has
		case j.bad:
			right = blames(lease.FaultFails, "main")
		case j.partner != nil && slices.Contains(merged, j.partner.branch):
			// A partner that has landed in an earlier round is just part of trunk.
			right = blames(lease.FaultTogether, j.partner.branch) || blames(lease.FaultFails, "main")
		default:
			right = has && j.refusal == nil
		}
		if !right || has != slices.Contains(merged, j.branch) {
			s.t.Errorf("%s: on trunk: %v; refusal: %+v; plan: %+v", j.branch, has, j.refusal, j)
		}
		if has {
			landed++
		}
	}
	return landed
}

// checkPerson wants each of the person's commits on trunk, with no one else's work in it.
func (s *simulation) checkPerson() {
	for _, file := range s.commits {
		if got := s.trunk.Git("log", "--format=%s", "--name-only", "--full-diff", "main", "--", file); got != file+"\n\n"+file {
			s.t.Errorf("the person's commit of %s is now %q", file, got)
		}
	}
}
