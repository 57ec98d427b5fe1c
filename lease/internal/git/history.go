package git

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A History answers questions about commits, which it takes by their ids. Such an
// answer never changes, so it is cached. It is safe for concurrent use.
type History struct {
	repo    *gitrepo.Repo
	shallow string   // where a shallow clone's history is cut off, which can change an answer
	running sync.Map // a question, to the func() (string, error) that answers it once
}

// NewHistory returns the history of a repository.
func NewHistory(repo *gitrepo.Repo) *History {
	return &History{repo: repo, shallow: read(gitrepo.Worktree{GitDir: repo.CommonDir}, "shallow")}
}

func (h *History) query(ctx context.Context, args ...string) (string, error) {
	once, _ := h.running.LoadOrStore(strings.Join(args, "\x00"), sync.OnceValues(func() (string, error) {
		return memo.Of(h.repo).Answer(append([]string{h.shallow}, args...), func() (string, error) {
			out, err := output(command(ctx, h.repo, args...))
			if args[0] == "merge-base" && answeredNo(err) {
				err = ctx.Err()
			}
			return out, err
		})
	}))
	return once.(func() (string, error))()
}

// MergeBases returns the newest commits that tip shares with any of the others.
func (h *History) MergeBases(ctx context.Context, tip string, others []string) ([]string, error) {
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
	out, err := h.query(ctx, append([]string{"merge-base", "--all"}, ids...)...)
	return strings.Fields(out), err
}

// MergeBase returns the first of MergeBases, or "".
func (h *History) MergeBase(ctx context.Context, tip string, others []string) (string, error) {
	bases, err := h.MergeBases(ctx, tip, others)
	if len(bases) == 0 {
		return "", err
	}
	return bases[0], nil
}

// ForkPoint returns the commit that tip's own work starts from, or "" if all
// of it is its own. Histories that are not related will never be merged.
func (h *History) ForkPoint(ctx context.Context, tip string, others []string) (base string, related bool, err error) {
	if tip == "" || len(others) == 0 {
		return "", true, nil
	}
	if base, err = h.MergeBase(ctx, tip, others); base != "" || err != nil || h.shallow == "" {
		return base, base != "", err
	}
	// A shallow fetch hides the link. The oldest commit in sight is the nearest to it.
	out, err := h.query(ctx, append([]string{"rev-list", "--max-parents=0", tip}, others...)...)
	roots := strings.Fields(out)
	if len(roots) == 0 {
		return "", false, err
	}
	return roots[len(roots)-1], true, nil
}

// A Diff lists the files that differ between two commits.
type Diff string

// All yields each file's path, with git's letter for what happened to it, such as 'A' or 'D'.
func (d Diff) All() iter.Seq2[string, byte] {
	return func(yield func(string, byte) bool) {
		for rest := string(d); rest != ""; {
			var letter, path string
			letter, rest, _ = strings.Cut(rest, "\x00")
			if path, rest, _ = strings.Cut(rest, "\x00"); !yield(path, letter[0]) {
				return
			}
		}
	}
}

// Diff compares two commits, where "" for base is the empty one.
func (h *History) Diff(ctx context.Context, base, tip string) (Diff, error) {
	out, err := h.diff(ctx, base, tip)
	return Diff(out), err
}

func (h *History) diff(ctx context.Context, base, tip string, options ...string) (string, error) {
	if base == tip {
		return "", nil
	}
	args := []string{"diff-tree", "-r", "-z", "--name-status", "--ignore-submodules=none"}
	return h.query(ctx, slices.Concat(args, options, []string{cmp.Or(base, EmptyTree(h.repo.Format)), tip})...)
}

// Renames maps the old names of the files moved between two commits to the
// new. It is empty where a partial clone lacks the contents to compare.
func (h *History) Renames(ctx context.Context, base, tip string) map[string]string {
	if base == "" || tip == "" {
		return nil
	}
	out, _ := h.diff(ctx, base, tip, "-M", "--diff-filter=R")
	moved := map[string]string{}
	for fields := records(out); len(fields) >= 3; fields = fields[3:] {
		moved[fields[1]] = fields[2]
	}
	return moved
}

// A Step is what one commit did to one file.
type Step struct {
	From, To Version
	Commit   string // "" if it is not committed
	Author   string
	Merge    bool
	body     string // of the message
}

// Copies reports whether the message names commit as its source, in the words that
// 'git cherry-pick -x' or 'git merge --squash' put there.
func (s Step) Copies(commit string) bool {
	return commit != "" && (strings.Contains(s.body, "(cherry picked from commit "+commit+")") ||
		strings.Contains("\n"+s.body, "\ncommit "+commit+"\nAuthor: "))
}

// maxUnbounded limits a search of history that no commit puts an end to.
const maxUnbounded = 200

// Steps returns what the commits in heads but not in known did to each path,
// oldest first. A merge is compared with its first parent, like a squash.
func (h *History) Steps(ctx context.Context, heads, known, paths []string) (map[string][]Step, error) {
	byPath := map[string][]Step{}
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
	out, err := h.query(ctx, slices.Concat(args, heads, []string{"--not"}, known, pathspecs(paths))...)
	var s Step
	for fields := records(out); len(fields) >= 2; {
		if commit, ok := strings.CutPrefix(fields[0], "\x01"); ok && len(fields) >= 4 {
			s = Step{Commit: commit, Merge: strings.Contains(fields[1], " "), Author: fields[2], body: fields[3]}
			fields = fields[4:]
			continue
		}
		if raw := strings.Fields(strings.TrimLeft(fields[0], "\n:")); len(raw) == 5 {
			s.From, s.To = parseVersion(raw[0], raw[2]), parseVersion(raw[1], raw[3])
			byPath[fields[1]] = append(byPath[fields[1]], s)
		}
		fields = fields[2:]
	}
	return byPath, err
}

// Has reports whether git's letter for any file is the given one.
func (d Diff) Has(letter byte) bool {
	for _, l := range d.All() {
		if l == letter {
			return true
		}
	}
	return false
}

// Distance returns how many commits tip has that other lacks, and the other way round.
func (h *History) Distance(ctx context.Context, tip, other string) (ahead, behind int, _ error) {
	if tip == other {
		return 0, 0, nil
	}
	out, err := h.query(ctx, "rev-list", "--count", "--left-right", tip+"..."+other, "--")
	if err == nil {
		_, err = fmt.Sscan(out, &ahead, &behind)
	}
	return ahead, behind, err
}
