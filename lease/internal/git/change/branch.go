package change

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/tether"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Move is a change of one ref, for which git has locked it. If dibs is killed, git
// either gives the move up or makes all of it.
type Move struct {
	repo     *gitrepo.Repo
	from, to string

	git    *exec.Cmd
	orders *os.File // git's input
	said   strings.Builder
}

// BeginMove locks a ref, if it is still at from. It waits for a move that is under way.
// The caller must call Close.
func BeginMove(ctx context.Context, repo *gitrepo.Repo, ref, from, to string) (*Move, error) {
	const patience = "30000" // milliseconds
	input, orders, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	m := &Move{repo: repo, from: from, to: to, orders: orders}
	m.git = detached(ctx, repo, "-c", "core.filesRefLockTimeout="+patience, "-c", "reftable.lockTimeout="+patience,
		"update-ref", "-m", "dibs land", "--stdin")
	m.git.Stdin, m.git.Stderr = input, &m.said
	answers, err := m.git.StdoutPipe()
	if err == nil {
		err = m.git.Start()
	}
	if _ = input.Close(); err == nil {
		fmt.Fprintf(orders, "start\nupdate %s %s %s\nprepare\n", ref, to, from)
		for lines := bufio.NewScanner(answers); lines.Scan(); {
			if lines.Text() == "prepare: ok" {
				return m, nil
			}
		}
	}
	return nil, cmp.Or(err, m.Close(), fmt.Errorf("git has not locked %s", ref))
}

// Commit moves a ref that no worktree has checked out.
func (m *Move) Commit() error {
	_, err := m.orders.WriteString("commit\n")
	return cmp.Or(m.Close(), err)
}

// CommitWithFiles first updates the worktree that has the ref checked out. Git changes
// nothing if that would overwrite uncommitted work, other than ignored files.
//
// 'git merge --ff-only' would not do: it locks the ref only afterwards, so a commit
// that gets in between leaves the files changed and the ref not moved.
func (m *Move) CommitWithFiles(ctx context.Context) error {
	// Refreshing looks at every file, and is only needed if one of ours has been touched.
	update := "git read-tree -m -u --no-recurse-submodules " + m.from + " " + m.to
	script := fmt.Sprintf("{ %s 2>/dev/null || { git update-index -q --refresh; %[1]s; }; } >&2 && echo commit", update)
	var said strings.Builder
	cmd := detached(ctx, m.repo, "-c", "alias.dibs-follow=!"+script, "dibs-follow") // an alias has a shell on Windows too
	cmd.Stdout, cmd.Stderr = m.orders, &said
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) { // a filter may leave a daemon holding the pipe
		return fmt.Errorf("cannot update the files in %s: %s (%w)", m.repo.Root, strings.TrimSpace(said.String()), err)
	}
	return m.Close()
}

// Close unlocks the ref. Unless the move was committed, the ref stays where it was.
func (m *Move) Close() error {
	if _ = m.orders.Close(); m.git.ProcessState != nil {
		return nil
	}
	if err := m.git.Wait(); err != nil {
		return fmt.Errorf("git update-ref: %s (%w)", strings.TrimSpace(m.said.String()), err)
	}
	return nil
}

// detached prepares a command that runs to its end whatever happens to dibs.
func detached(ctx context.Context, repo *gitrepo.Repo, args ...string) *exec.Cmd {
	cmd := repo.Command(context.WithoutCancel(ctx), args...)
	tether.Loosen(cmd)
	return cmd
}

// Untracked returns the files at or under some paths that the index lacks, ignored ones too.
func Untracked(ctx context.Context, repo *gitrepo.Repo, paths []string) (files []string, _ error) {
	for some := range slices.Chunk(paths, 100) {
		out, err := repo.Git(ctx, append([]string{"ls-files", "-z", "--others", "--"}, some...)...)
		if err != nil {
			return nil, err
		}
		files = append(files, strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })...)
	}
	return files, nil
}
