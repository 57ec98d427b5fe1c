package git

import (
	"context"
	"slices"
	"strings"
)

// A Fork is where a branch's own commits start.
type Fork struct {
	Commit string   // the newest that it has of trunk; its tip, if it has none of its own
	First  []string // its oldest own commits, which a branch stacked on it has too
}

// Forks returns the fork of each tip that is related to trunks. For branches that have
// not merged trunk since they started, that takes one run of git in all.
func (h *History) Forks(ctx context.Context, tips, trunks []string) (map[string]Fork, error) {
	cmd := command(ctx, h.repo, "rev-list", "--parents", "--stdin")
	cmd.Stdin = strings.NewReader(strings.Join(append(slices.Clip(tips), "^"+strings.Join(trunks, "\n^")+"\n"), "\n"))
	out, err := output(cmd)
	if err != nil {
		return nil, err
	}
	parents := map[string][]string{} // of the commits that no trunk has
	for line := range strings.Lines(out) {
		ids := strings.Fields(line)
		parents[ids[0]] = ids[1:]
	}
	forks := map[string]Fork{}
	for _, tip := range tips {
		var fork Fork
		var onTrunk []string
		for todo, seen := []string{tip}, map[string]bool{}; len(todo) > 0; todo = todo[1:] {
			id := todo[0]
			older, own := parents[id]
			switch {
			case seen[id]:
				continue
			case !own:
				onTrunk = append(onTrunk, id)
			case !slices.ContainsFunc(older, func(parent string) bool { return parents[parent] != nil }):
				fork.First = append(fork.First, id)
			}
			seen[id], todo = true, append(todo, older...)
		}
		if len(onTrunk) == 0 {
			continue
		}
		if fork.Commit = onTrunk[0]; len(onTrunk) > 1 {
			if fork.Commit, err = h.MergeBase(ctx, tip, onTrunk); err != nil {
				return nil, err
			}
		}
		forks[tip] = fork
	}
	return forks, nil
}
