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
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/identity"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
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

	// Warn is told of what went wrong without failing a call, such as a remote
	// that is out of reach or a broken lesson.
	Warn func(error)
	// Observe is told of the events that a call has just stored.
	Observe func(*Board, []lease.Event)
	// SyncLater is called when there is something to push and no time to push
	// it. It should arrange for [Board.Sync] to be called.
	SyncLater func(*Board)
}

// A Session is one conversation of a coding client, as the client reports it.
type Session struct {
	Client string // such as "claude"
	ID     string
	Parent string // the session of which this one is a sub-agent
	Sub    string // a sub-agent that keeps its parent's ID
	PID    int    // a process whose death ends the session; by default, the client's

	// Name is what to call a session that must not take a worktree's name. It
	// overrides [Options.Agent] and DIBS_AGENT.
	Name string
	// StandIn marks a session that the caller made up, to tell itself from others
	// in its worktree. It is used only if there is neither a chosen name nor a
	// client's session. What it claims in the worktree's name outlasts it.
	StandIn bool
}

// A Board is one agent's access to a repository's leases. It reads its settings
// once and the leases at every call, and is cheap to open. It is safe for
// concurrent use.
type Board struct {
	opts     Options
	repo     *gitrepo.Repo
	store    *refstore.Store
	settings Settings
	memory   memory
	caller   ledger.Caller
	dir      string // to which patterns are relative

	via atomic.Pointer[address] // unlike the settings, it follows a change

	worktrees    func() ([]gitrepo.Worktree, error)
	hookDeadline func() time.Time
}

// Open opens the board of the repository around a folder. Outside a repository
// the error is [gitrepo.ErrNotRepository].
func Open(ctx context.Context, opts Options) (*Board, error) {
	if opts.Env == nil {
		opts.Env = os.Environ()
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	dir, err := filepath.Abs(opts.Dir)
	if err != nil {
		return nil, err
	}
	repo, err := gitrepo.Find(dir, opts.Env)
	if err != nil {
		return nil, err
	}
	store, err := refstore.Open(repo)
	if err != nil {
		return nil, err
	}
	b := &Board{
		opts: opts, repo: repo, store: store,
		memory:       memory(store.Dir()),
		worktrees:    sync.OnceValues(repo.Worktrees),
		hookDeadline: sync.OnceValue(func() time.Time { return time.Now().Add(hookPatience) }),
	}
	b.dir = b.startingFolder(dir)
	if b.settings, err = readSettings(repo); err != nil {
		return nil, err
	}
	b.via.Store(&address{b.settings.Remote, b.settings.RemoteRef})
	if b.caller, err = b.identify(ctx); err != nil {
		return nil, err
	}
	return b, nil
}

// Repo returns the repository, as seen from the board's worktree.
func (b *Board) Repo() *gitrepo.Repo { return b.repo }

// Settings returns the settings as they were when the board was opened.
func (b *Board) Settings() Settings { return b.settings }

func (b *Board) now() time.Time { return b.opts.Now().UTC().Truncate(time.Millisecond) }

func (b *Board) warn(err error) {
	if err != nil && b.opts.Warn != nil {
		b.opts.Warn(err)
	}
}

// identify gathers what is known of the caller. Its name depends on who else
// is live, so the ledger settles that at each call.
func (b *Board) identify(ctx context.Context) (ledger.Caller, error) {
	s, getenv := b.opts.Session, b.repo.Getenv
	c := ledger.Caller{
		Place:     b.place(ctx, b.repo.Worktree),
		Name:      cmp.Or(s.Name, b.opts.Agent, getenv("DIBS_AGENT")),
		Direct:    s.ID != "" && !s.StandIn,
		Parent:    s.Parent,
		Sub:       s.Sub,
		Ancestors: sync.OnceValue(identity.Ancestors),
		Process: func(client string) identity.Process {
			if s.PID != 0 && (!s.StandIn || client == s.Client) {
				return identity.Lookup(s.PID)
			}
			return identity.ClientProcess(client, getenv)
		},
	}
	if c.Direct {
		c.Sessions = []identity.Session{{Client: s.Client, ID: s.ID}}
		c.Sticky = s.Name != "" || c.Name != "" && b.opts.Hook
	} else {
		c.Sessions = identity.FromEnv(getenv)
	}
	if s.StandIn && c.Name == "" {
		c.StandIn = identity.Session{Client: s.Client, ID: s.ID}
	}
	if n := len(s.ID) + len(s.Parent) + len(s.Sub) + len(s.Client); n > 1<<10 {
		return c, &lease.LimitError{What: "a session's id", Limit: "1 KiB"}
	}
	if c.Name != "" {
		return c, ledger.CheckName(c.Name)
	}
	return c, nil
}

// place describes a worktree. Its branch is only for show, so a damaged HEAD
// does not stop a claim.
func (b *Board) place(ctx context.Context, w gitrepo.Worktree) ledger.Place {
	branch, _, _ := b.repo.In(w).Head(ctx)
	return ledger.Place{Checkout: b.checkoutName(w), Worktree: w.Root, Branch: branch}
}

// checkoutName is the name under which git keeps a worktree. Git makes that
// unique, keeps it through a move, and allows no colon in it.
func (b *Board) checkoutName(w gitrepo.Worktree) string {
	if w.ID == "main" {
		if all, _ := b.worktrees(); len(all) > 0 && all[0].ID == "" {
			return "main:linked"
		}
	}
	return cmp.Or(w.ID, "main")
}

// An Identity is the name that a board acts under.
type Identity struct {
	Name     string `json:"name"`
	Source   string `json:"source"` // "--agent", "DIBS_AGENT", "session" or "worktree"
	Client   string `json:"client,omitempty"`
	Worktree string `json:"worktree"`
}

// Whoami returns the board's agent, and where its name came from.
func (b *Board) Whoami(ctx context.Context) (Identity, error) {
	v, err := b.read(ctx)
	if err != nil {
		return Identity{}, err
	}
	id := Identity{Name: v.actor.Name, Source: "worktree", Client: v.actor.Client, Worktree: b.repo.Root}
	switch {
	case b.opts.Agent != "":
		id.Source = "--agent"
	case b.caller.Name != "":
		id.Source = "DIBS_AGENT"
	case v.actor.Session != "":
		id.Source = "session"
	}
	return id, nil
}

// Destroy removes every lease, note and event from the repository, and all
// that was cached. It leaves the lessons, and the remote.
func (b *Board) Destroy(ctx context.Context) error {
	all, err := b.worktrees()
	if err != nil {
		return err
	}
	if err := b.store.Destroy(ctx); err != nil {
		return err
	}
	for _, w := range all {
		if err := os.RemoveAll(filepath.Dir(pauseFile(w))); err != nil {
			return fmt.Errorf("removing a pause: %w", err)
		}
	}
	return nil
}
