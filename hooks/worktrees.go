package hooks

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/git-dibs/git-dibs/hooks/internal/shell"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// withWorktrees returns a command's discards, and one more for each worktree that
// it would remove without giving its path.
func (g *guard) withWorktrees(ctx context.Context, effects shell.Effects) (discards []shell.Discard) {
	var doomed []string
	for _, w := range effects.Writes {
		if isFolder(w.Path) {
			doomed = append(doomed, g.worktreesBelow(w.Path)...)
		}
	}
	for _, s := range effects.Discards {
		if s.Worktree != "" {
			doomed = append(doomed, g.worktreeCalled(s.Worktree, s.Dir)...)
			continue
		}
		if s.Changes&(shell.Checkouts|shell.IgnoredCheckouts) != 0 {
			doomed = append(doomed, g.cleanedCheckouts(ctx, s)...)
		}
		discards = append(discards, s)
	}
	for _, root := range doomed {
		discards = append(discards, shell.Discard{Dir: root, Changes: shell.Tracked | shell.Untracked})
	}
	return discards
}

// worktrees returns the roots of those worktrees of dir's repository that match.
func (g *guard) worktrees(dir string, match func(root string) bool) (roots []string) {
	repo, _ := g.checkout(checkoutOf(dir))
	if repo == nil {
		return nil
	}
	all, _ := repo.Worktrees()
	for _, w := range all {
		if match(w.Root) {
			roots = append(roots, w.Root)
		}
	}
	return roots
}

func (g *guard) worktreesBelow(folder string) []string {
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return nil
	}
	// The folder may be in no repository, as one that holds only worktrees is.
	return g.worktrees(g.opts.Dir, func(root string) bool { return strings.HasPrefix(root, folder+string(filepath.Separator)) })
}

// worktreeCalled finds a worktree by the end of its path, if only one has it, as git does.
func (g *guard) worktreeCalled(name, dir string) []string {
	found := g.worktrees(dir, func(root string) bool { return strings.HasSuffix(filepath.ToSlash(root), "/"+name) })
	if len(found) != 1 {
		return nil
	}
	return found
}

// cleanedCheckouts returns the nested checkouts that "git clean -ff" would remove.
func (g *guard) cleanedCheckouts(ctx context.Context, s shell.Discard) (roots []string) {
	repo, _ := g.checkout(checkoutOf(s.Dir))
	if repo == nil {
		return nil
	}
	// Git lists a checkout as a folder, and everything else by the file.
	names, _ := repo.Files(ctx, gitrepo.FileQuery{Dir: s.Dir, Pathspecs: s.Pathspecs, Untracked: true, Ignored: true})
	for _, name := range names {
		if !strings.HasSuffix(name, "/") {
			continue
		}
		kind := shell.Checkouts
		if ignored, _ := repo.Ignored(ctx, name); ignored {
			kind = shell.IgnoredCheckouts
		}
		if s.Changes&kind != 0 {
			roots = append(roots, filepath.Join(repo.Root, name))
		}
	}
	return roots
}
