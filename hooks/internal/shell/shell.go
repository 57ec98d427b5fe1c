// Package shell works out what a shell command would do to files, without
// running it or anything else. It knows the plain ways to write. Whatever it
// does not understand, such as a path that only running would reveal, it leaves
// out: a guess would block honest work.
package shell

// Effects are what a command would do if every part of it ran and succeeded.
type Effects struct {
	Writes   []Write
	Picks    []Pick
	Discards []Discard
	Moves    []Move
	Stashes  []StashStep
	// AtRisk are folders in whose checkouts it may discard changes that cannot be listed.
	AtRisk []string
	Dirs   []string // the folders in which its programs run

	Reach       Reach
	Commits     bool
	Switches    bool   // the checkout may be on another branch afterwards
	Destination string // what its last switch names, if that is known
	Background  bool   // some of it goes on after the shell has returned

	// GaveUp is the first limit that the command is over, if any. It then has more effects than these.
	GaveUp Limit
}

// Reach is how much a command may do to files, whether or not its other effects say so.
type Reach int

// The reaches, from the least.
const (
	Reads  Reach = iota
	Undoes       // it stages or discards changes, and makes none
	Anything
)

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
	Keeps     bool   // it stages or commits the changes
	Commit    bool   // the changes end up in a commit
	Unless    string // if a branch has this name, git only switches to it
	Aborts    bool   // it gives up a merge, cherry-pick or revert, and does nothing without one
	Worktree  string // it acts on the one worktree whose path ends this way, not on Dir's
}

// A Move is a git command that leaves a branch, or takes commits off one.
type Move struct {
	Dir     string
	Switch  bool   // it checks out Branch, or detaches HEAD if that is ""
	Branch  string // without Switch, "" is the current one
	Onto    string // a revision after which Branch's commits are dropped or replaced
	Replays string // if set, the commits after this revision are replayed as they are
	OrFile  bool   // if git has a file called Branch and no such branch, it restores that instead
}

// A StashStep is a git command that adds to the stash or uses an entry.
type StashStep struct {
	Dir            string
	Push           *Discard // nil if it uses an entry
	Written        []Write  // by the command, before it pushes
	Entry          int
	All            bool
	Removes, Named bool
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

// A World is what a command's meaning depends on, beside the files.
type World struct {
	Getenv func(string) string
	Alias  func(dir, name string) string // git's alias of that name in a folder, or ""
}

// Analyze returns the effects of command, run in the folder dir. Few clients say which
// shell runs it, so dialects are those that it may be in, the likeliest first.
func Analyze(command, dir string, world World, dialects ...Dialect) Effects {
	sh := &shell{analysis: &analysis{World: world, allowed: maxSteps}, dir: dir}
	sh.script(command, nil, dialects...)
	if sh.mayWriteIf(sh.opaque || sh.GaveUp != ""); sh.GaveUp != "" {
		sh.AtRisk = append(sh.AtRisk, dir)
	}
	return sh.Effects
}

// An analysis is what all the shells of one command share.
type analysis struct {
	Effects
	World
	steps   int
	allowed int  // steps, by the end of what is being followed
	opaque  bool // it runs a program of which nothing is known, whatever its arguments
	depth   int
	folders []string          // that the command has made so far
	texts   map[string]stream // what it has put into files

	printsTo  string           // the file that takes the present statement's output
	committed []Discard        // what its commits have taken so far
	added     []int            // the discards that stage changes for the next commit
	spared    []string         // pathspecs that exclude what has been unstaged
	unstaged  bool             // what is staged now says nothing of the next commit
	heads     map[string]*head // by the checkout's root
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
