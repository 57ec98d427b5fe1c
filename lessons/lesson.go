// Package lessons keeps what agents have learned as markdown files in given
// folders, and finds it again by words or by the paths it concerns.
//
// The files are the only truth. People may write, edit and delete them by
// hand, and there is no index to maintain.
//
// A lesson's text is returned as its author wrote it: escape it for the
// terminal, page or prompt that shows it.
package lessons

import (
	"cmp"
	"errors"
	"time"
)

// maxSize is the most that a lesson's file may hold, front matter included.
const maxSize = 1 << 20

// ErrNotFound is returned by [Library.Get] when no lesson has the slug.
var ErrNotFound = errors.New("no such lesson")

var errTooLarge = errors.New("a lesson may hold at most 1 MiB")

// A Lesson is one markdown file. In a lesson that this package returns, Tags
// and Paths are never nil, so that JSON shows them as lists.
type Lesson struct {
	// Slug is the file's name without ".md".
	Slug  string   `json:"slug"`
	Title string   `json:"title"`
	Tags  []string `json:"tags"`
	// Paths are patterns for the files that the lesson is about.
	Paths []string `json:"paths"`
	Agent string   `json:"agent"`
	// CreatedAt is in UTC. If the file gives no date, it is when the file was last written.
	CreatedAt time.Time `json:"created_at"`
	Body      string    `json:"body"`
	// Worktree is the label of the folder that holds the lesson.
	Worktree string `json:"worktree"`
	// File is the path of the lesson's file.
	File string `json:"file"`
}

func newestFirst(a, b Lesson) int {
	return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(a.Slug, b.Slug))
}
