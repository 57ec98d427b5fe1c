package cli

import (
	"cmp"
	"os"
	"os/exec"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// detach starts another git-dibs in b's repository, for network work that the
// caller must not wait for. It shares no stream with us, since a client waits
// for a hook's streams to close.
func (a *app) detach(b *board.Board, env []string, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, args...)
	cmd.Dir = cmp.Or(b.Repo().Root, b.Repo().CommonDir)
	cmd.Env = append(gitrepo.Detach(a.Env), env...)
	cmd.SysProcAttr = ownSession()
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // a server would otherwise collect zombies
	return nil
}
