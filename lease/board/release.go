package board

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/notes"
	"github.com/git-dibs/git-dibs/lease/internal/paths"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// shortID is the length at which lease ids are shown.
const shortID = 8

// A ReleaseRequest gives leases up.
type ReleaseRequest struct {
	// Targets are patterns, or prefixes of lease ids. With no target and no resource,
	// all the agent's leases are meant, other than those of a [Run].
	Targets []string
	// Resources are named as in a claim. A pool's name means the agent's members of it.
	Resources []string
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
	// Left are the leases that a release without targets leaves: those of a [Run] and,
	// for a person, those of a session that has the same name.
	Left []lease.Lease `json:"left,omitempty"`
}

// Release gives up, hands over or holds what req names: all of it or none.
func (b *Board) Release(ctx context.Context, req ReleaseRequest) (Release, error) {
	switch {
	case req.To != "" && req.WhenMerged:
		return Release{}, errors.New("a lease cannot be both handed over and held until merged")
	case req.Force && len(req.Targets)+len(req.Resources) == 0:
		return Release{}, errors.New("name the pattern or the lease id to release by force")
	}
	targets, err := b.releaseTargets(ctx, req)
	if err != nil {
		return Release{}, err
	}
	// Our copy may lack a lease that was made, or handed to us, on another machine.
	b.share.Remote().RefreshIf(ctx, func(v *state.View) bool {
		s, err := v.Select(v.Actor, targets, req.Force)
		if len(targets) == 0 || req.To != "" || err != nil {
			return true
		}
		return !s.OnlyPools() && (req.Force || len(s.Patterns(v.Actor.Name, req.WhenMerged)) < len(targets))
	})
	own := b.work.Own()
	r, err := state.Update(ctx, b.state, func(v *state.View) (Release, error) { return b.release(ctx, v, req, targets, own) })
	if err != nil {
		return Release{}, err
	}
	if req.To != "" {
		var given []string
		for _, l := range r.Kept {
			given = append(given, l.Patterns...)
		}
		_, err = notes.Send(ctx, b.state, req.To, fmt.Sprintf("I have handed %.1000s over to you.", prose.Patterns(given)))
		b.state.Warn(err)
	}
	b.share.Remote().Push(ctx)
	r.Released = orEmpty(r.Released)
	return r, nil
}

func (b *Board) release(ctx context.Context, v *state.View, req ReleaseRequest, targets []ledger.Target, own work.OwnWork) (r Release, _ error) {
	s, err := v.Select(v.Actor, targets, req.Force)
	if _, held := errors.AsType[*lease.HeldError](err); held && req.To == "" && len(req.Resources) == 0 && b.state.Paused() {
		return Release{Ended: req.Targets}, nil // a paused claim of held paths succeeds, so its release must too
	}
	if err != nil {
		return r, err
	}
	for _, t := range s.Missed {
		if err := b.checkWasHeld(ctx, v, t); err != nil {
			return r, err
		}
		r.Ended = append(r.Ended, t.Arg)
	}
	if len(targets) == 0 {
		r.Left = v.LeftAlone(v.Actor, v.Now)
	}
	patterns := ledger.Paths(s.Patterns(v.Actor.Name, req.WhenMerged))
	own.Publish(ctx, v, patterns)
	switch {
	case req.To == v.Actor.Name:
		err = errors.New("you cannot hand a lease over to yourself")
	case req.To != "":
		if err = b.state.CheckKnown(v, req.To); err == nil {
			r.Released, r.Kept, err = v.HandOver(v.Actor, s, req.To, b.settings.TTL, v.Now)
		}
	case req.WhenMerged:
		var pending ledger.Work
		if pending, err = own.Within(ctx, v, patterns); err == nil {
			r.Released, r.Kept = v.Hold(v.Actor, s, pending, v.Now)
		}
	default:
		r.Released = v.Release(v.Actor, s, v.Now)
	}
	return r, err
}

func (b *Board) releaseTargets(ctx context.Context, req ReleaseRequest) ([]ledger.Target, error) {
	targets, err := resourceTargets(req.Resources)
	if err != nil {
		return nil, err
	}
	for _, arg := range req.Targets {
		more, err := b.state.Paths.Targets(arg)
		if err != nil {
			return nil, err
		}
		// A short word such as "db" is a path, and no id, if it was ever claimed as one.
		if t := &more[0]; t.ID && len(arg) < shortID {
			v, err := b.state.Read(ctx)
			if err != nil {
				return nil, err
			}
			claimed, err := b.state.Mentions(ctx, v, func(l *lease.Lease) bool {
				return slices.ContainsFunc(l.Patterns, func(p string) bool { return strings.HasPrefix(p, t.Meant.Dir()+"/") })
			})
			if t.ID = !claimed; err != nil {
				return nil, err
			}
		}
		targets = append(targets, more...)
	}
	return targets, nil
}

// checkWasHeld tells a target whose lease has already ended, which is fine, from a typo.
func (b *Board) checkWasHeld(ctx context.Context, v *state.View, t ledger.Target) error {
	kind := "the id or the pattern"
	if ledger.IsResource(t.Meant) {
		kind = "the resource"
	} else if b.state.Paths.Exists(t.Meant) || b.state.Paused() {
		return nil
	}
	set := pattern.NewSet(t.Readings...)
	known, err := b.state.Mentions(ctx, v, func(l *lease.Lease) bool {
		return t.ID && strings.HasPrefix(l.ID, t.Arg) ||
			!t.ID && slices.ContainsFunc(l.Patterns, func(p string) bool { return paths.Touches(set, p) })
	})
	if known || err != nil {
		return err
	}
	return fmt.Errorf("no lease has %s %s; 'git dibs list' shows them", kind, t.Arg)
}

// Reset releases every agent's leases.
func (b *Board) Reset(ctx context.Context) (Release, error) {
	b.share.Remote().Refresh(ctx, 0)
	defer b.share.Remote().Push(ctx)
	return state.Update(ctx, b.state, func(v *state.View) (Release, error) {
		return Release{Released: v.Reset(v.Actor, v.Now)}, nil
	})
}
