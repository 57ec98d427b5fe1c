package hooks

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/lessons"
)

const (
	// maxLines is how many things of a kind a model is told at once.
	maxLines = 5
	// maxLine bounds each, as paths can be long. It has room for the longest reason.
	maxLine = 2 << 10
	// maxTitle bounds what a lesson's file says of itself.
	maxTitle = 200
)

// An act is what an agent was stopped from doing, which decides what it is told.
type act int

const (
	editing act = iota
	discarding
	committing
)

func (a act) findings(v board.Verdict, now time.Time) []string {
	unmerged := prose.Model.Unmerged
	if a == discarding {
		unmerged = func(u lease.Unmerged) string {
			return fmt.Sprintf("%s has uncommitted changes by %s, who is still at work here", prose.Line(u.Path), prose.Line(u.Agent))
		}
	}
	return slices.Concat(
		few(v.Conflicts, func(c lease.Conflict) string { return prose.Model.Conflict(c, now) }),
		few(v.Unmerged, unmerged),
		few(v.Incidents, func(i lease.Incident) string {
			what, _ := prose.Incident(i)
			return what
		}),
	)
}

// denial says what is in the way, and ends in what to do.
func (a act) denial(v board.Verdict, now time.Time) string {
	hint := "\n" + clip(a.hint(v), maxLine)
	return abridge(labelled("denied", a.findings(v, now)), modelRoom-len(hint)) + hint
}

func (a act) hint(v board.Verdict) string {
	if len(v.Conflicts)+len(v.Unmerged) == 0 {
		_, advice := prose.Incident(v.Incidents[0])
		return advice
	}
	var holder, path string
	if len(v.Conflicts) > 0 {
		holder, path = v.Conflicts[0].Holder.Agent, v.Conflicts[0].Example
	} else {
		holder = v.Unmerged[0].Agent
	}
	ask := fmt.Sprintf(`ask with: git dibs note --to %s "..."`, prose.Arg(holder))
	if len(v.Conflicts) > 0 && v.Conflicts[0].Holder.ByPerson {
		ask = "ask the user"
	}
	switch {
	case a == discarding:
		return "This command would wipe out or carry off another agent's work in this checkout. Name only your own files in it, " +
			"undo your part of a file that you share by editing it, or " + ask
	case a == committing:
		return "Leave that out of the commit, or " + ask
	case path == "":
		return "Bring that change in first, work on something else, or " + ask
	case v.Conflicts[0].Holder.Automatic && v.Conflicts[0].Holder.Agent == v.You:
		return "Another of your session's sub-agents is editing it. Work on something else, and try again when it has finished."
	}
	return fmt.Sprintf("Do not change it in another way. Work on something else, wait with: git dibs check --wait=1m %s, or %s",
		prose.Arg(":/"+path), ask)
}

func brief(b board.Briefing, s board.Settings, now time.Time) []string {
	guarding := "is refused"
	if s.Guard == board.Warn {
		guarding = "draws a warning"
	}
	rules := "A file that you edit is claimed for you until your turn ends, and an edit of another agent's file " + guarding
	switch {
	case s.AutoClaim == board.Off:
		rules = "A file is yours once you claim it with 'git dibs claim', and an edit of another agent's file " + guarding
	case b.Alone && s.AutoClaim == board.Checkout:
		rules = "You are alone in this worktree, so you may edit files that others are editing in theirs. " +
			"Only an edit of a file that another agent has explicitly claimed " + guarding
	}
	if s.Notices != board.Off {
		rules += ". You will be told if a change of yours would not merge"
	}
	lines := []string{fmt.Sprintf("git-dibs: you are the agent %s. Other agents may work in this repository. "+
		"%s. 'git dibs status' shows who holds what.", prose.Line(b.You), rules)}
	return append(lines, few(b.Leases, func(l lease.Lease) string {
		holder := prose.Model.Holder(l) + " holds"
		if l.Agent == b.You && !l.ByPerson {
			holder = "you hold"
		}
		if l.WhenMerged {
			return fmt.Sprintf("%s %s, until merged", holder, prose.Patterns(l.Patterns))
		}
		return fmt.Sprintf("%s %s, %s left", holder, prose.Patterns(l.Patterns), prose.Span(l.ExpiresAt.Sub(now)))
	})...)
}

func adviceLines(a board.Advice) []string {
	return slices.Concat(
		labelled("warning", few(a.Unmerged, prose.Model.Unmerged)),
		labelled("lesson", few(a.Lessons, func(l lessons.Lesson) string {
			title := prose.Model.Said(clip(l.Title, maxTitle))
			if l.Agent != "" {
				title += " by " + prose.Model.Said(clip(l.Agent, maxTitle))
			}
			return title + "; read it with: git dibs lesson show " + prose.Arg(l.Slug)
		})),
	)
}

func newsLines(n board.News) []string {
	lines := labelled("notice", slices.Concat(few(n.Losses, prose.Model.Loss), few(n.Waiters, prose.Model.Waiter)))
	// These are marked as read, so none may be cut. The board gives only those that fit.
	for _, note := range n.Notes {
		lines = append(lines, "git-dibs note from "+prose.Model.Note(note))
	}
	if n.MoreNotes > 0 {
		lines = append(lines, fmt.Sprintf("git-dibs: %s; see: git dibs notes", prose.Count(n.MoreNotes, "more unread note")))
	}
	return lines
}

// few words the first few items, and counts the rest.
func few[T any](items []T, word func(T) string) []string {
	var lines []string
	for _, item := range items[:min(len(items), maxLines)] {
		// An agent and its sub-agent each have a lease, which read the same.
		if line := clip(word(item), maxLine); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if len(items) > maxLines {
		lines = append(lines, fmt.Sprintf("and %d more", len(items)-maxLines))
	}
	return lines
}

// labelled says on each line who is speaking, as a model reads it among a tool's output.
func labelled(label string, lines []string) []string {
	for i, line := range lines {
		lines[i] = "git-dibs " + label + ": " + line
	}
	return lines
}

func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}
