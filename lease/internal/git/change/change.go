// Package change has the calls of git that make commits, move or delete branches, push, or
// write or remove a checkout. Only verify, land and prune use it.
package change

import (
	"os/exec"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

func line(cmd *exec.Cmd) (string, error) {
	out, err := gitrepo.Output(cmd)
	return strings.TrimSpace(string(out)), err
}
