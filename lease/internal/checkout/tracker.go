package checkout

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/budget"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/maker"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/saved"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// Trackers makes the trackers of one caller.
type Trackers struct {
	State *state.Store
	Save  bool
	// These are only for a hook.
	Scans    *git.Scans
	Sessions *state.Sessions

	decoded  sync.Map // by root, the activity as it was last left
	discards sync.Map // by root, the copy of what the hook's command may discard
}

// A Tracker follows who changes what in one checkout. It notes when each tool runs, and
// takes a change to be by the only session whose tool was running at the time. Whatever
// refreshes a file may also tell an agent that its changes have gone.
//
// What it knows is in memos in the worktree's own git folder, and so goes with the worktree.
type Tracker struct {
	*Trackers
	activity
	lookups
	repo    *gitrepo.Repo
	view    *state.View
	name    string // the checkout's
	me      author
	memos   memo.Folder
	objects *git.Objects
	records records
	gone    *saved.Draft // what has been found undone, if anything
}

// activity is what every hook needs of a checkout. It is stored as one memo.
type activity struct {
	Present map[author]*presence `json:"present,omitempty"`
	Calls   calls                `json:"calls,omitempty"`
	Watched []watch              `json:"watched,omitempty"`
	Unsaved bool                 `json:"unsaved,omitempty"` // a tool that can write has run since the last turn ended
}

// patience is the longest wait for another's tracker, which may be saving at the end of a turn.
const patience = 10 * time.Second

// Track runs job with the tracker of a checkout, which one process has at a time.
func (all *Trackers) Track(ctx context.Context, v *state.View, repo *gitrepo.Repo, job func(*Tracker) error) error {
	if repo.Root == "" || repo.Jujutsu() || memo.Paused(repo.Worktree, v.Now) {
		return nil
	}
	t := &Tracker{
		Trackers: all, repo: repo, view: v, name: all.State.Paths.Name(repo.Worktree), me: authorOf(v.Actor),
		memos: memo.At(repo.GitDir), objects: git.NewObjects(repo), lookups: lookups{visited: map[string][]string{}},
	}
	t.records = records{memos: t.memos, open: map[saved.Path]*record{}, unstored: map[saved.Path]*record{}}
	defer t.objects.Close()
	unlock, err := t.lock(ctx)
	defer unlock()
	if err != nil {
		return err
	}

	stored := activityIn(t.memos)
	before := bytes.TrimSpace(stored.Bytes())
	t.activity = all.decode(repo.Root, before)
	t.dropEndedSessions()
	err = job(t)
	if t.gone != nil {
		err = errors.Join(err, t.gone.Finish())
	}
	t.records.flush()
	after, _ := json.Marshal(t.activity) // which cannot fail
	if !bytes.Equal(before, after) && (before != nil || len(after) > len("{}")) {
		stored.Overwrite(after)
	}
	all.decoded.Store(repo.Root, decoded{after, t.activity})
	return err
}

// lock waits for other hooks. Where the folder is read-only there is no lock, and nothing that needs one.
func (t *Tracker) lock(ctx context.Context) (unlock func(), _ error) {
	err := budget.Run(ctx, "its turn in this checkout, where another hook is busy", func(ctx context.Context) (err error) {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if unlock, err = t.memos.Named("activity.lock").Await(ctx, func() {}); err != nil && ctx.Err() != nil {
			return errors.New("another hook has been busy with this checkout for too long")
		}
		return nil
	})
	return unlock, err
}

type decoded struct {
	data []byte
	activity
}

// decode spares a hook, which tracks a checkout several times, from decoding what it has just written.
func (all *Trackers) decode(root string, data []byte) activity {
	last, _ := all.decoded.LoadAndDelete(root)
	if last, ok := last.(decoded); ok && bytes.Equal(last.data, data) {
		return last.activity
	}
	return decodeActivity(data)
}

func activityIn(memos memo.Folder) memo.File { return memos.Named("activity") }

func decodeActivity(data []byte) (a activity) {
	if json.Unmarshal(data, &a) != nil {
		a = activity{}
	}
	if a.Present == nil {
		a.Present = map[author]*presence{}
	}
	return a
}

func (t *Tracker) makers() maker.Register {
	return maker.Register{State: t.State, View: t.view, Repo: t.repo}
}

func (t *Tracker) head(ctx context.Context) (branch, commit string) {
	branch, commit, _ = t.repo.Head(ctx) // without one, everything counts as uncommitted
	return branch, commit
}
