// Package webhook posts denials, forced releases and violations to the URLs in
// dibs.webhook. Whoever caused an event only leaves it in a folder; a process
// that no one waits for posts it.
package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
)

// perCall is how many of one call's events are posted. A reset may have thousands.
const perCall = 5

const (
	// patience is how long a process stays for receivers that have asked it to wait.
	patience = 2 * time.Minute
	// tick is how often it looks for new events meanwhile.
	tick = 200 * time.Millisecond
)

// An Outbox is the folder in which a repository's events wait to be posted.
type Outbox struct {
	board *board.Board
	dir   string
}

// Of returns the outbox of a board's repository.
func Of(b *board.Board) Outbox {
	return Outbox{b, board.MemoOf(b.Repo(), "webhook").Path()}
}

// Add keeps the events that receivers are told of, and reports whether there
// were any. If so, someone must call [Outbox.Deliver].
func (o Outbox) Add(events []lease.Event) (bool, error) {
	if len(o.board.Settings().Webhooks) == 0 {
		return false, nil
	}
	var batch []message
	for _, e := range events {
		switch {
		case !notable(e):
		case len(batch) < perCall:
			batch = append(batch, message{Event: e, Repository: o.board.RepositoryName()})
		default:
			batch[perCall-1].Omitted++
		}
	}
	if batch == nil {
		return false, nil
	}
	if err := os.MkdirAll(o.dir, 0o777); err != nil {
		return false, err
	}
	return true, o.write(fmt.Sprintf("%020d-%s.batch", batch[0].Seq, batch[0].ID), batch)
}

// Deliver posts what is waiting. If another process is at it, that one will.
func (o Outbox) Deliver(ctx context.Context, now func() time.Time) error {
	lock := flock.New(filepath.Join(o.dir, "lock"), flock.SetPermissions(0o666))
	// Looking again after unlocking finds what came from those that we kept out.
	for len(o.batches()) > 0 {
		if locked, err := lock.TryLock(); !locked {
			return err
		}
		err := o.deliverAndRetry(ctx, now)
		if err := errors.Join(err, lock.Unlock()); err != nil {
			return err
		}
	}
	return nil
}

// deliverAndRetry leaves a backlog that is not due soon for the process of a later event.
func (o Outbox) deliverAndRetry(ctx context.Context, now func() time.Time) error {
	for deadline := now().Add(patience); ; {
		if err := o.deliver(ctx, now); err != nil || !o.backlogs().dueBy(deadline) || now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(tick):
		}
	}
}

func (o Outbox) deliver(ctx context.Context, now func() time.Time) error {
	admitted, err := o.admit(now())
	before := o.backlogs()
	if err != nil || len(admitted) == 0 && !before.dueBy(now()) {
		return err
	}
	left, failure := before.send(ctx, o.board.Settings().Webhooks, admitted, now)
	o.Record(failure)
	return o.write("backlogs.json", left)
}

func (o Outbox) backlogs() (all backlogs) {
	o.read("backlogs.json", &all)
	return all
}

// admit empties the folder of batches, and returns the messages that the limiter lets through.
func (o Outbox) admit(now time.Time) (admitted []message, _ error) {
	batches := o.batches()
	if len(batches) == 0 {
		return nil, nil
	}
	var limit limiter
	o.read("limiter.json", &limit)
	for _, name := range batches {
		var batch []message
		o.read(name, &batch)
		if err := os.Remove(filepath.Join(o.dir, name)); err != nil {
			return nil, err
		}
		admitted = append(admitted, limit.admit(batch, now)...)
	}
	if len(admitted) == 0 && limit.Omitted == 0 {
		return nil, nil
	}
	return admitted, o.write("limiter.json", limit)
}

// Record keeps the outcome of the last attempt for [Outbox.Failure], since
// whoever made it has no one to tell.
func (o Outbox) Record(err error) {
	if path := filepath.Join(o.dir, "error"); err == nil {
		_ = os.Remove(path)
	} else {
		_ = os.WriteFile(path, []byte(err.Error()), 0o666)
	}
}

// Failure returns why the last attempt failed, or "" if it did not.
func (o Outbox) Failure() string {
	data, _ := os.ReadFile(filepath.Join(o.dir, "error"))
	return string(data)
}

// batches returns the names of the waiting files, oldest first.
func (o Outbox) batches() []string {
	names, _ := fs.Glob(os.DirFS(o.dir), "*.batch")
	return names
}

// read takes a file that is missing or damaged for an empty one: the journal
// has the events, and the private folder may be deleted at any time.
func (o Outbox) read(name string, into any) {
	data, _ := os.ReadFile(filepath.Join(o.dir, name))
	_ = json.Unmarshal(data, into)
}

func (o Outbox) write(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	path := filepath.Join(o.dir, name)
	if err := os.WriteFile(path+".new", data, 0o666); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
