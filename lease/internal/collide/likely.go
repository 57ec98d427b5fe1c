package collide

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/budget"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/lines"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// Work on another machine cannot be merged here, since only its changed lines are
// published. So a collision with it is only likely.

// A likelyRecord is what a worktree was last found to collide with on other machines.
type likelyRecord struct {
	Synced    time.Time `json:"synced"`    // the age of the copy of the remote that was looked at
	Published string    `json:"published"` // a digest of the work in it
	meeting
}

// A Look says what may have changed since the last [Watcher.UpdateLikely], beside the written files.
type Look struct {
	Scan   bool      // any file may have
	Synced time.Time // when the remote was last fetched, if ever
}

// UpdateLikely brings the likely collisions up to date. Call it after [Watcher.Update]. It starts a
// process only if another machine has published new work, or has changed a file that may have changed here.
func (w *Watcher) UpdateLikely(ctx context.Context, s *state.Store, look Look) error {
	repo := w.Finder.Repo
	if look.Synced.IsZero() || git.Stopped(repo.Worktree) {
		return nil
	}
	file := w.records().File(memo.Collide, "likely", repo.ID)
	var r likelyRecord
	_ = json.Unmarshal(file.Bytes(), &r) // if it is lost, everything is compared again
	stale := len(r.Collisions) > 0 && r.Stamp != w.stampOf(r.Collisions)
	if len(w.written) == 0 && !look.Scan && !stale && r.Synced.Equal(look.Synced) {
		w.likely = r.Collisions
		return nil
	}
	v, err := s.Read(ctx)
	if err != nil {
		return err
	}
	next := r
	if !r.Synced.Equal(look.Synced) {
		next.Synced, next.Published = look.Synced, digestOf(v.PublishedByOthers(nil))
	}
	all := look.Scan || stale || next.Published != r.Published
	if all || othersChanged(v, w.written) {
		err := w.runOrRest(ctx, "likely misses", look.Scan, "compared the work", func(ctx context.Context) (err error) {
			next.Collisions, err = w.compareOutlines(ctx, v)
			return err
		})
		if budget.RanOut(err) { // so the next hook compares everything
			data, _ := json.Marshal(likelyRecord{meeting: r.meeting}) // which cannot fail
			file.Replace(data)
		}
		if err != nil {
			return fmt.Errorf("cannot look for conflicts with other machines: %w", err)
		}
		next.continueFrom(&r.meeting)
		next.Stamp = w.stampOf(next.Collisions)
	} else if next.Synced.Equal(r.Synced) {
		w.likely = r.Collisions
		return nil
	}
	data, _ := json.Marshal(next) // which cannot fail
	file.Replace(data)
	w.likely = next.Collisions
	return nil
}

// stampOf changes when one of the files does, or a ref, which may have brought the other work here.
func (w *Watcher) stampOf(found []collision) string {
	var files []string
	for _, c := range found {
		files = append(files, c.Path)
	}
	return digest(stampOf(files, w.Finder.Repo.Root), fmt.Sprint(w.record.Refs))
}

func digestOf(all []*ledger.Publication) string {
	var parts []string
	for _, p := range all {
		parts = append(parts, fmt.Sprint(p.ID(), len(p.Work.Paths)))
	}
	return digest(parts...)
}

// othersChanged reports whether another machine has changed one of files.
func othersChanged(v *state.View, files []string) bool {
	set := pattern.NewSet(ledger.Literals(files)...)
	return slices.ContainsFunc(v.PublishedByOthers(set), func(p *ledger.Publication) bool { return slices.ContainsFunc(p.Work.Paths, set.Match) })
}

func (w *Watcher) compareOutlines(ctx context.Context, v *state.View) (found []collision, _ error) {
	others := v.PublishedByOthers(nil)
	if len(others) == 0 {
		return nil, nil
	}
	theirs := map[string]bool{}
	for _, p := range others {
		for _, file := range p.Work.Paths {
			theirs[file] = true
		}
	}
	ours, _, err := w.Finder.Outline(ctx, theirs)
	if errors.Is(err, work.ErrNoTrunk) {
		return nil, nil
	}
	for _, p := range others {
		for file := range untilDone(ctx, p.Work.Paths) {
			c, ok := likelyClash(file, ours, p.Work)
			if !ok || !w.Finder.Comparable(ctx, v, p.Work, file) {
				continue
			}
			c.Agent, c.Branch, c.State, c.Likely = p.Agent, p.Work.Branch, p.Work.State(), true
			c.GiveWay = slices.Contains(w.written, file) || slices.Contains(w.written, c.Path)
			found = append(found, collision{Collision: c, Key: digest(p.Origin, p.Worktree, file), Same: digest(p.Origin, p.Agent, file), fresh: c.GiveWay})
		}
	}
	return found, cmp.Or(err, ctx.Err())
}

// likelyClash says where git would stop, if it merged two outlined changes to a file.
func likelyClash(file string, ours, theirs ledger.Work) (_ lease.Collision, ok bool) {
	a, b := ours.Traces[file], theirs.Traces[file]
	c := lease.Collision{Path: cmp.Or(a.MovedTo, b.MovedTo, file), Kind: "content"}
	switch {
	case !a.Outlined() || !b.Outlined() || a.Base != b.Base:
		return c, false
	case a.Deleted() || b.Deleted():
		if c.Kind = "modify/delete"; c.Path != file {
			c.Kind = "rename/delete"
		}
		return c, a.Deleted() != b.Deleted()
	case a.MovedTo != "" && b.MovedTo != "" && a.MovedTo != b.MovedTo:
		c.Kind = "rename/rename"
		return c, true
	case a.Base == "":
		c.Kind = "add/add"
		from := ours.MovedFrom(file) // if both have moved it here, it is compared under its old name
		return c, a.Blob != b.Blob && (from == "" || from != theirs.MovedFrom(file))
	}
	ranges := a.Lines.Clashes(b.Lines)
	if a.Lines.IsWhole() || b.Lines.IsWhole() {
		c.Kind = "binary"
	} else {
		c.Lines = lines.Format(ranges)
	}
	return c, len(ranges) > 0
}
