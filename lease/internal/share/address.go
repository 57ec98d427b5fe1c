package share

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/notes"
	"github.com/git-dibs/git-dibs/lease/internal/share/replica"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

const defaultRef = "refs/dibs/shared"

// An Address is where a clone shares: a ref on a remote. Remote is "" if it does not.
type Address struct{ Remote, Ref string }

// Configured returns the address in git's config.
func Configured(config *gitrepo.Config) Address {
	remote, _ := config.Get("dibs.remote")
	ref, _ := config.Get("dibs.remoteRef")
	return Address{remote, cmp.Or(ref, defaultRef)}
}

// target is how the ledger spells the address.
func (a Address) target() string {
	if a.Remote == "" {
		return ""
	}
	return a.Remote + " " + a.Ref
}

func (a Address) check(ctx context.Context, repo *gitrepo.Repo) error {
	if a.Remote == "" || strings.HasPrefix(a.Remote, "-") {
		return fmt.Errorf("bad remote %q", a.Remote)
	}
	if !git.ValidRef(ctx, repo, a.Ref) {
		return fmt.Errorf("bad ref name %q", a.Ref)
	}
	if name, ok := strings.CutPrefix(a.Ref+"/", "refs/dibs/"); ok {
		if first, _, _ := strings.Cut(name, "/"); first == state.LeasesRef || first == notes.Ref || first+"/" == ledger.SegmentPrefix {
			return fmt.Errorf("%s is where each clone keeps its own state; choose another ref", a.Ref)
		}
	}
	return nil
}

// rereadSetting follows a change of the setting since the link was opened.
func (l *Link) rereadSetting() error {
	config, err := l.state.Repo.In(l.state.Repo.Worktree).Config()
	if err == nil {
		l.use(Configured(config))
	}
	return err
}

// Follow fits a ledger that was just read to the setting, and to the folder that it
// is in. A long call that began before 'share' or 'share --off' must not undo that.
func (l *Link) Follow(read *ledger.Ledger) {
	if read.Target() != l.Remote().Address().target() {
		l.state.Warn(l.rereadSetting())
	}
	if l.Remote().Address().Remote == "" {
		replica.Of(read).Unlink()
	}
	if here := l.state.Repo.CommonDir; read.Clone != "" && read.Home != here {
		if isCopy(read.Home, here) {
			replica.Of(read).BecomeCopy(here)
		}
		read.Home = here
	}
}

// isCopy tells a copy, whose original is still at home, from a clone that was moved
// or is seen through a mount. A copy on another machine is found out only when both
// have pushed.
func isCopy(home, here string) bool {
	theirs, err := os.Stat(string(memo.At(home)))
	if err != nil || home == "" {
		return false
	}
	ours, err := os.Stat(string(memo.At(here)))
	return err != nil || !os.SameFile(theirs, ours)
}

// Join links a ledger that is about to be written to the remote, if it is not yet.
// The first time, that renames the agents, in the notes as well.
func (l *Link) Join(ctx context.Context, v *state.View) (mustStore bool, _ error) {
	renamed := replica.Of(v.Ledger).Join(l.Remote().Address().target())
	if renamed == nil {
		return false, nil
	}
	v.Home = l.state.Repo.CommonDir
	all, _ := l.state.Paths.Worktrees()
	for _, w := range all {
		name := l.state.Paths.Name(w)
		l.state.Memos.Seen(name).Remove() // no one answers to the bare name any more
		renamed[name] = v.Qualify(name)
	}
	_, err := notes.Edit(ctx, l.state, v.Writer, func(book *notes.Book) error {
		book.Rename(renamed)
		return nil
	})
	return true, err
}
