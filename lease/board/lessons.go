package board

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/paths"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/lessons"
)

// shownLessons is the most lessons that one claim or edit brings up.
const shownLessons = 3

// Lessons returns the lessons of all the repository's worktrees, this one's first.
func (b *Board) Lessons() lessons.Library {
	lib := lessons.Library{CacheDir: b.state.Memos.CacheDir(), Warn: b.opts.Warn}
	add := func(root string) {
		lib.Folders = append(lib.Folders, lessons.Folder{Dir: filepath.Join(root, ".dibs", "lessons"), Label: root})
	}
	if b.Repo().Root != "" {
		add(b.Repo().Root)
	}
	all, _ := b.state.Paths.Worktrees()
	for _, w := range all {
		if w.Root != b.Repo().Root {
			add(w.Root)
		}
	}
	return lib
}

// AddLesson writes a lesson into this worktree, in the agent's name. Its paths
// are patterns as for a claim.
func (b *Board) AddLesson(ctx context.Context, l lessons.Lesson) (lessons.Lesson, error) {
	if b.Repo().Root == "" {
		return lessons.Lesson{}, errors.New("a lesson is a file, so it must be added in a worktree")
	}
	patterns, err := b.state.Paths.Patterns(l.Paths)
	if err != nil {
		return lessons.Lesson{}, err
	}
	v, err := b.state.Read(ctx)
	if err != nil {
		return lessons.Lesson{}, err
	}
	l.Agent, l.CreatedAt, l.Paths = v.Actor.Name, v.Now, nil
	for _, p := range patterns {
		l.Paths = append(l.Paths, p.String())
	}
	if l, err = b.Lessons().Add(l); err == nil {
		b.state.Warn(b.EndTool(ctx, nil, Write{Path: l.File}))
	}
	return l, err
}

// lessonsAbout returns the newest lessons on patterns that a's session has not seen.
func (b *Board) lessonsAbout(a ledger.Actor, patterns []pattern.Pattern) []lessons.Lesson {
	lib, set := b.Lessons(), pattern.NewSet(patterns...)
	lib.Warn = nil // a broken file is for those who ask for lessons to hear of
	var found []lessons.Lesson
	for _, l := range lib.About(func(text string) bool { return paths.Concerns(set, text) }, 0) {
		if len(found) < shownLessons && (a.Session == "" || b.state.Memos.File(memo.Told, "lesson", a.Listener(), l.Slug).First()) {
			found = append(found, l)
		}
	}
	return found
}
