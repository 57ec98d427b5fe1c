// Package shell works out what a shell command would do to files, without
// running it or anything else. It knows the plain ways to write. Whatever it
// does not understand, such as a path that only running would reveal, it leaves
// out: a guess would block honest work.
package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Effects are what a command would do if every part of it ran and succeeded.
type Effects struct {
	Writes   []Write
	Picks    []Pick
	Discards []Discard
}

// A Write changes a file. If Path is a folder, all that is in it goes.
type Write struct {
	Path  string // absolute; ".." is kept, since it means something else after a symlink
	Entry bool   // the name is removed or replaced, so a symlink there is not followed
}

// A Pick is a git command that writes files which only git can list.
type Pick struct {
	Dir       string // where git runs
	Pathspecs []string
	Source    string // the commit that the files come from, if any
	Removes   bool   // a file that Source lacks is removed
}

// A Discard is a git command that wipes out or carries off uncommitted changes.
type Discard struct {
	Dir       string   // where git runs
	Pathspecs []string // none means the whole worktree
	Changes   Changes
	Commit    bool   // the changes end up in a commit
	Unless    string // if a branch has this name, git only switches to it
	Aborts    bool   // it gives up a merge, cherry-pick or revert, and does nothing without one
	Worktree  string // it acts on the one worktree whose path ends this way, not on Dir's
}

// Changes is a set of kinds of uncommitted change.
type Changes uint8

// The kinds of uncommitted change.
const (
	Staged Changes = 1 << iota
	Unstaged
	UntrackedFiles   // in folders that git knows
	UntrackedFolders // and the files in them
	Checkouts        // nested in this one, with all their own changes
	IgnoredCheckouts

	Tracked   = Staged | Unstaged
	Untracked = UntrackedFiles | UntrackedFolders
)

const (
	// maxSteps bounds the work of loops, globs and expansions.
	maxSteps = 50_000
	// stepsPerPick is what the run of git that follows a pick costs.
	stepsPerPick = 500
	// maxDepth bounds shells within shells.
	maxDepth = 8
)

// Analyze returns the effects of command, run by Bash in the folder dir.
func Analyze(command, dir string, getenv func(string) string) Effects {
	sh := &shell{analysis: &analysis{getenv: getenv}, dir: dir}
	sh.script(command, nil)
	return sh.Effects
}

// An analysis is what all the shells of one command share.
type analysis struct {
	Effects
	getenv  func(string) string
	steps   int
	depth   int
	folders []string          // that the command has made so far
	texts   map[string]stream // what it has put into files

	added    []int    // the discards that stage changes for the next commit
	spared   []string // pathspecs that exclude what has been unstaged
	unstaged bool     // what is staged now says nothing of the next commit
}

// spend counts work done, and reports whether there is time for more.
func (a *analysis) spend(steps int) bool {
	a.steps += steps
	return a.steps < maxSteps
}

// A stream is the text on a pipe, where that is known. It is a function because
// hardly any is needed, and some would take reading a file.
type stream func() string

func (s stream) text() string {
	if s == nil {
		return ""
	}
	return s()
}

// script follows source. Bash runs the lines before a syntax error, so they count.
func (sh *shell) script(source string, stdin stream) {
	if sh.depth++; sh.depth <= maxDepth {
		for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(source)) {
			if err != nil {
				break
			}
			_, simple := stmt.Cmd.(*syntax.CallExpr)
			first, dir := sh.steps == 0, sh.dir
			sh.statement(stmt, stdin)
			// A cd to a folder that nothing can have made yet fails, and the rest runs in place.
			if first && simple && sh.dir != dir && known(sh.dir) && !sh.isFolder(".") {
				sh.dir = dir
			}
		}
	}
	sh.depth--
}
