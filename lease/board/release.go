package board

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/unmerged"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// shortID is the length at which lease ids are shown.
const shortID = 8

// A ReleaseRequest gives leases up.
type ReleaseRequest struct {
	// Targets are patterns, or prefixes of lease ids. None means all the agent's.
	Targets []string
	// Force lets the targets name other agents' leases. Without it, naming one
	// is a [lease.HeldError].
	Force bool
	// To passes the leases to another agent, and tells it so.
	To string
	// WhenMerged keeps them until this worktree's changes to them are on trunk.
	WhenMerged bool
}

// A Release answers a release.
type Release struct {
	Released []lease.Lease `json:"released"`
	// Kept are the leases that go on: handed over, or held until merged.
	Kept []lease.Lease `json:"kept,omitempty"`
	// Ended are the targets whose leases had already ended.
	Ended []string `json:"already_ended,omitempty"`
}

// Release gives up, hands over or holds what req names: all of it or none.
func (b *Board) Release(ctx context.Context, req ReleaseRequest) (Release, error) {
	if req.To != "" && req.WhenMerged {
		return Release{}, errors.New("a lease cannot be both handed over and held until merged")
	}
	if req.Force && len(req.Targets) == 0 {
		return Release{}, errors.New("name the pattern or the lease id to release by force")
	}
	targets, err := b.releaseTargets(ctx, req.Targets)
	if err != nil {
		return Release{}, err
	}
	work, err := b.prepareRelease(ctx, req, targets)
	if err != nil {
		return Release{}, err
	}
	r, err := update(ctx, b, func(v *view) (Release, error) { return b.release(ctx, v, req, targets, work) })
	if err != nil {
		return Release{}, err
	}
	if req.To != "" {
		var given []string
		for _, l := range r.Kept {
			given = append(given, l.Patterns...)
		}
		_, err = b.send(ctx, req.To, fmt.Sprintf("I have handed %.1000s over to you.", prose.List(given)))
		b.warn(err)
	}
	b.push(ctx)
	r.Released = orEmpty(r.Released)
	return r, nil
}

func (b *Board) releaseTargets(ctx context.Context, args []string) ([]ledger.Target, error) {
	var targets []ledger.Target
	for _, arg := range args {
		readings, err := b.readings(arg)
		if err != nil {
			return nil, err
		}
		isID := strings.Trim(arg, "0123456789abcdef") == "" && !b.exists(readings[0])
		// A short word such as "db" is a path if it was ever claimed as one.
		if isID && len(arg) < shortID {
			v, err := b.read(ctx)
			if err != nil {
				return nil, err
			}
			claimed, err := b.journalled(ctx, v, func(l *lease.Lease) bool {
				return slices.ContainsFunc(l.Patterns, func(p string) bool { return strings.HasPrefix(p, readings[0].Dir()+"/") })
			})
			if err != nil {
				return nil, err
			}
			isID = !claimed
		}
		targets = append(targets, ledger.Target{Arg: arg, ID: isID, Readings: readings})
	}
	return targets, nil
}

// exists reports whether some worktree has the file or folder that p starts with.
func (b *Board) exists(p pattern.Pattern) bool {
	path, ok := p.Path()
	if !ok {
		path = p.Dir()
	}
	return b.stat(path) != nil
}

// prepareRelease does the slow work before the lock is taken: it asks the
// remote about leases that our copy may lack, and git about unmerged changes.
func (b *Board) prepareRelease(ctx context.Context, req ReleaseRequest, targets []ledger.Target) (pending, error) {
	if !b.shared() && !req.WhenMerged {
		return pending{}, nil
	}
	held := func() []pattern.Pattern {
		v, err := b.read(ctx)
		if err != nil {
			return nil // the release itself will say why
		}
		if s, err := v.Select(v.actor, targets, req.Force); err == nil {
			return s.Patterns(v.actor.Name, req.WhenMerged)
		}
		return nil
	}
	patterns := held()
	if len(targets) == 0 || len(patterns) < len(targets) || req.Force || req.To != "" {
		b.refresh(ctx, 0)
		patterns = held()
	}
	work, err := b.pending(ctx, patterns)
	switch {
	case !req.WhenMerged:
		return work, nil // other machines may miss a warning; that must not keep the lease
	case errors.Is(err, unmerged.ErrNoTrunk):
		return work, fmt.Errorf("%w: name it with 'git config dibs.trunk <branch>'", err)
	}
	return work, err
}

func (b *Board) release(ctx context.Context, v *view, req ReleaseRequest, targets []ledger.Target, work pending) (r Release, _ error) {
	s, err := v.Select(v.actor, targets, req.Force)
	if _, held := errors.AsType[*lease.HeldError](err); held && req.To == "" && b.paused(b.repo.Worktree) {
		return Release{Ended: req.Targets}, nil // its claim of them succeeded, and stored nothing
	}
	if err != nil {
		return r, err
	}
	for _, t := range s.Missed {
		if err := b.wasHeld(ctx, v, t); err != nil {
			return r, err
		}
		r.Ended = append(r.Ended, t.Arg)
	}
	b.publish(v, work)
	switch {
	case req.To == v.actor.Name:
		return r, errors.New("you cannot hand a lease over to yourself")
	case req.To != "":
		if err := b.checkKnown(v, req.To); err != nil {
			return r, err
		}
		r.Released, r.Kept, err = v.HandOver(v.actor, s, req.To, b.settings.TTL, v.now)
	case req.WhenMerged:
		r.Released, r.Kept = v.Hold(v.actor, s, work.Work, v.now)
	default:
		r.Released = v.Release(v.actor, s, v.now)
	}
	return r, err
}

// wasHeld tells a target that has already ended, which is fine, from a typo.
func (b *Board) wasHeld(ctx context.Context, v *view, t ledger.Target) error {
	if b.exists(t.Readings[0]) || b.paused(b.repo.Worktree) {
		return nil
	}
	set := pattern.NewSet(t.Readings...)
	known, err := b.journalled(ctx, v, func(l *lease.Lease) bool {
		return t.ID && strings.HasPrefix(l.ID, t.Arg) ||
			!t.ID && slices.ContainsFunc(l.Patterns, func(p string) bool { return touches(set, p) })
	})
	if known || err != nil {
		return err
	}
	return fmt.Errorf("no lease has the id or the pattern %s; 'git dibs list' shows them", t.Arg)
}

// journalled reports whether a recent event is about a lease that passes test.
func (b *Board) journalled(ctx context.Context, v *view, test func(*lease.Lease) bool) (bool, error) {
	events, err := b.events(ctx, v, max(0, v.LastEvent()-10_000))
	return slices.ContainsFunc(events, func(e lease.Event) bool { return e.Details.Lease != nil && test(e.Details.Lease) }), err
}

func touches(set *pattern.Set, text string) bool {
	p, err := pattern.Parse(text)
	return err == nil && ledger.Touches(set, p)
}

// Reset releases every agent's leases.
func (b *Board) Reset(ctx context.Context) (Release, error) {
	b.refresh(ctx, 0)
	defer b.push(ctx)
	return update(ctx, b, func(v *view) (Release, error) {
		return Release{Released: v.Reset(v.actor, v.now)}, nil
	})
}
