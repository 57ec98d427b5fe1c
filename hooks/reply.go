package hooks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/hooks/internal/client"
	"github.com/git-dibs/git-dibs/lease/board"
)

const (
	// maxReply is how many bytes a hook says in all. Claude Code, Codex and Copilot CLI
	// each cut what is longer than about 10,000.
	maxReply = 9500
	// modelRoom leaves room for a warning to the person.
	modelRoom = maxReply - 1000
)

// reply fits all that the hook has to say into maxReply. The board gives out each
// notice only once, so those that do not fit, or that no model would hear now, are
// postponed until the next hook.
func (g *guard) reply() client.Reply {
	r := client.Reply{Deny: g.denial, Continue: g.goOn}
	if g.denial == "" {
		g.told = append(labelled("warning", g.unchecked), g.told...)
	}
	later := g.told
	if g.event.Listens && g.denial == "" {
		g.recall()
		r.Context, later = fit(g.told, modelRoom)
	}
	g.postpone(later)
	if trouble := g.finish(); trouble != "" {
		g.shown = append(g.shown, trouble)
	}
	r.Warning = abridge(g.shown, maxReply-len(r.Deny)-len(r.Continue)-len(r.Context))
	return r
}

// fit joins as many of the first lines as there is room for, and returns the rest.
// It clips a line that would never fit.
func fit(lines []string, room int) (text string, rest []string) {
	if len(lines) > 0 && len(lines[0]) > room {
		return clip(lines[0], room-len("...")), lines[1:]
	}
	for i, line := range lines {
		if len(line) > room {
			return strings.Join(lines[:i], "\n"), lines[i:]
		}
		room -= len(line) + len("\n")
	}
	return strings.Join(lines, "\n"), nil
}

// abridge is fit for lines that can be asked for again. It only counts the rest.
func abridge(lines []string, room int) string {
	const more = "\ngit-dibs: and %d more"
	text, rest := fit(lines, room-len(more))
	if len(rest) > 0 {
		text += fmt.Sprintf(more, len(rest))
	}
	return text
}

// hasRoomFor reports whether the model can be told all of some news as well.
func (g *guard) hasRoomFor(news board.News) bool {
	return len(strings.Join(slices.Concat(g.told, newsLines(news)), "\n")) <= modelRoom
}

func (g *guard) postponed() board.Memo {
	return board.MemoOf(g.boards[0].Repo(), "postponed", g.event.Session.ID, g.event.Session.Sub)
}

func (g *guard) postpone(lines []string) {
	if len(lines) > 0 && len(g.boards) > 0 {
		memo := g.postponed()
		memo.Write(memo.Read() + strings.Join(lines, "\n") + "\n")
	}
}

// recall puts what earlier hooks have postponed ahead of what this one has to tell.
func (g *guard) recall() {
	if g.recalled || len(g.boards) == 0 {
		return
	}
	g.recalled = true
	memo := g.postponed()
	if text := strings.TrimSpace(memo.Read()); text != "" && memo.Remove() {
		g.told = append(strings.Split(text, "\n"), g.told...)
	}
}
