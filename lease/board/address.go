package board

import (
	"context"
	"os"
	"path/filepath"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

// An address is where a clone shares: a ref on a remote. The remote is "" if it does not.
type address struct{ remote, ref string }

// target is how the ledger knows the address.
func (a address) target() string {
	if a.remote == "" {
		return ""
	}
	return a.remote + " " + a.ref
}

func (b *Board) address() address { return *b.via.Load() }

func (b *Board) shared() bool { return b.address().remote != "" }

// readAddress reads the setting again.
func (b *Board) readAddress() error {
	s, err := readSettings(b.repo.In(b.repo.Worktree))
	if err == nil {
		b.via.Store(&address{s.Remote, s.RemoteRef})
	}
	return err
}

// situate fits a ledger that was just read to where it is now. A board that was
// opened before 'share' or 'share --off' follows the change, and never undoes it.
func (b *Board) situate(l *ledger.Ledger) {
	if l.Target() != b.address().target() {
		b.warn(b.readAddress())
	}
	if !b.shared() {
		l.Unlink()
	}
	if home := b.repo.CommonDir; l.Clone != "" && l.Home != home {
		if isOtherClone(l.Home, home) {
			l.Disown(home)
		}
		l.Home = home
	}
}

// isOtherClone tells a copy, whose original is still at home, from a clone that
// was moved or is seen through a mount. A copy on another machine is found out
// only when both have pushed.
func isOtherClone(home, here string) bool {
	theirs, err := os.Stat(filepath.Join(home, "dibs"))
	if err != nil || home == "" {
		return false
	}
	ours, err := os.Stat(filepath.Join(here, "dibs"))
	return err != nil || !os.SameFile(theirs, ours)
}

// join links a ledger that is about to be written to the remote, if it is not yet.
func (b *Board) join(ctx context.Context, v *view) error {
	if !b.shared() {
		return nil
	}
	renamed := v.Join(b.address().target())
	if renamed == nil {
		return nil
	}
	v.Home, v.actor = b.repo.CommonDir, v.Identify(b.caller)
	all, _ := b.worktrees()
	for _, w := range all {
		name := b.checkoutName(w)
		b.memory.forget(seen, name) // no one answers to the bare name any more
		renamed[name] = v.Qualify(name)
	}
	_, err := b.editNotes(ctx, v.writer, func(book *ledger.Notebook) error {
		book.Rename(renamed)
		return nil
	})
	return err
}
