package gitrepo

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

const maxSymrefDepth = 5 // as in git

// Head returns the short name of the current branch, or "" if HEAD is
// detached, and its commit, or "" if it has none yet.
func (r *Repo) Head(ctx context.Context) (branch, commit string, err error) {
	ref, err := r.Symref(ctx, "HEAD")
	if err != nil {
		return "", "", err
	}
	if branch = strings.TrimPrefix(ref, "refs/heads/"); ref == "" {
		ref = "HEAD"
	}
	commit, err = r.Resolve(ctx, ref)
	return branch, commit, err
}

// Resolve returns the id that a full ref name leads to, or "" if there is no
// such ref. A damaged ref is an error. The object is not looked at.
func (r *Repo) Resolve(ctx context.Context, fullRef string) (id string, err error) {
	if !safeRefName(fullRef) {
		return "", nil
	}
	if r.Format.Reftable {
		return r.resolveByGit(ctx, fullRef)
	}
	for range maxSymrefDepth {
		// Loose first: git pack-refs removes a file only after packing it.
		path := r.refPath(fullRef)
		line, err := readLine(path)
		if absent(err) || err != nil && isDir(path) {
			return r.packedRef(fullRef)
		} else if err != nil {
			return "", err
		}
		target, symbolic := strings.CutPrefix(line, "ref:")
		fullRef = strings.TrimSpace(target)
		switch {
		case !symbolic && r.Format.IsID(fullRef):
			return fullRef, nil
		case !symbolic || !safeRefName(fullRef):
			return "", fmt.Errorf("damaged ref: %s holds no object id", path)
		}
	}
	return "", fmt.Errorf("damaged ref: %s is in a loop of symbolic refs", fullRef)
}

// Symref returns the full name of the ref that fullRef points to, or "" if it
// is absent or not symbolic.
func (r *Repo) Symref(ctx context.Context, fullRef string) (string, error) {
	if !safeRefName(fullRef) {
		return "", nil
	}
	if r.Format.Reftable {
		out, err := r.Git(ctx, "symbolic-ref", "--quiet", "--no-recurse", fullRef)
		if exited(err, 1) {
			return "", nil
		}
		return strings.TrimSpace(string(out)), err
	}
	line, err := readLine(r.refPath(fullRef))
	if target, ok := strings.CutPrefix(line, "ref:"); ok {
		return strings.TrimSpace(target), nil
	}
	if absent(err) {
		return "", nil
	}
	return "", err
}

// Refs returns the sorted full names of the refs under a folder such as
// "refs/heads/", damaged ones included.
func (r *Repo) Refs(ctx context.Context, folder string) ([]string, error) {
	if !safeRefName(folder) || !strings.HasSuffix(folder, "/") {
		return nil, fmt.Errorf("%q is not a folder of refs", folder)
	}
	if r.Format.Reftable {
		out, err := r.Git(ctx, "for-each-ref", "--format=%(refname)", folder)
		return strings.Fields(string(out)), err
	}
	var refs []string
	top := r.refPath(folder)
	err := filepath.WalkDir(top, func(path string, d fs.DirEntry, err error) error {
		if absent(err) {
			return nil
		}
		if err == nil && path != top && !d.IsDir() && !strings.HasSuffix(path, ".lock") && d.Name()[0] != '.' {
			refs = append(refs, folder+filepath.ToSlash(path[len(top)+1:]))
		}
		return err
	})
	if err == nil {
		err = r.scanPacked(folder, func(_, name string) { refs = append(refs, name) })
	}
	slices.Sort(refs)
	return slices.Compact(refs), err
}

// IsID reports whether s is a full object id in this format, and not the null id.
func (f Format) IsID(s string) bool {
	return len(s) == f.idLength() && strings.Trim(s, "0123456789abcdef") == "" && strings.Trim(s, "0") != ""
}

func (f Format) idLength() int {
	if f.Hash == "sha256" {
		return 64
	}
	return 40
}

func (r *Repo) resolveByGit(ctx context.Context, ref string) (string, error) {
	out, err := r.Git(ctx, "rev-parse", "--quiet", "--verify", ref)
	if !exited(err, 1) {
		return strings.TrimSpace(string(out)), err
	}
	// rev-parse answers the same for a ref that is missing and tables that it cannot read.
	// A git that lacks this option, and exits 129, has no tables.
	if _, err = r.Git(ctx, "show-ref", "--exists", ref); exited(err, 2) || exited(err, 129) {
		return "", nil
	}
	return "", err
}

func (r *Repo) refPath(ref string) string {
	if !strings.HasPrefix(ref, "refs/") || strings.HasPrefix(ref, "refs/worktree/") ||
		strings.HasPrefix(ref, "refs/bisect/") || strings.HasPrefix(ref, "refs/rewritten/") {
		return filepath.Join(r.GitDir, ref)
	}
	return filepath.Join(r.CommonDir, ref)
}

// safeRefName keeps a name from being taken for another file, an option or a
// revision expression. go-git's Validate would refuse refs/heads/@, which git allows.
func safeRefName(ref string) bool {
	if !strings.HasPrefix(ref, "refs/") {
		return strings.HasSuffix(ref, "HEAD") && strings.Trim(ref, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	}
	return !strings.Contains(ref, "..") && !strings.Contains(ref, "@{") && !strings.ContainsAny(ref, "\x00\t\n ~^:?*[\\")
}
