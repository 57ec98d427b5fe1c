package unmerged

import (
	"context"
	"slices"
	"strings"
)

// A judge decides whether edits have arrived. It is for one goroutine.
type judge struct {
	*view
	texts  map[string]*text // by id; nil if it is not text or cannot be had
	held   int              // the bytes in texts
	onDisk map[string]edit  // where to find the versions that git has not stored
}

func (v *view) judge() *judge {
	return &judge{view: v, texts: map[string]*text{}, onDisk: map[string]edit{}}
}

// maxHeld bounds the memory that a folder of changed files takes.
const maxHeld = 16 << 20

// notice tells the judge where an edit's uncommitted version lies.
func (j *judge) notice(e edit) {
	if e.now != e.tip && e.site.repo != nil {
		j.onDisk[e.now.id] = e
	}
}

// text returns nil unless a version can be read as text. Absence is empty.
func (j *judge) text(ctx context.Context, f version) *text {
	t, ok := j.texts[f.id]
	if !ok {
		content, ok := j.content(ctx, f)
		if ok {
			t = newText(content)
		}
		if j.held += len(content); j.held > maxHeld {
			clear(j.texts)
			j.held = len(content)
		}
		j.texts[f.id] = t
	}
	return t
}

func (j *judge) content(ctx context.Context, f version) (string, bool) {
	if !f.exists() || f.mode == modeSubmodule {
		return "", !f.exists()
	}
	if e, ok := j.onDisk[f.id]; ok {
		file, _ := readDisk(e.site.repo.Root, e.path)
		for _, content := range []string{file.content, strings.ReplaceAll(file.content, "\r\n", "\n")} {
			if blobID(j.Repo.Format, content) == f.id {
				return content, true
			}
		}
	}
	return j.objects.blob(ctx, f.id)
}

// outstanding returns the version from which an edit has yet to arrive: its
// base, or a later one if its first commits have. If all of it has, ok is false.
func (j *judge) outstanding(ctx context.Context, e edit) (from version, ok bool) {
	j.notice(e)
	if len(e.theirs) == 0 {
		return e.base, true
	}
	if j.arrived(ctx, e.base, e.now, e.theirs) {
		return version{}, false
	}
	from = e.base
	for _, s := range e.own {
		copied := slices.ContainsFunc(e.theirs, func(t step) bool { return t.copies(s.commit) })
		if copied && s.from == from || j.arrived(ctx, from, s.to, e.theirs) {
			from = s.to
		}
	}
	return from, from == e.base || !j.arrived(ctx, from, e.now, e.theirs)
}

// arrived reports whether the steps made the change from one version to
// another, whatever later steps then did to it.
func (j *judge) arrived(ctx context.Context, from, to version, steps []step) bool {
	if from == to || slices.ContainsFunc(steps, func(s step) bool { return s.to == to }) {
		return true
	}
	if from.exists() && to.exists() && from.mode != to.mode {
		if !slices.ContainsFunc(steps, func(s step) bool { return s.to.mode == to.mode && s.from.mode != to.mode }) {
			return false
		}
		if from.id == to.id {
			return true
		}
	}
	if !to.exists() || len(steps) == 0 {
		return false
	}
	base, edited := j.text(ctx, from), j.text(ctx, to)
	if base == nil || edited == nil || len(edited.lines) == 0 {
		return false
	}
	has := func(f version) bool {
		t := j.text(ctx, f)
		return f.exists() && t != nil && t.includes(base, edited)
	}
	// A step must bring the change. A version from before a line was added
	// looks just like one from which it was removed again.
	return slices.ContainsFunc(steps, func(s step) bool { return has(s.to) && !has(s.from) }) ||
		j.replayed(ctx, edited.sum-base.sum, steps)
}

// replayed reports whether a step, or a run of them, has the given fingerprint.
func (j *judge) replayed(ctx context.Context, fingerprint uint64, steps []step) bool {
	if fingerprint == 0 {
		return false
	}
	starts := map[uint64]bool{}
	for _, s := range steps {
		if before := j.text(ctx, s.from); before != nil {
			starts[before.sum] = true
		}
		if after := j.text(ctx, s.to); after != nil && s.to.exists() && starts[after.sum-fingerprint] {
			return true
		}
	}
	return false
}

// A target is where work may have arrived.
type target struct {
	known []string
	here  bool // this worktree's uncommitted changes count too
}

// lacking returns those of a site's edits that have not arrived in t, each
// with its base moved up to what has.
func (j *judge) lacking(ctx context.Context, edits []edit, t target) ([]edit, error) {
	if err := j.addHistory(ctx, edits, t.known); err != nil {
		return nil, err
	}
	if t.here {
		if err := j.addUncommitted(ctx, edits); err != nil {
			return nil, err
		}
	}
	var left []edit
	for _, e := range edits {
		if from, ok := j.outstanding(ctx, e); ok {
			e.base = from
			left = append(left, e)
		}
	}
	return left, ctx.Err()
}
