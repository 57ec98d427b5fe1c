package replay

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// TestNotices holds the notices to git merge on random edits. In each round two agents, and
// someone who commits to main, make the edits of some cases in a random order.
// DIBS_TEST_ROUNDS and DIBS_TEST_SEED choose more rounds, or others.
func TestNotices(t *testing.T) {
	t.Parallel()
	rounds, seed := number(t, "DIBS_TEST_ROUNDS", rig.Scale(8, 400)), number(t, "DIBS_TEST_SEED", 1)
	seen := &coverage{counts: map[outcome]int{}}
	t.Run("round", func(t *testing.T) {
		for n := range rounds {
			t.Run(fmt.Sprint(n), func(t *testing.T) {
				t.Parallel()
				r := newRound(t, n, rand.New(rand.NewPCG(uint64(seed), uint64(n))))
				r.play()
				r.judge(seen)
			})
		}
	})
	if seen.rounds < rounds { // some were not asked for, or have failed
		return
	}
	features := []string{"any", "CRLF with core.autocrlf", "stacked", "trunk moved first", "trunk moved last", "after a merge of trunk"}
	for _, k := range kinds {
		features = append(features, k.name)
	}
	for _, first := range []bool{false, true} {
		features = append(features, commitFeature(first, false), commitFeature(first, true))
	}
	for _, feature := range features {
		conflicts, clean := seen.counts[outcome{feature, true}], seen.counts[outcome{feature, false}]
		if t.Logf("%4d conflicts, %4d clean: %s", conflicts, clean, feature); conflicts == 0 || clean == 0 {
			t.Errorf("%q did not occur with both outcomes", feature)
		}
	}
}

func number(t *testing.T, variable string, fallback int) int {
	n, err := strconv.Atoi(cmp.Or(os.Getenv(variable), strconv.Itoa(fallback)))
	rig.Check(t, err)
	return n
}

type outcome struct {
	feature  string
	conflict bool
}

type coverage struct {
	sync.Mutex
	rounds int
	counts map[outcome]int
}

func commitFeature(first, second bool) string {
	state := map[bool]string{false: "uncommitted", true: "committed"}
	return state[first] + ", then " + state[second]
}

// A trial is one case: two edits of a site.
type trial struct {
	site
	kind  string
	edits [2]edit
	by    [2]*agent // nil for a commit to main
	done  int

	committed [2]bool  // the first edit by the time of the second, and the second by the end of the turn
	inResult  []notice // of the second edit's tool
	tookTrunk bool     // an agent had merged main by then
}

func (c *trial) withTrunk() bool { return c.by[0] == nil || c.by[1] == nil }

func (c *trial) has(path string) bool { return strings.HasPrefix(path, c.dir+"/") }

// A round is a repository and its trials.
type round struct {
	t      *testing.T
	random *rand.Rand
	main   *gittest.Repo
	agents [2]*agent
	trials []*trial
	story  []string

	autocrlf, stacked, tookTrunk bool
}

// newRound has a trial of each kind. The round's number makes sure of some variety in few rounds.
func newRound(t *testing.T, n int, random *rand.Rand) *round {
	r := &round{t: t, random: random, main: gittest.New(t), autocrlf: n%4 >= 2, stacked: n%3 == 2}
	r.agents = [2]*agent{{t: t, name: "alice"}, {t: t, name: "bob"}}
	r.main.Git("config", "core.autocrlf", strconv.FormatBool(r.autocrlf))
	r.main.Write(".gitattributes", "news merge=union\nformat -text\n")
	stack := map[string]string{}
	for i, k := range kinds {
		c := &trial{site: site{random, "site-" + string(rune('a'+i)), (n+i)%2 == 0}, kind: k.name, by: r.agents}
		var files map[string]string
		files, c.edits[0], c.edits[1] = k.make(c.site)
		if random.IntN(4) == 0 {
			c.by[random.IntN(2)] = nil
		}
		random.Shuffle(2, func(i, j int) { c.edits[i], c.edits[j] = c.edits[j], c.edits[i] })
		random.Shuffle(2, func(i, j int) { c.by[i], c.by[j] = c.by[j], c.by[i] })
		for _, file := range slices.Sorted(maps.Keys(files)) {
			content := files[file]
			if r.stacked && !c.withTrunk() { // main has another version, or none
				if stack[file], content = content, strings.ToUpper(content); random.IntN(2) == 0 {
					continue
				}
			}
			r.main.Write(file, content)
		}
		r.trials = append(r.trials, c)
	}
	r.main.Commit("first")
	alice, bob := r.agents[0], r.agents[1]
	if alice.Repo = r.main.Worktree(alice.name); r.stacked {
		for file, content := range stack {
			alice.Write(file, content)
		}
		alice.Commit("what bob builds on")
	}
	bob.Repo = alice.Worktree(bob.name)
	return r
}

// play makes the edits in two batches. Between them an agent may merge main.
func (r *round) play() {
	r.random.Shuffle(len(r.trials), func(i, j int) { r.trials[i], r.trials[j] = r.trials[j], r.trials[i] })
	for _, a := range r.agents {
		a.startTurn()
	}
	split := r.random.IntN(len(r.trials) / 2)
	r.playBatch(r.trials[:split])
	r.edit(nil, edit{file: "elsewhere", content: "so that there is always something to merge\n"})
	for _, a := range r.agents {
		if r.random.IntN(2) == 0 {
			r.mergeTrunk(a)
		}
	}
	r.playBatch(r.trials[split:])
	// The one who ends its turn first hears at its next hook of what the other's end has found.
	first := r.random.IntN(2)
	r.note(r.agents[first], "ends its turn", r.agents[first].endTurn())
	r.note(r.agents[1-first], "ends its turn", r.agents[1-first].endTurn())
	r.note(r.agents[first], "starts a turn", r.agents[first].startTurn())
}

func (r *round) playBatch(trials []*trial) {
	steps := slices.Repeat(trials, 2)
	r.random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
	for _, c := range steps {
		a, e := c.by[c.done], c.edits[c.done]
		c.done, c.tookTrunk = c.done+1, r.tookTrunk
		c.inResult = r.edit(a, e)
		if r.note(a, fmt.Sprintf("runs %q, writes %q", e.command, e.file), c.inResult); a != nil && r.random.IntN(6) == 0 {
			r.commit(a)
		}
	}
}

// edit returns the notices in the results of an agent's tools. No hook sees an edit of main.
func (r *round) edit(a *agent, e edit) (heard []notice) {
	if a == nil {
		if runShell(r.t, r.main, e.command); e.file != "" {
			r.main.Write(e.file, e.content)
		}
		r.main.Commit("trunk moves")
		return nil
	}
	if e.command != "" {
		heard = a.shell(e.command)
	}
	if e.file != "" {
		heard = append(heard, a.write(e.file, func() { a.Write(e.file, e.content) })...)
	}
	return heard
}

func (r *round) commit(a *agent) {
	r.note(a, "commits", a.shell("git add --all && git commit --quiet --allow-empty -m work"))
	for _, c := range r.trials {
		if c.done > 0 && c.by[c.done-1] == a {
			c.committed[c.done-1] = true
		}
	}
}

// mergeTrunk gives up at a conflict, which is then still there to be judged.
func (r *round) mergeTrunk(a *agent) {
	r.commit(a)
	before := a.Git("rev-parse", "HEAD")
	r.note(a, "merges main", a.shell("git merge --quiet --no-edit main || git merge --abort"))
	r.tookTrunk = r.tookTrunk || a.Git("rev-parse", "HEAD") != before
}

func (r *round) note(a *agent, did string, heard []notice) {
	r.story = append(r.story, fmt.Sprintf("%s: %s %+v", cmp.Or(a, &agent{name: "main"}).name, did, heard))
}

// judge has git merge the agents' work with each other and with main.
func (r *round) judge(seen *coverage) {
	tips := map[*agent]string{nil: r.main.Git("rev-parse", "HEAD")}
	for _, a := range r.agents {
		tips[a] = a.snapshot()
	}
	stops := map[[2]*agent][]string{}
	for _, pair := range [][2]*agent{r.agents, {r.agents[0], nil}, {r.agents[1], nil}} {
		stops[pair] = stopsAt(r.t, r.main, tips[pair[0]], tips[pair[1]])
		stops[[2]*agent{pair[1], pair[0]}] = stops[pair]
	}
	seen.Lock()
	defer seen.Unlock()
	for _, c := range r.trials {
		// Git also stops between the agents where only one has merged main. That is the other's conflict with main.
		conflicts := slices.DeleteFunc(slices.Clone(stops[c.by]), func(path string) bool { return !c.has(path) })
		r.check(c, conflicts)
		for _, feature := range r.features(c) {
			seen.counts[outcome{feature, len(conflicts) > 0}]++
		}
	}
	if seen.rounds++; r.t.Failed() {
		r.t.Logf("core.autocrlf=%t, stacked=%t\n%s", r.autocrlf, r.stacked, strings.Join(r.story, "\n"))
	}
}

func (r *round) check(c *trial, conflicts []string) {
	fail := func(format string, args ...any) {
		r.t.Errorf("%s, %s: git stops at %q, but %s", c.dir, c.kind, conflicts, fmt.Sprintf(format, args...))
	}
	givesWay := map[string][]*agent{}
	for _, a := range r.agents {
		var told []string
		for _, n := range a.heard {
			if !c.has(n.path) {
				continue
			}
			if told = append(told, n.path); n.giveWay {
				givesWay[n.path] = append(givesWay[n.path], a)
			}
			if n.trunk != c.withTrunk() {
				fail("%s was told of the wrong side: %+v", a.name, n)
			}
		}
		if slices.Sort(told); slices.Contains(c.by[:], a) && !slices.Equal(told, conflicts) || !slices.Contains(c.by[:], a) && told != nil {
			fail("%s was told of %q", a.name, told)
		}
	}
	plain := c.by[1] != nil && c.edits[1].command == ""
	for _, path := range conflicts {
		if len(givesWay[path]) != 1 {
			fail("%d were told to give way at %s", len(givesWay[path]), path)
		}
		if plain && !slices.Contains(c.inResult, notice{path, c.withTrunk(), true}) {
			fail("the result of %s's later edit had %+v", c.by[1].name, c.inResult)
		}
	}
}

func (r *round) features(c *trial) []string {
	features := []string{"any", c.kind}
	for feature, has := range map[string]bool{
		"CRLF with core.autocrlf": c.kind == "CRLF" && r.autocrlf,
		"stacked":                 r.stacked && !c.withTrunk(),
		"trunk moved first":       c.by[0] == nil,
		"trunk moved last":        c.by[1] == nil,
		"after a merge of trunk":  c.tookTrunk,

		commitFeature(c.committed[0], c.committed[1]): !c.withTrunk(),
	} {
		if has {
			features = append(features, feature)
		}
	}
	return features
}
