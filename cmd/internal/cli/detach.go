package cli

import (
	"cmp"
	"os"
	"os/exec"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// detach starts another git-dibs in b's repository, for network work that the
// caller must not wait for. It inherits no standard stream, because a client
// waits until a hook's streams are closed.
func (a *app) detach(b *board.Board, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, args...)
	cmd.Dir = cmp.Or(b.Repo().Root, b.Repo().CommonDir)
	cmd.Env = gitrepo.Detach(a.Env)
	cmd.SysProcAttr = ownSession()
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // a server would otherwise collect zombies
	return nil
}
