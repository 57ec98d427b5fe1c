package unmerged

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// uncommitted returns the files in scope that may differ from a site's tip,
// staged or not. A file that is not staged has only its mode, until hashFiles.
func (v *view) uncommitted(ctx context.Context, s *site, sc scope) (map[string]version, error) {
	files := map[string]version{}
	if s.repo == nil {
		return files, nil
	}
	// Before its first checkout, a worktree looks as if it had deleted everything.
	if _, err := os.Lstat(filepath.Join(s.repo.GitDir, "index")); err != nil && s.tip != "" {
		return files, nil
	}
	suspects, err := v.suspects(ctx, s, sc)
	if err != nil || len(suspects) == 0 {
		return files, err
	}
	args := []string{"status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty"}
	out, err := output(command(ctx, s.repo, append(args, pathspecs(suspects)...)...))
	if err != nil {
		return nil, fmt.Errorf("in %s: %w", s.repo.Root, err)
	}
	for _, record := range records(out) {
		if path, file, ok := parseStatus(s.repo.Root, record); ok && sc.has(path) {
			files[path] = file
		}
	}
	return files, nil
}

// suspects leaves out the named files that are byte for byte as committed,
// which saves reading the index.
func (v *view) suspects(ctx context.Context, s *site, sc scope) ([]string, error) {
	paths := slices.Clone(sc.dirs)
	for _, path := range slices.Sorted(maps.Keys(sc.files)) {
		committed, err := v.objects.lookup(ctx, s.tip, path)
		if err != nil {
			return nil, err
		}
		if file, ok := readDisk(s.repo.Root, path); !ok || file.version(v.Repo.Format) != committed {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func parseStatus(root, record string) (path string, file version, ok bool) {
	var mode string
	switch kind, rest, _ := strings.Cut(record, " "); kind {
	case "1": // XY sub mH mI mW hH hI path
		fields := strings.SplitN(rest, " ", 8)
		if path, mode = fields[7], fields[4]; fields[0][1] == '.' {
			return path, parseVersion(fields[3], fields[6]), true
		}
	case "u": // XY sub m1 m2 m3 mW h1 h2 h3 path
		fields := strings.SplitN(rest, " ", 10)
		path, mode = fields[9], fields[5]
	case "?":
		info, err := os.Lstat(filepath.Join(root, rest))
		if err != nil || modeOf(info) == "" { // a repository within, for one
			return "", version{}, false
		}
		path, mode = rest, modeOf(info)
	default:
		return "", version{}, false
	}
	return path, parseVersion(mode, ""), mode != modeSubmodule
}

// staged returns the versions that a worktree's index holds, conflicts aside.
func staged(ctx context.Context, repo *gitrepo.Repo, paths []string) (map[string]version, error) {
	out, err := output(command(ctx, repo, append([]string{"ls-files", "-z", "--stage"}, pathspecs(paths)...)...))
	files := map[string]version{}
	for _, record := range records(out) {
		entry, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(entry); len(fields) == 3 && fields[2] == "0" {
			files[path] = version{fields[0], fields[1]}
		}
	}
	return files, err
}

// dormant reports whether nothing in a worktree has been touched lately.
// The index tells at once of most that have been.
func (v *view) dormant(ctx context.Context, s *site) (bool, error) {
	if v.Dormant <= 0 || s.repo == nil || v.isHere(s.repo.Worktree) || v.touched(filepath.Join(s.repo.GitDir, "index")) {
		return false, nil
	}
	files, err := v.uncommitted(ctx, s, everything())
	for path := range files {
		if v.touched(filepath.Join(s.repo.Root, path)) {
			return false, nil
		}
	}
	return err == nil, err
}

// touched dates a deletion by the folder that it left.
func (s *Survey) touched(name string) bool {
	info, err := os.Lstat(name)
	if parent := filepath.Dir(name); err != nil {
		return parent != name && s.touched(parent)
	}
	return s.Now.Sub(info.ModTime()) < s.Dormant
}
