package work

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/git"
)

// uncommitted returns the files in scope that may differ from a side's tip, as
// [git.Status] does.
func (r *reader) uncommitted(ctx context.Context, s *side, sc scope) (map[string]git.Version, error) {
	if s.repo == nil || s.tip != "" && !git.CheckedOut(s.repo.Worktree) {
		return nil, nil
	}
	paths, err := r.possiblyChanged(ctx, s, sc)
	if err != nil || len(paths) == 0 {
		return nil, err
	}
	var files map[string]git.Version
	if slices.Contains(paths, "") {
		files, err = r.Scans.Status(ctx, s.repo)
		files = maps.Clone(files)
	} else {
		files, err = git.Status(ctx, s.repo, paths)
	}
	maps.DeleteFunc(files, func(path string, _ git.Version) bool { return !sc.has(path) })
	return files, err
}

// possiblyChanged leaves out the named files that are byte for byte as committed,
// which saves reading the index.
func (r *reader) possiblyChanged(ctx context.Context, s *side, sc scope) ([]string, error) {
	paths := slices.Clone(sc.dirs)
	if len(sc.files) > git.ManyFiles {
		return slices.AppendSeq(paths, maps.Keys(sc.files)), nil
	}
	for _, path := range slices.Sorted(maps.Keys(sc.files)) {
		committed, err := r.objects.Lookup(ctx, s.tip, path)
		if err != nil {
			return nil, err
		}
		if file, ok := git.ReadDisk(s.repo.Root, path); !ok || file.Version(r.Repo.Format) != committed {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

// dormant reports whether nothing in a worktree has been touched lately.
func (r *reader) dormant(ctx context.Context, s *side) (bool, error) {
	if !r.mayBeDormant(s) {
		return false, nil
	}
	files, err := r.uncommitted(ctx, s, everything())
	return err == nil && r.untouched(s, files), err
}

// mayBeDormant goes by the index's time, which says no for most worktrees that are in use.
func (r *reader) mayBeDormant(s *side) bool {
	return r.Dormant > 0 && s.repo != nil && !r.isHere(s.repo.Worktree) && !r.touched(filepath.Join(s.repo.GitDir, "index"))
}

func (r *reader) untouched(s *side, files map[string]git.Version) bool {
	for path := range files {
		if r.touched(filepath.Join(s.repo.Root, path)) {
			return false
		}
	}
	return true
}

// touched reports whether a file has changed lately. For one that was deleted, it
// goes by the folder that it was in.
func (f *Finder) touched(name string) bool {
	info, err := os.Lstat(name)
	if parent := filepath.Dir(name); err != nil {
		return parent != name && f.touched(parent)
	}
	return f.Now().Sub(info.ModTime()) < f.Dormant
}
