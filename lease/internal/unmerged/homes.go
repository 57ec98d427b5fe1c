package unmerged

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// homes returns where the work lives on in this clone: its branch, and then
// the worktree that may have carried the uncommitted part off to another.
func (v *view) homes(ctx context.Context, w Work) ([]*site, error) {
	if w.Clone != v.clone() || w.Branch == "" {
		return nil, nil
	}
	tip, err := v.Repo.Resolve(ctx, localPrefix+w.Branch)
	if tip == "" && err == nil {
		w.Branch, tip = v.renamed(ctx, w)
	}
	if tip == "" {
		return nil, err
	}
	worktrees, err := v.Repo.Worktrees()
	homes := []*site{{branch: w.Branch, tip: tip}}
	for _, worktree := range worktrees {
		switch s, err := visit(ctx, v.Repo.In(worktree)); {
		case err != nil:
		case s.branch == w.Branch:
			homes[0] = s
		case w.Dirty && worktree.ID == w.Worktree:
			homes = append(homes, s)
		}
	}
	return homes, err
}

// renamed returns the branch that the work's has become, if one has. A branch
// takes its reflog along, so the right one has been at the work's commit.
func (v *view) renamed(ctx context.Context, w Work) (branch, tip string) {
	renames := reflog(ctx, v.Repo, "%gD", "--glob="+localPrefix, "--fixed-strings", "--grep-reflog=Branch: renamed "+localPrefix+w.Branch+" to ")
	for _, entry := range renames {
		ref, _, _ := strings.Cut(entry, "@{")
		if slices.Contains(reflog(ctx, v.Repo, "%H", ref), w.Commit) {
			tip, _ = v.Repo.Resolve(ctx, ref)
			return strings.TrimPrefix(ref, localPrefix), tip
		}
	}
	return "", ""
}

// stashed reports whether changes to the paths were put aside on one of the
// branches, and so may come back.
func (v *view) stashed(ctx context.Context, paths []string, branches ...string) bool {
	const format = "%H %P:%s"
	stashes := reflog(ctx, v.Repo, format, "refs/stash")
	if ids := v.autostashes(); len(ids) > 0 {
		stashes = append(stashes, log(ctx, v.Repo, format, append([]string{"--no-walk"}, ids...)...)...)
	}
	return slices.ContainsFunc(stashes, func(stash string) bool {
		commits, subject, _ := strings.Cut(stash, ":")
		where, _, _ := strings.Cut(subject, ": ")
		branch := strings.TrimPrefix(strings.TrimPrefix(where, "WIP on "), "On ")
		return slices.Contains(branches, branch) && v.stashTouches(ctx, strings.Fields(commits), paths)
	})
}

// stashTouches takes a stash and then its parents: the commit that it was made
// on, the index and, if it has any, the untracked files.
func (v *view) stashTouches(ctx context.Context, commits, paths []string) bool {
	return len(commits) > 2 && slices.ContainsFunc(paths, func(path string) bool {
		at := func(commit string) version {
			file, _ := v.objects.lookup(ctx, commit, path)
			return file
		}
		return at(commits[0]) != at(commits[1]) || len(commits) > 3 && at(commits[3]).exists()
	})
}

// autostashes returns the stashes that unfinished rebases and merges will put back.
func (v *view) autostashes() (ids []string) {
	worktrees, _ := v.Repo.Worktrees()
	for _, worktree := range worktrees {
		for _, name := range []string{"rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"} {
			data, _ := os.ReadFile(filepath.Join(worktree.GitDir, name))
			if id := strings.TrimSpace(string(data)); v.Repo.Format.IsID(id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// clone names this clone without giving away where it is.
func (s *Survey) clone() string {
	host, _ := os.Hostname()
	sum := sha256.Sum256([]byte(host + "\x00" + s.Repo.CommonDir))
	return hex.EncodeToString(sum[:8])
}
