package board

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/identity"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/refstore"
)

const (
	leasesRef = "leases"
	notesRef  = "notes"

	// lockPatience is how long a command waits for a writer that has hung.
	lockPatience = 60 * time.Second
)

// A view is the ledger at one moment, with what has ended by then swept out.
type view struct {
	*ledger.Ledger
	blob   refstore.ID
	actor  ledger.Actor
	now    time.Time
	writer *refstore.Writer // set only within an update
}

// read returns the current ledger. It takes no lock.
func (b *Board) read(ctx context.Context) (*view, error) {
	v := new(view)
	var err error
	if v.Ledger, v.blob, err = b.load(ctx); err != nil {
		return nil, unreadable(leasesRef, err)
	}
	v.now = b.now()
	b.situate(v.Ledger)
	v.Sweep(ledger.Vitals{Gone: identity.Process.Gone, Waiting: b.memory.waiting}, v.now)
	v.actor = v.Identify(b.caller)
	return v, nil
}

// load decodes the ledger's blob, by way of its index if there is one.
func (b *Board) load(ctx context.Context) (*ledger.Ledger, refstore.ID, error) {
	id, err := b.store.Resolve(ctx, leasesRef)
	if err != nil || id == "" {
		return new(ledger.Ledger), "", err
	}
	if l, ok := b.opts.Cache.open(b.memory, id); ok {
		return l, id, nil
	}
	blob, err := b.store.Read(ctx, leasesRef)
	if err != nil || blob.ID == "" {
		return new(ledger.Ledger), "", err
	}
	l, err := ledger.Decode(blob.Data)
	if err != nil {
		return nil, "", err
	}
	b.memory.keepIndex(blob.ID, l.Index(string(blob.ID)))
	return l, blob.ID, nil
}

func unreadable(name string, err error) error {
	if _, newer := errors.AsType[*lease.VersionError](err); newer {
		return fmt.Errorf("cannot read refs/dibs/%s: %w", name, err)
	}
	return fmt.Errorf("cannot read refs/dibs/%s: %w; run 'git dibs doctor'", name, err)
}

// update makes a decision and stores what it changed. The decision runs again
// if another writer got in first, and nothing is stored if it fails.
func update[T any](ctx context.Context, b *Board, decide func(*view) (T, error)) (T, error) {
	var result T
	var events []lease.Event
	err := b.locked(ctx, func(w *refstore.Writer) error {
		v, err := b.read(ctx)
		if err != nil {
			return err
		}
		v.writer = w
		if err := b.join(ctx, v); err != nil {
			return err
		}
		if result, err = decide(v); err != nil || !v.Changed() {
			return err
		}
		events = v.Fresh()
		return b.write(ctx, v)
	})
	if err != nil {
		var none T
		return none, err
	}
	if len(events) > 0 && b.opts.Observe != nil {
		b.opts.Observe(b, events)
	}
	return result, nil
}

// change is update for a decision that has no result.
func (b *Board) change(ctx context.Context, decide func(*view) error) error {
	_, err := update(ctx, b, func(v *view) (struct{}, error) { return struct{}{}, decide(v) })
	return err
}

// try is update for a decision that usually changes nothing. It is made first
// on a plain read, and only takes the lock if there is something to store.
func try[T any](ctx context.Context, b *Board, decide func(*view) (T, error)) (result T, wrote bool, _ error) {
	v, err := b.read(ctx)
	if err != nil {
		return result, false, err
	}
	if result, err = decide(v); err != nil || !v.Changed() {
		return result, false, err
	}
	result, err = update(ctx, b, decide)
	return result, err == nil, err
}

// locked runs write under the store's lock, again for as long as it is stale.
// Our own writers take turns, so only a stranger to the lock makes it so.
func (b *Board) locked(ctx context.Context, write func(*refstore.Writer) error) error {
	patience := lockPatience
	if b.opts.Hook {
		patience = hookPatience
	}
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	w, err := b.store.Lock(waiting)
	if err != nil {
		return err
	}
	defer w.Unlock()
	for {
		if err := write(w); !errors.Is(err, refstore.ErrStale) || waiting.Err() != nil {
			return err
		}
	}
}

// write stores v as the next version of the ledger.
func (b *Board) write(ctx context.Context, v *view) error {
	segment, data := v.Seal(b.segmentReader(ctx), math.MaxInt, v.now)
	if segment != "" {
		if _, err := v.writer.Swap(ctx, segment, "", data); err != nil {
			return err
		}
	}
	id, err := v.writer.Swap(ctx, leasesRef, v.blob, v.Encode())
	if err != nil {
		return err
	}
	b.memory.keepIndex(id, v.Index(string(id)))
	b.memory.dropIndexes(id)
	if segment != "" {
		b.warn(b.dropSegments(ctx, v))
		b.memory.tidy()
	}
	return nil
}

func (b *Board) segmentReader(ctx context.Context) ledger.SegmentReader {
	return func(name string) ([]byte, error) {
		blob, err := b.store.Read(ctx, name)
		if err == nil && blob.ID == "" {
			err = errors.New("it is missing")
		}
		return blob.Data, err
	}
}

// dropSegments deletes the segments that v no longer names.
func (b *Board) dropSegments(ctx context.Context, v *view) error {
	names, err := b.store.List(ctx, ledger.SegmentPrefix)
	if err != nil {
		return err
	}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !v.Obsolete(name) }) {
		id, err := b.store.Resolve(ctx, name)
		if err == nil {
			err = v.writer.Delete(ctx, name, id)
		}
		if err != nil {
			return fmt.Errorf("dropping an old part of the journal: %w", err)
		}
	}
	return nil
}
