package work

import (
	"context"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/lines"
)

// describe tells of the part of an edit that comes after the version from.
func (c *comparer) describe(ctx context.Context, e edit, from git.Version) Change {
	return Change{
		Path:      e.path,
		Worktree:  e.side.worktree(),
		Trunk:     e.side.trunk,
		Branch:    e.side.branch,
		Committed: e.now == e.tip,
		Author:    c.author(ctx, e),
		Lines:     c.lines(ctx, from, e.now),
		Command:   c.advice(e),
	}
}

// author passes over merges, and over the commits that have arrived, such as
// the squash of this worktree's own branch.
func (c *comparer) author(ctx context.Context, e edit) string {
	name := ""
	for _, s := range slices.Backward(e.own) {
		if !s.Merge && !c.arrived(ctx, s.From, s.To, e.theirs) {
			return s.Author
		}
		if s.Merge && name == "" {
			name = s.Author
		}
	}
	return name
}

// maxDiffs is how many changes in one answer name their lines, for which both versions must be read.
const maxDiffs = 1000

func (c *comparer) lines(ctx context.Context, from, to git.Version) string {
	switch {
	case !to.Exists():
		return "deleted"
	case !from.Exists():
		return "new file"
	case to.Mode == git.ModeSubmodule:
		return "submodule"
	case from.ID == to.ID:
		return "file mode"
	case c.diffs == maxDiffs:
		return "changed"
	}
	c.diffs++
	if before, after := c.text(ctx, from), c.text(ctx, to); before != nil && after != nil {
		return lines.Format(lines.Changed(before, after))
	}
	for _, f := range []git.Version{to, from} {
		if content, ok := c.content(ctx, f); ok && lines.New(content) == nil {
			return "binary"
		}
	}
	return "changed"
}

// advice returns a command that works in any folder of this worktree.
func (c *comparer) advice(e edit) string {
	revision := e.side.branch
	if revision == "" || strings.HasPrefix(revision, "-") {
		revision = abbreviate(e.side.tip)
	}
	pathspec := ":/" + e.path
	if strings.ContainsAny(e.path, `*?[\`) || strings.ContainsAny(e.path[:1], ":!^") {
		pathspec = ":(top,literal)" + e.path
	}
	fork := abbreviate(e.fork)
	if fork == "" {
		fork = git.EmptyTree(c.Repo.Format)
	}
	switch {
	case e.side.trunk:
		return shellLine("git", "merge", revision)
	case e.now == e.tip:
		return shellLine("git", "diff", fork, revision, "--", pathspec)
	case !e.tip.Exists(): // a plain diff leaves out what is untracked
		return shellLine("git", "-C", e.side.repo.Root, "diff", "--no-index", "--", "/dev/null", "./"+e.path)
	}
	return shellLine("git", "-C", e.side.repo.Root, "diff", fork, "--", pathspec)
}

func abbreviate(id string) string { return id[:min(len(id), 12)] }

// shellLine quotes words for a shell. Unlike [prose.Arg] it keeps control characters,
// since the line is data that a program may run.
func shellLine(words ...string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@"
	for i, word := range words {
		if strings.Trim(word, plain) != "" {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
