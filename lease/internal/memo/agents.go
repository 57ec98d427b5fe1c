package memo

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// See records that an agent is active, without the cost of a write to the ledger.
func (f Folder) See(agent string, now time.Time) {
	if file := f.File(seen, agent); file.Touch(now) {
		file.Write(agent)
		file.Touch(now)
	}
}

// Seen returns the memo whose time is when an agent was last active.
func (f Folder) Seen(agent string) File { return f.File(seen, agent) }

// SeenNames returns the agents that have been active in about the last week.
func (f Folder) SeenNames() (names []string) {
	for _, file := range f.Files(seen) {
		if name := file.Read(); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Turn returns the memo whose time is when an agent's tool last wrote in a worktree.
// It is removed when the turn ends.
func (f Folder) Turn(w gitrepo.Worktree) File { return f.File(When, "turn", w.ID) }

// LockTicket shows that a waiter is alive, until it calls unlock or dies.
func (f Folder) LockTicket(ticket string) (unlock func(), err error) {
	file := f.File(tickets, ticket)
	lock := flock.New(string(file), flock.SetPermissions(0o666))
	return func() {
		_ = lock.Close()
		file.Remove()
	}, file.create(lock.Lock)
}

// Waiting reports whether a ticket's waiter is alive.
func (f Folder) Waiting(ticket string) bool {
	lock := flock.New(string(f.File(tickets, ticket)), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && !errors.Is(err, fs.ErrNotExist)
}
