// Package board is git-dibs as a library: the one place where agents claim,
// check and release paths, leave notes, and learn of each other's work. The
// command, the hooks, the MCP server and the live views all call it.
//
// A denial is a result, not an error. Methods that only read never wait for a
// lock, and work where the repository cannot be written.
package board

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/fleet"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/guard"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/paths"
	"github.com/git-dibs/git-dibs/lease/internal/share"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/refstore"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// Options say where a board is opened, and by whom. All are optional.
type Options struct {
	// Dir is a folder in the repository, to which patterns are relative. The
	// default is the current folder.
	Dir string
	// Env is the environment. The default, for nil, is the process's.
	Env []string
	// Agent is the name to act under. The default is DIBS_AGENT, else the name
	// of the client session, else that of the worktree.
	Agent string
	// Session is the client session. The default is the one in Env, if any.
	Session Session
	// Now is the clock. The default is [time.Now].
	Now func() time.Time
	// Cache speeds up reads in a program that runs for long.
	Cache *Cache

	// Interactive lets git ask for credentials on the terminal.
	Interactive bool
	// Hook makes the board wait under two seconds in all for the remote, and
	// not at all for one that was lately found to be down.
	Hook bool
	// Repair opens the board even if a setting or the agent's name is bad, with the
	// default in its place, so that dibs can be mended or removed. [Board.Diagnose]
	// reports what was bad.
	Repair bool

	// Ours is given the absolute path of an ignored file. It reports whether that may go with
	// its worktree when that is pruned, as a hook file that dibs wrote may.
	Ours func(path string) bool

	// Warn is told of what went wrong without failing a call, such as a remote
	// that is out of reach or a broken lesson.
	Warn func(error)
	// Observe is told of the events that a call has just stored.
	Observe func(*Board, []lease.Event)
	// SyncLater is called when there is something to push and no time to push
	// it. It should arrange for [Board.SyncInBackground] to be called.
	SyncLater func(*Board)
}

// A Cache keeps the leases in memory from one read to the next. Every read still
// looks at the ref, so none is ever stale. The zero Cache is ready to use, by
// any number of boards at once.
type Cache struct{ ledger state.Cache }

// A Board is one agent's access to a repository's leases. It reads its settings
// once and the leases at every call, and is cheap to open. It is safe for
// concurrent use.
type Board struct {
	opts     Options
	settings Settings
	badInput error // what Options.Repair passed over

	state    *state.Store
	share    *share.Link
	work     *work.Finder
	guard    *guard.Guard
	trackers *checkout.Trackers

	lastGrouped atomic.Pointer[grouped]
}

// lockPatience is how long a command waits for a writer that has hung.
const lockPatience = 60 * time.Second

// Open opens the board of the repository around a folder. Outside a repository
// the error is [gitrepo.ErrNotRepository].
func Open(ctx context.Context, opts Options) (*Board, error) {
	if opts.Env == nil {
		opts.Env = os.Environ()
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	dir, err := filepath.Abs(gitrepo.PathFrom("", opts.Dir))
	if err != nil {
		return nil, err
	}
	repo, err := gitrepo.Find(dir, opts.Env)
	if err != nil {
		return nil, err
	}
	if opts.Hook && UninstallMark(repo).Read() != "" {
		return nil, ErrUninstalled
	}
	refs, err := refstore.Open(repo)
	if err != nil {
		return nil, err
	}
	s := &state.Store{Repo: repo, Refs: refs, Paths: paths.New(repo, dir), Memos: memo.Of(repo), LockPatience: lockPatience, MemosOf: fleet.MemosOf}
	b := &Board{opts: opts, state: s}
	var badSetting, badName error
	b.settings, badSetting = readSettings(repo)
	s.Caller, badName = opts.caller(s.Paths.Place(ctx, repo.Worktree), s.Memos, repo.Getenv)
	if b.badInput = errors.Join(badSetting, badName); b.badInput != nil && !opts.Repair {
		return nil, cmp.Or(badSetting, badName)
	}
	b.connect()
	return b, nil
}

// connect hands the options and settings to the packages that do the work.
func (b *Board) connect() {
	s, opts, set := b.state, b.opts, &b.settings
	s.Now = func() time.Time { return opts.Now().UTC().Truncate(time.Millisecond) }
	s.Warn = func(err error) {
		if err != nil && opts.Warn != nil {
			opts.Warn(err)
		}
	}
	network := share.Options{Interactive: opts.Interactive, Hook: opts.Hook}
	if opts.SyncLater != nil {
		network.SyncLater = func() { opts.SyncLater(b) }
	}
	if opts.Observe != nil {
		s.Observe = func(events []lease.Event) { opts.Observe(b, events) }
	}
	if opts.Cache != nil {
		s.Cache = &opts.Cache.ledger
	}
	if opts.Hook {
		s.LockPatience = share.HookPatience
	}
	b.share = share.Open(s, share.Address{Remote: set.Remote, Ref: set.RemoteRef}, network)
	var scans *git.Scans
	var sessions *state.Sessions
	if opts.Hook { // whose board lasts for one moment
		scans, sessions = new(git.Scans), s.KeepSessions()
	}
	b.work = &work.Finder{
		Repo: s.Repo, Now: s.Now, Scans: scans, Trunk: set.Trunk, Dormant: set.Dormant,
		Exempt: set.exempts, IgnoredBranches: set.ignoredBranches, Quiet: set.Unmerged == Off,
	}
	b.trackers = &checkout.Trackers{State: s, Save: set.Save == On, Scans: scans, Sessions: sessions}
	b.guard = &guard.Guard{
		State: s, Share: b.share, Work: b.work, Trackers: b.trackers,
		Off: set.Guard == Off, Blocks: set.Guard == Block, DenyUnmerged: set.Unmerged == Deny,
		AutoClaim: set.AutoClaim != Off, Everywhere: set.AutoClaim == Everywhere,
		Overlaps: !opts.Hook || set.Notices == Overlaps,
	}
}

// reopen returns the board under today's settings, for a call that runs for days.
func (b *Board) reopen(ctx context.Context, warn func(error)) (*Board, error) {
	opts := b.opts
	opts.Warn = warn
	return Open(ctx, opts)
}

// Repo returns the repository, as seen from the board's worktree.
func (b *Board) Repo() *gitrepo.Repo { return b.state.Repo }

// Settings returns the settings as they were when the board was opened.
func (b *Board) Settings() Settings { return b.settings }

// RepositoryName returns the name of the repository's folder, which is the
// same from each of its worktrees.
func (b *Board) RepositoryName() string {
	dir := b.Repo().CommonDir
	if strings.HasPrefix(filepath.Base(dir), ".") {
		dir = filepath.Dir(dir)
	}
	return strings.TrimSuffix(filepath.Base(dir), ".git")
}

// Contains reports whether a path, once its symlinks are resolved, is in one
// of the repository's worktrees.
func (b *Board) Contains(path string) bool { return b.state.Paths.Contains(path) }

// orEmpty makes JSON show an empty list as [].
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
