package checkout

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

const trackedFiles, newFiles, linesInFile = 6, 3, 12

type version struct{ file, text string }

type fleet struct {
	*rand.Rand
	t        *testing.T
	sessions []*session
	stash    []*session // who made each entry, newest first
	versions map[version]bool
	step     int
	counts   map[string]int
}

// Three sessions share a checkout, and two have worktrees. DIBS_TEST_SEED picks other seeds.
func TestNoWorkIsLost(t *testing.T) {
	first, _ := strconv.ParseUint(cmp.Or(os.Getenv("DIBS_TEST_SEED"), "1"), 10, 64)
	for seed := first; seed < first+uint64(rig.Scale(2, 10)); seed++ {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			t.Parallel()
			f := newFleet(t, seed)
			for f.step = range rig.Scale(1000, 2000) {
				f.act(f.sessions[f.IntN(len(f.sessions))])
			}
			f.checkVersions()
			t.Log(f.counts)
		})
	}
}

func newFleet(t *testing.T, seed uint64) *fleet {
	f := &fleet{Rand: rand.New(rand.NewPCG(seed, 0)), t: t, versions: map[version]bool{}, counts: map[string]int{}}
	repo := gittest.New(t)
	repo.Git("config", "dibs.notices", "off")
	for i := range trackedFiles {
		var text strings.Builder
		for line := range linesInFile {
			fmt.Fprintln(&text, "line", line)
		}
		repo.Write(fmt.Sprint("f", i), text.String())
	}
	repo.Commit("files")
	for _, names := range [][]string{{"ann", "bob", "cat"}, {"dan"}, {"eve"}} {
		p := &place{Repo: repo, deleted: map[string]*session{}}
		if len(names) == 1 {
			p.Repo = repo.Worktree(names[0])
		}
		for _, name := range names {
			s := &session{t: t, name: name, in: p}
			s.hook("SessionStart", "", "", "")
			p.sessions, f.sessions = append(p.sessions, s), append(f.sessions, s)
		}
	}
	return f
}

func (f *fleet) act(s *session) {
	if !s.working {
		s.working = s.hook("UserPromptSubmit", "", "", "")
	}
	file := fmt.Sprint("f", f.IntN(trackedFiles+newFiles))
	switch n := f.IntN(100); {
	case n < 30:
		f.edit(s, file)
	case n < 38:
		f.script(s, file)
	case n < 46:
		f.destroyUnseen(s, file)
	case n < 70:
		f.git(s, file)
	default:
		f.endTurn(s)
	}
}

func (f *fleet) newLine(s *session) string { return fmt.Sprintln(s.name, f.step) }

// writable is false for a tracked file that is deleted. Writing it anew would hide whose that was.
func (s *session) writable(file string) bool {
	_, exists := s.in.read(file)
	return exists || s.in.Git("ls-tree", "HEAD", file) == ""
}

func (f *fleet) edit(s *session, file string) {
	text, _ := s.in.read(file)
	lines := slices.Collect(strings.Lines(text))
	at := f.IntN(len(lines) + 1)
	text = strings.Join(slices.Replace(lines, at, min(at+f.IntN(2), len(lines)), f.newLine(s)), "")
	if s.writable(file) && s.tool("Edit", "file_path", file, func() { s.in.Write(file, text) }) {
		f.versions[version{file, text}], s.holds = true, append(s.holds, file)
		f.counts["edits"]++
	}
}

func (f *fleet) script(s *session, file string) {
	if s.writable(file) {
		s.shell(fmt.Sprintf("echo %s %d %s >>%s", s.name, f.step, byScript, file), true)
		f.counts["scripts that write"]++
	}
}

func (f *fleet) destroyUnseen(s *session, file string) {
	commands := []string{"git reset --hard", "git clean -fd", "git checkout HEAD " + file, "rm " + file}
	command, before := commands[f.IntN(len(commands))], s.in.changes()
	if _, exists := s.in.read(file); exists && command == "rm "+file {
		s.in.deleted[file] = s
	}
	s.shell(command, true)
	f.counts["scripts that destroy"]++
	after := s.in.changes()
	for _, other := range s.in.sessions {
		for _, was := range before {
			left := slices.ContainsFunc(after, func(now change) bool { return now.file == was.file && now.by(other) })
			other.robbed = other.robbed || other != s && was.by(other) && !left
		}
	}
}

// git runs a command in the open, which must be refused exactly if it would hurt another.
func (f *fleet) git(s *session, file string) {
	changes := s.in.changes()
	some := func(is func(change) bool) bool { return slices.ContainsFunc(changes, is) }
	tracked := some(func(c change) bool { return c.tracked })
	takesTracked := some(func(c change) bool { return c.tracked && s.theirs(c) })
	commands := []struct {
		line  string
		hurts bool
		then  func()
	}{
		{"git reset --hard", takesTracked, nil},
		{"git clean -fd", some(func(c change) bool { return !c.tracked && s.theirs(c) }), nil},
		{"git restore " + file, some(func(c change) bool { return c.tracked && c.file == file && s.theirs(c) }), nil},
		{fmt.Sprint("git switch -c b", f.step), s.anyNeighbour(func(other *session) bool {
			return other.working || some(func(c change) bool { return c.by(other) })
		}), nil},
		{fmt.Sprint("git commit -am ", f.step), some(func(c change) bool { return c.tracked && s.theirs(c) && !c.by(s) && !s.mayCommitUnseen(c) }), func() {
			if tracked {
				s.in.committer = s
			}
		}},
		{fmt.Sprint("git commit --amend --only -m ", f.step), s.in.committer != nil && s.in.committer != s, func() { s.in.committer = s }},
		{fmt.Sprint("git stash -m ", f.step), takesTracked, func() {
			if tracked {
				f.stash = slices.Insert(f.stash, 0, s)
			}
		}},
		{"git stash drop", len(f.stash) > 0 && f.stash[0] != s, func() { f.stash = f.stash[min(1, len(f.stash)):] }},
	}
	c := commands[f.IntN(len(commands))]
	switch ran := s.shell(c.line, false); {
	case ran == c.hurts:
		f.t.Fatalf("step %d: %s's %q: ran is %t, with %v", f.step, s.name, c.line, ran, changes)
	case !ran:
		f.counts["commands refused"]++
	default:
		if f.counts["commands passed"]++; c.then != nil {
			c.then()
		}
	}
}

func (f *fleet) endTurn(s *session) {
	for !s.hook("Stop", "", "", "") {
		f.counts["turns kept going"]++
	}
	s.working, s.holds = false, nil
	for _, c := range s.in.changes() {
		if text, exists := s.in.read(c.file); exists {
			f.versions[version{c.file, text}] = true
		}
	}
}

// checkVersions recovers every copy in turn. That alone must bring back every version.
func (f *fleet) checkVersions() {
	p := f.sessions[0].in
	b, err := board.Open(f.t.Context(), board.Options{Dir: p.Dir, Env: p.Env})
	rig.Check(f.t, err)
	f.counts["versions"] = len(f.versions)
	for _, c := range b.Copies() {
		_, err := b.Recover(f.t.Context(), board.RecoverRequest{From: c.ID})
		rig.Check(f.t, err)
		for _, file := range c.Files {
			text, _ := p.read(file)
			delete(f.versions, version{file, text})
		}
	}
	for v := range f.versions {
		f.t.Errorf("a version of %s is lost:\n%s", v.file, v.text)
	}
}
