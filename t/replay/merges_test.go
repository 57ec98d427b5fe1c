package replay

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// TestRealMerges replays the merges behind the HEAD of the clone that DIBS_TEST_HISTORY
// names. One side lies committed in a worktree, while an agent writes the other, file by
// file, and then ends its turn. The notices are held to what git merge then does.
func TestRealMerges(t *testing.T) {
	score := replayMerges(t, realHistory(t), oneClone)
	if t.Log(score); score.replayed == 0 {
		t.Error("there was no merge to replay")
	}
}

func realHistory(t *testing.T) string {
	source := os.Getenv("DIBS_TEST_HISTORY")
	if source == "" {
		t.Skip("DIBS_TEST_HISTORY names no clone")
	}
	if !filepath.IsAbs(source) {
		source = filepath.Join(rig.Root(), source)
	}
	return source
}

// TestMergeReplay holds the replay itself to a history whose figures are known.
func TestMergeReplay(t *testing.T) {
	t.Parallel()
	got := replayMerges(t, knownHistory(t), oneClone)
	if want := (score{merges: 1, diverged: 1, replayed: 1, bothChanged: 3, conflicts: 2, atEdit: 2}); got != want {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

// knownHistory has one merge, with two conflicts.
func knownHistory(t *testing.T) string {
	r := gittest.New(t)
	text := func(file string, line int, with string) string {
		return strings.Replace(blank(file), fmt.Sprintf("line %d\n", line), with+"\n", 1)
	}
	for _, file := range []string{"clash", "apart", "moved", "go.sum"} {
		r.Write(file, blank(file))
	}
	r.Commit("first")
	r.Git("checkout", "--quiet", "-b", "topic")
	r.Git("mv", "moved", "renamed")
	r.Write("renamed", text("moved", 3, "topic"))
	for _, file := range []string{"clash", "apart", "go.sum"} {
		r.Write(file, text(file, 3, "topic"))
	}
	r.Commit("topic")
	r.Git("checkout", "--quiet", "main")
	for file, line := range map[string]int{"clash": 3, "apart": 9, "moved": 3, "go.sum": 3, "new": 1, "newer": 1} {
		r.Write(file, text(file, line, "main"))
	}
	r.Commit("main")
	r.Git("merge", "--quiet", "--no-edit", "-Xours", "topic")
	return r.Dir
}

// A score counts merges, and then paths in them. Exempt files are left out.
type score struct {
	merges, diverged, replayed, incomplete int

	bothChanged, conflicts    int
	atEdit, atTurnEnd, missed int
	wrong, undone             int
	otherMissed, otherWrong   int
}

func (s score) String() string {
	return fmt.Sprintf(`
%d merges of two parents, %d with work on both sides, %d replayed, %d left out for files that the clone lacks
%d files changed on both sides
%d conflicts: %d told at the edit, %d told at the end of the turn, %d missed
%d false notices, and %d that were true until a later edit
the other agent, at its next hook: %d missed, %d false`,
		s.merges, s.diverged, s.replayed, s.incomplete, s.bothChanged, s.conflicts, s.atEdit, s.atTurnEnd, s.missed, s.wrong, s.undone, s.otherMissed, s.otherWrong)
}

// exempt takes the place of the default list, so that the test knows which files those are.
var exempt = []string{"go.sum", "package-lock.json", "pnpm-lock.yaml", "*.lock"}

func isExempt(file string) bool {
	return slices.ContainsFunc(exempt, func(glob string) bool {
		ok, _ := path.Match(glob, path.Base(file))
		return ok
	})
}

// replayMerges works on a copy of source, since git touches the packs of a store that it only borrows from.
func replayMerges(t *testing.T, source string, newStage func(*testing.T, *gittest.Repo) *stage) score {
	store := gittest.New(t)
	store.Git("clone", "--quiet", "--bare", "--no-hardlinks", "--dissociate", source, "copy")
	store = store.At("copy")
	t.Log("replaying the merges behind", store.Git("rev-parse", "HEAD"))
	merges := slices.Collect(strings.Lines(store.Git("rev-list", "--parents", "--min-parents=2", "--max-parents=2", "HEAD")))

	total := &tally{score: score{merges: len(merges)}}
	t.Run("stage", func(t *testing.T) {
		stages := min(runtime.GOMAXPROCS(0), len(merges))
		for n := range stages {
			t.Run(fmt.Sprint(n), func(t *testing.T) {
				t.Parallel()
				s := newStage(t, store)
				s.total = total
				for i := n; i < len(merges); i += stages {
					ids := strings.Fields(merges[i])
					t.Run(ids[0][:10], func(t *testing.T) { s.replay(t, ids[1], ids[2]) })
				}
			})
		}
	})
	return total.score
}

type tally struct {
	sync.Mutex
	score
}

func (t *tally) add(counter *int, n int) {
	t.Lock()
	defer t.Unlock()
	*counter += n
}

// A stage is two worktrees, in which merges are replayed one after another.
type stage struct {
	first, second *gittest.Repo
	bare          *gittest.Repo // the repository of both, or else the remote that their clones share
	clones        []*gittest.Repo
	total         *tally
}

func oneClone(t *testing.T, store *gittest.Repo) *stage {
	bare := borrowing(t, store)
	return &stage{bare: bare, first: bare.Worktree("first"), second: bare.Worktree("second")}
}

// borrowing returns a bare repository that uses store's objects.
func borrowing(t *testing.T, store *gittest.Repo) *gittest.Repo {
	bare := gittest.New(t, "--bare", "--object-format="+store.Git("rev-parse", "--show-object-format"))
	bare.Write("objects/info/alternates", filepath.Join(store.Dir, "objects")+"\n")
	if shallow, err := os.ReadFile(filepath.Join(store.Dir, "shallow")); err == nil {
		bare.Write("shallow", string(shallow))
	}
	bare.Git("config", "gc.auto", "0")
	for _, glob := range append([]string{""}, exempt...) {
		bare.Git("config", "--add", "dibs.exempt", glob)
	}
	bare.Git("update-ref", "refs/heads/main", store.Git("rev-parse", "HEAD"))
	return bare
}

// A change is what one side of a merge did to a file.
type change struct {
	file    string
	deleted bool
}

// changes lists what was done between two commits. A submodule is no file that a tool writes.
func (s *stage) changes(base, tip string) (all []change) {
	fields := strings.Split(s.bare.Git("diff-tree", "-r", "-z", "--name-status", "--no-renames", "--ignore-submodules", base, tip), "\x00")
	for ; len(fields) > 1; fields = fields[2:] {
		all = append(all, change{fields[1], fields[0] == "D"})
	}
	return all
}

// replay has the agent write the side with fewer files. Unless a long run is asked for, it
// passes over a merge that is clean and whose sides have no file in common.
func (s *stage) replay(t *testing.T, lying, written string) {
	base := strings.TrimSpace(rig.Run(s.bare.Command("merge-base", lying, written)).Stdout)
	if base == "" || base == lying || base == written {
		return
	}
	s.total.add(&s.total.diverged, 1)
	theirs, ours := s.changes(base, lying), s.changes(base, written)
	if len(theirs) < len(ours) {
		lying, written, theirs, ours = written, lying, ours, theirs
	}
	common := slices.DeleteFunc(slices.Clone(ours), func(c change) bool {
		return isExempt(c.file) || !slices.ContainsFunc(theirs, func(other change) bool { return other.file == c.file })
	})
	if len(common) == 0 && !rig.Long() && s.bare.Command("merge-tree", "--write-tree", lying, written).Run() == nil {
		return
	}
	if strings.Contains(s.bare.Git("rev-list", "--objects", "--no-walk", "--missing=print", base, lying, written), "\n?") {
		s.total.add(&s.total.incomplete, 1)
		t.Skip("the clone lacks some of its files")
	}
	s.total.add(&s.total.replayed, 1)
	s.total.add(&s.total.bothChanged, len(common))

	first, second := &agent{Repo: s.first, t: t, name: "first"}, &agent{Repo: s.second, t: t, name: "second"}
	if s.clones == nil {
		s.reset(t, base, map[*agent]string{first: lying, second: base})
		first.startTurn()
	} else {
		s.reset(t, base, map[*agent]string{first: base, second: base})
		publish(first, second, lying)
	}
	second.startTurn()
	toldAt := map[string]string{} // the worktree as it was at the last notice of a path
	for _, c := range inWritingOrder(ours) {
		before := len(second.heard)
		if c.deleted {
			second.shell("rm " + quote(c.file) + " && (rmdir -p " + quote(path.Dir(c.file)) + " || true)")
		} else {
			second.write(c.file, func() { second.Git("--literal-pathspecs", "restore", "--source="+written, "--", c.file) })
		}
		if len(second.heard) > before {
			snapshot := second.snapshot()
			for _, n := range second.heard[before:] {
				toldAt[n.path] = snapshot
			}
		}
	}
	atTurnEnd := pathsOf(second.endTurn())
	if s.clones != nil {
		leave(second, first)
	}
	toOther, final := pathsOf(first.startTurn()), second.snapshot()
	s.judge(t, final, lying, toldAt, atTurnEnd)
	if s.clones != nil {
		second.Git("push", "--quiet", first.Dir, "+"+final+":refs/replay/judged")
	}
	s.judgeOther(t, lying, final, toOther)
}

// reset leaves nothing of the last merge, and puts main and each agent's branch at a commit.
func (s *stage) reset(t *testing.T, base string, tips map[*agent]string) {
	for _, r := range append(s.clones, s.bare) {
		rig.Check(t, os.RemoveAll(filepath.Join(r.Dir, "dibs")))
		rig.Check(t, os.RemoveAll(filepath.Join(r.Dir, "refs", "dibs")))
		r.Git("update-ref", "refs/heads/main", base)
	}
	for a, tip := range tips {
		a.Git("checkout", "--quiet", "--force", "-B", a.name, tip)
		a.Git("clean", "-qffdx")
	}
}

// inWritingOrder puts deletions last, as a moved file is written before the old one goes.
// Only what is in the way of a new file or folder goes first.
func inWritingOrder(changes []change) []change {
	turn := func(c change) int {
		switch {
		case !c.deleted:
			return 1
		case slices.ContainsFunc(changes, func(other change) bool {
			return strings.HasPrefix(other.file, c.file+"/") || strings.HasPrefix(c.file, other.file+"/")
		}):
			return 0
		}
		return 2
	}
	var turns [3][]change
	for _, c := range changes {
		n := turn(c)
		turns[n] = append(turns[n], c)
	}
	return slices.Concat(turns[:]...)
}

// fault fails the test, unless the notices are only meant to be likely.
func (s *stage) fault(t *testing.T, counter *int, what, file string) {
	s.total.add(counter, 1)
	if t.Logf("%s: %s", what, file); s.clones == nil {
		t.Fail()
	}
}

func pathsOf(notices []notice) (paths []string) {
	for _, n := range notices {
		paths = append(paths, n.path)
	}
	return paths
}

// judge holds the writer's notices to git. One of a path that merges in the end is false,
// unless git would have stopped there when it was given.
func (s *stage) judge(t *testing.T, final, lying string, toldAt map[string]string, atTurnEnd []string) {
	conflicts := slices.DeleteFunc(stopsAt(t, s.second, final, lying), isExempt)
	s.total.add(&s.total.conflicts, len(conflicts))
	for _, file := range conflicts {
		switch {
		case toldAt[file] != "":
			s.total.add(&s.total.atEdit, 1)
		case slices.Contains(atTurnEnd, file):
			s.total.add(&s.total.atTurnEnd, 1)
			t.Log("told at the end of the turn:", file)
		default:
			s.fault(t, &s.total.missed, "missed", file)
		}
	}
	for file, snapshot := range toldAt {
		switch {
		case slices.Contains(conflicts, file):
		case slices.Contains(stopsAt(t, s.second, snapshot, lying), file):
			s.total.add(&s.total.undone, 1)
			t.Log("true until a later edit:", file)
		default:
			s.fault(t, &s.total.wrong, "false notice at an edit", file)
		}
	}
	for _, file := range atTurnEnd {
		if !slices.Contains(conflicts, file) {
			s.fault(t, &s.total.wrong, "false notice at the end of the turn", file)
		}
	}
}

// judgeOther has git merge the other way round. That can end differently, since a merge
// goes by the .gitattributes of the worktree in which it runs.
func (s *stage) judgeOther(t *testing.T, lying, final string, told []string) {
	conflicts := slices.DeleteFunc(stopsAt(t, s.first, lying, final), isExempt)
	for _, file := range conflicts {
		if !slices.Contains(told, file) {
			s.fault(t, &s.total.otherMissed, "the other agent was not told", file)
		}
	}
	for _, file := range told {
		if !slices.Contains(conflicts, file) {
			s.fault(t, &s.total.otherWrong, "false notice to the other agent", file)
		}
	}
}
