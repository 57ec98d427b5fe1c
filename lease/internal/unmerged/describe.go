package unmerged

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxRanges keeps a warning to one line.
const maxRanges = 5

// describe tells of the part of an edit that comes after the version from.
func (j *judge) describe(ctx context.Context, e edit, from version) Change {
	return Change{
		Path:      e.path,
		Worktree:  e.site.worktree(),
		Trunk:     e.site.trunk,
		Branch:    e.site.branch,
		Committed: e.now == e.tip,
		Author:    j.author(ctx, e),
		Lines:     j.lines(ctx, from, e.now),
		Command:   j.advice(e),
	}
}

// author passes over merges, and over the commits that have arrived, such as
// the squash of this worktree's own branch.
func (j *judge) author(ctx context.Context, e edit) string {
	name := ""
	for _, s := range slices.Backward(e.own) {
		if !s.merge && !j.arrived(ctx, s.from, s.to, e.theirs) {
			return s.author
		}
		if s.merge && name == "" {
			name = s.author
		}
	}
	return name
}

func (j *judge) lines(ctx context.Context, from, to version) string {
	switch {
	case !to.exists():
		return "deleted"
	case !from.exists():
		return "new file"
	case to.mode == modeSubmodule:
		return "submodule"
	case from.id == to.id:
		return "file mode"
	}
	if before, after := j.text(ctx, from), j.text(ctx, to); before != nil && after != nil {
		return ranges(before, after)
	}
	for _, f := range []version{to, from} {
		if content, ok := j.content(ctx, f); ok && newText(content) == nil {
			return "binary"
		}
	}
	return "changed"
}

func ranges(before, after *text) string {
	var list []string
	changed := hunks(before, after)
	for _, h := range changed[:min(len(changed), maxRanges)] {
		span := strconv.Itoa(h.ReplStart + 1)
		if h.ReplEnd > h.ReplStart+1 {
			span += "-" + strconv.Itoa(h.ReplEnd)
		}
		list = append(list, span)
	}
	if more := len(changed) - maxRanges; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(list, ", "), more)
	}
	return strings.Join(list, ", ")
}

// advice returns a command that works in any folder of this worktree.
func (j *judge) advice(e edit) string {
	revision := e.site.branch
	if revision == "" || strings.HasPrefix(revision, "-") {
		revision = abbreviate(e.site.tip)
	}
	pathspec := ":/" + e.path
	if strings.ContainsAny(e.path, `*?[\`) || strings.ContainsAny(e.path[:1], ":!^") {
		pathspec = ":(top,literal)" + e.path
	}
	fork := abbreviate(e.fork)
	if fork == "" {
		fork = emptyTree(j.Repo.Format)
	}
	switch {
	case e.site.trunk:
		return shellLine("git", "merge", revision)
	case e.now == e.tip:
		return shellLine("git", "diff", fork, revision, "--", pathspec)
	case !e.tip.exists(): // a plain diff leaves out what is untracked
		return shellLine("git", "-C", e.site.repo.Root, "diff", "--no-index", "--", "/dev/null", "./"+e.path)
	}
	return shellLine("git", "-C", e.site.repo.Root, "diff", fork, "--", pathspec)
}

func abbreviate(id string) string { return id[:min(len(id), 12)] }

func shellLine(words ...string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@"
	for i, word := range words {
		if strings.Trim(word, plain) != "" {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
