package git

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Move is one entry of HEAD's reflog.
type Move struct {
	From, To string // From is "" if it is not known
	How      string // such as "commit (amend): ..."
}

// Commits reports whether m made a new commit of the user's changes.
func (m Move) Commits() bool {
	return slices.Contains([]string{"commit", "cherry-pick", "revert", "am"}, m.verb()) && !strings.HasSuffix(m.How, ": fast-forward")
}

// Merges reports whether m made a merge commit with no help from the user.
func (m Move) Merges() bool {
	return (m.verb() == "merge" || m.verb() == "pull") && strings.Contains(m.How, ": Merge made by ")
}

func (m Move) verb() string {
	verb, _, _ := strings.Cut(strings.ReplaceAll(m.How, ":", " "), " ")
	return verb
}

// rebaseStep returns the step of a rebase, such as "pick", by which m made a commit anew, or "".
func (m Move) rebaseStep() string {
	action, _, _ := strings.Cut(m.How, "): ")
	_, step, _ := strings.Cut(action, " (")
	if m.verb() != "rebase" && m.verb() != "pull" || slices.Contains([]string{"start", "finish", "abort", "reset"}, step) {
		return ""
	}
	return step
}

// LastMove returns how HEAD came to its commit, such as "commit (amend): ...", and
// where it was before. Both are "" if the reflog is off.
func LastMove(ctx context.Context, repo *gitrepo.Repo) (how, from string) {
	last := cmp.Or(recentMoves(ctx, repo)...)
	return last.How, last.From
}

// MovesSince returns HEAD's moves since it was last at a commit, newest first. If that was
// long ago, it returns only the last.
func MovesSince(ctx context.Context, repo *gitrepo.Repo, commit string) []Move {
	moves := recentMoves(ctx, repo)
	first := slices.IndexFunc(moves, func(m Move) bool { return m.From == commit })
	return moves[:min(max(first+1, 1), len(moves))]
}

// recentMoves returns the end of HEAD's reflog, newest first. As a rule it runs no git.
func recentMoves(ctx context.Context, repo *gitrepo.Repo) (moves []Move) {
	for _, line := range slices.Backward(lastLines(filepath.Join(repo.GitDir, "logs", "HEAD"))) {
		entry, how, _ := strings.Cut(line, "\t")
		if ids := strings.Fields(entry); len(ids) > 1 && repo.Format.IsID(ids[1]) && !repo.Format.Reftable {
			if strings.Trim(ids[0], "0") == "" {
				ids[0] = ""
			}
			moves = append(moves, Move{From: ids[0], To: ids[1], How: how})
		}
	}
	if len(moves) > 0 {
		return moves
	}
	for i, entry := range reflog(ctx, repo, "%H %gs", "--max-count=50", "HEAD") {
		to, how, _ := strings.Cut(entry, " ")
		moves = append(moves, Move{To: to, How: how})
		if i > 0 {
			moves[i-1].From = to
		}
	}
	return moves
}

// lastLines returns the whole lines near the end of a file.
func lastLines(name string) []string {
	f, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer f.Close()
	tail := make([]byte, 16<<10)
	size, _ := f.Seek(0, io.SeekEnd)
	n, _ := f.ReadAt(tail, max(0, size-int64(len(tail))))
	lines := strings.Split(string(tail[:n]), "\n")
	if size > int64(n) {
		return lines[1:]
	}
	return lines
}

// After returns the newest of the commits that HEAD has and a revision lacks. It returns
// none if there is no such revision.
func After(ctx context.Context, repo *gitrepo.Repo, revision string) []string {
	return log(ctx, repo, "%H", "--max-count=500", "HEAD", "--not", "--end-of-options", revision)
}

// Originals returns, for each commit that a rebase has lately made in a worktree, the one
// that was there first. A rebase keeps the author's date and, unless asked not to, the subject.
func Originals(ctx context.Context, repo *gitrepo.Repo) map[string]string {
	originals, bySubject, byDate := map[string]string{}, map[[2]string]string{}, map[string]string{}
	for _, entry := range slices.Backward(reflog(ctx, repo, "%H%n%at%n%s%n%gs", "--max-count=1000", "HEAD")) {
		f := strings.SplitN(entry, "\n", 4)
		if len(f) < 4 {
			continue
		}
		commit, date, subject := f[0], f[1], [2]string{f[1], f[2]}
		switch step := (Move{How: f[3]}).rebaseStep(); step {
		case "":
		case "pick":
			originals[commit] = bySubject[subject]
		default:
			originals[commit] = cmp.Or(bySubject[subject], byDate[date])
		}
		first := cmp.Or(originals[commit], commit)
		bySubject[subject], byDate[date] = first, first
	}
	return originals
}
