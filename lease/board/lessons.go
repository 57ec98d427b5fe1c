package board

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/lessons"
)

// shownLessons is the most lessons that one claim or edit brings up.
const shownLessons = 3

// Lessons returns the lessons of all the repository's worktrees, this one's first.
func (b *Board) Lessons() lessons.Library {
	lib := lessons.Library{CacheDir: filepath.Join(b.store.Dir(), "cache"), Warn: b.opts.Warn}
	add := func(root string) {
		lib.Folders = append(lib.Folders, lessons.Folder{Dir: filepath.Join(root, ".dibs", "lessons"), Label: root})
	}
	if b.repo.Root != "" {
		add(b.repo.Root)
	}
	all, _ := b.worktrees()
	for _, w := range all {
		if w.Root != b.repo.Root {
			add(w.Root)
		}
	}
	return lib
}

// AddLesson writes a lesson into this worktree, in the agent's name. Its paths
// are patterns as for a claim.
func (b *Board) AddLesson(ctx context.Context, l lessons.Lesson) (lessons.Lesson, error) {
	if b.repo.Root == "" {
		return lessons.Lesson{}, errors.New("a lesson is a file, so it must be added in a worktree")
	}
	patterns, err := b.resolve(l.Paths)
	if err != nil {
		return lessons.Lesson{}, err
	}
	v, err := b.read(ctx)
	if err != nil {
		return lessons.Lesson{}, err
	}
	l.Agent, l.CreatedAt, l.Paths = v.actor.Name, v.now, nil
	for _, p := range patterns {
		l.Paths = append(l.Paths, p.String())
	}
	return b.Lessons().Add(l)
}

// lessonsAbout returns the newest lessons on patterns that a's session has not seen.
func (b *Board) lessonsAbout(a ledger.Actor, patterns []pattern.Pattern) []lessons.Lesson {
	lib, set := b.Lessons(), pattern.NewSet(patterns...)
	lib.Warn = nil // a broken file is for those who ask for lessons to hear of
	var found []lessons.Lesson
	for _, l := range lib.About(func(text string) bool { return concerns(set, text) }, 0) {
		if len(found) < shownLessons && (a.Session == "" || b.memory.first("lesson", listener(a), l.Slug)) {
			found = append(found, l)
		}
	}
	return found
}

// concerns reports whether one of a lesson's paths touches set. People write
// them by hand, so "docs", "./docs/" and "/docs" all mean the folder.
func concerns(set *pattern.Set, text string) bool {
	folder := strings.HasSuffix(text, "/") || !strings.ContainsAny(text, wildcards) && !hasExtension(text)
	text = path.Clean("/" + strings.TrimPrefix(text, ":"))[1:]
	if !strings.Contains(text, `\`) { // else it is spelled as we store it
		text = spell("", strings.Split(text, "/"))
	}
	if folder || text == "" {
		text = path.Join(text, "**")
	}
	return touches(set, text)
}
