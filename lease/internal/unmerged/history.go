package unmerged

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// maxPathspecs keeps a command line short. Past it, git is asked about every path.
const maxPathspecs = 100

func pathspecs(paths []string) []string {
	if len(paths) > maxPathspecs || slices.Contains(paths, "") {
		return []string{"--"}
	}
	return append([]string{"--"}, paths...)
}

// mergeBases returns the newest commits that tip shares with any of the others.
func (v *view) mergeBases(ctx context.Context, tip string, others []string) ([]string, error) {
	switch {
	case tip == "" || len(others) == 0:
		return nil, nil
	case slices.Contains(others, tip):
		return []string{tip}, nil
	}
	ids := append([]string{tip}, others...)
	if len(ids) == 2 {
		slices.Sort(ids) // either way round is the same question
	}
	out, err := v.query(ctx, append([]string{"merge-base", "--all"}, ids...)...)
	return strings.Fields(out), err
}

// mergeBase returns the first of mergeBases, or "".
func (v *view) mergeBase(ctx context.Context, tip string, others []string) (string, error) {
	bases, err := v.mergeBases(ctx, tip, others)
	if len(bases) == 0 {
		return "", err
	}
	return bases[0], nil
}

// forkPoint returns the commit that tip's own work starts from, or "" if all
// of it is its own. Histories that are not related will never be merged.
func (v *view) forkPoint(ctx context.Context, tip string, others []string) (base string, related bool, err error) {
	if tip == "" || len(others) == 0 {
		return "", true, nil
	}
	if base, err = v.mergeBase(ctx, tip, others); base != "" || err != nil || v.shallow == "" {
		return base, base != "", err
	}
	// A shallow fetch hides the link. The oldest commit in sight is the nearest to it.
	out, err := v.query(ctx, append([]string{"rev-list", "--max-parents=0", tip}, others...)...)
	roots := strings.Fields(out)
	if len(roots) == 0 {
		return "", false, err
	}
	return roots[len(roots)-1], true, nil
}

// difference lists the files that differ between two commits: a letter for
// what happened and then the path, each ended by a NUL.
func (v *view) difference(ctx context.Context, base, tip string, options ...string) (string, error) {
	if base == tip {
		return "", nil
	}
	if base == "" {
		base = emptyTree(v.Repo.Format)
	}
	args := []string{"diff-tree", "-r", "-z", "--name-status", "--ignore-submodules=none"}
	return v.query(ctx, slices.Concat(args, options, []string{base, tip})...)
}

// renames maps the old names of the files moved between two commits to the
// new. It is empty where a partial clone lacks the contents to compare.
func (v *view) renames(ctx context.Context, base, tip string) map[string]string {
	if base == "" || tip == "" {
		return nil
	}
	out, _ := v.difference(ctx, base, tip, "-M", "--diff-filter=R")
	moved := map[string]string{}
	for fields := records(out); len(fields) >= 3; fields = fields[3:] {
		moved[fields[1]] = fields[2]
	}
	return moved
}

// A step is what one commit did to one file.
type step struct {
	from, to version
	commit   string // "" if it is not committed
	author   string
	merge    bool
	body     string // of the message
}

// copies reports whether git's own words in the message name commit as its source.
func (s step) copies(commit string) bool {
	return commit != "" && (strings.Contains(s.body, "(cherry picked from commit "+commit+")") ||
		strings.Contains("\n"+s.body, "\ncommit "+commit+"\nAuthor: "))
}

// maxUnbounded limits a search of history that no commit puts an end to.
const maxUnbounded = 200

// steps returns what the commits in heads but not in known did to each path,
// oldest first. A merge is compared with its first parent, like a squash.
func (v *view) steps(ctx context.Context, heads, known, paths []string) (map[string][]step, error) {
	byPath := map[string][]step{}
	heads = slices.DeleteFunc(slices.Clone(heads), func(id string) bool { return id == "" || slices.Contains(known, id) })
	if len(heads) == 0 || len(paths) == 0 {
		return byPath, nil
	}
	args := []string{
		"log", "-z", "--raw", "--format=%x01%H%x00%P%x00%aN%x00%b", "--topo-order", "--reverse",
		"--full-history", "--diff-merges=first-parent", "--no-abbrev",
		// These undo settings that would change the output.
		"--root", "--no-renames", "--no-follow", "--no-show-signature", "--no-color",
		"--ignore-submodules=none", "--encoding=UTF-8",
	}
	if len(known) == 0 {
		args = append(args, "--max-count="+strconv.Itoa(maxUnbounded))
	}
	out, err := v.query(ctx, slices.Concat(args, heads, []string{"--not"}, known, pathspecs(paths))...)
	var s step
	for fields := records(out); len(fields) >= 2; {
		if commit, ok := strings.CutPrefix(fields[0], "\x01"); ok && len(fields) >= 4 {
			s = step{commit: commit, merge: strings.Contains(fields[1], " "), author: fields[2], body: fields[3]}
			fields = fields[4:]
			continue
		}
		if raw := strings.Fields(strings.TrimLeft(fields[0], "\n:")); len(raw) == 5 {
			s.from, s.to = parseVersion(raw[0], raw[2]), parseVersion(raw[1], raw[3])
			byPath[fields[1]] = append(byPath[fields[1]], s)
		}
		fields = fields[2:]
	}
	return byPath, err
}

// made reports whether a commit was made in a worktree, and not just brought
// there. Without a reflog it says no.
func (v *view) made(ctx context.Context, s *site, commit string) bool {
	if s.repo == nil || commit == "" {
		return false
	}
	for _, line := range reflog(ctx, s.repo, "%H %gs", "--max-count=500", "HEAD") {
		entry, ok := strings.CutPrefix(line, commit+" ")
		action, result, _ := strings.Cut(entry, ": ")
		verb, _, _ := strings.Cut(action, " ")
		switch {
		case !ok, strings.HasSuffix(action, "(start)"), strings.HasSuffix(action, "(finish)"), strings.HasSuffix(action, "(abort)"):
		case strings.EqualFold(strings.TrimSpace(result), "fast-forward"):
		case slices.Contains([]string{"commit", "merge", "pull", "rebase", "cherry-pick", "revert", "am"}, verb):
			return true
		}
	}
	return false
}

func reflog(ctx context.Context, repo *gitrepo.Repo, format string, args ...string) []string {
	return log(ctx, repo, format, append([]string{"--walk-reflogs"}, args...)...)
}

// log returns a record for each commit, and none if git has nothing by that name.
func log(ctx context.Context, repo *gitrepo.Repo, format string, args ...string) []string {
	options := []string{"log", "-z", "--no-show-signature", "--format=" + format}
	out, _ := output(command(ctx, repo, slices.Concat(options, args, []string{"--"})...))
	return records(out)
}
