package unmerged

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A diskFile is a file as it lies in a worktree, before git's filters. The
// zero value is its absence.
type diskFile struct{ mode, content string }

// readDisk fails for a file that is too big to read at a glance, or unreadable.
func readDisk(root, path string) (file diskFile, ok bool) {
	name := filepath.Join(root, path)
	info, err := os.Lstat(name)
	switch {
	case err != nil:
		return diskFile{}, errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	case modeOf(info) == modeSymlink:
		target, err := os.Readlink(name)
		return diskFile{modeSymlink, filepath.ToSlash(target)}, err == nil
	case modeOf(info) == "" || info.Size() > maxTextSize:
		return diskFile{}, false
	}
	data, err := os.ReadFile(name)
	return diskFile{modeOf(info), string(data)}, err == nil
}

// modeOf returns "" for what git cannot track as a file.
func modeOf(info fs.FileInfo) string {
	switch mode := info.Mode(); {
	case mode&fs.ModeSymlink != 0:
		return modeSymlink
	case !mode.IsRegular():
		return ""
	case mode&0o100 != 0:
		return modeExecutable
	}
	return modeFile
}

func (f diskFile) version(format gitrepo.Format) version {
	if f.mode == "" {
		return version{}
	}
	return version{f.mode, blobID(format, f.content)}
}

func blobID(format gitrepo.Format, content string) string {
	return format.ObjectID("blob", []byte(content))
}

func emptyTree(format gitrepo.Format) string { return format.ObjectID("tree", nil) }

// sparse reports whether a file that a worktree lacks may only be left out.
func sparse(w gitrepo.Worktree) bool {
	_, err := os.Lstat(filepath.Join(w.GitDir, "info", "sparse-checkout"))
	return err == nil
}

func readable(name string) bool {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(name)
	return err == nil && f.Close() == nil
}

// hashFiles fills in the ids that git would give files of a worktree, after
// its filters. With a store, it also puts their contents there.
func hashFiles(ctx context.Context, repo *gitrepo.Repo, files map[string]version, store *scratch) (err error) {
	for range 3 { // the worktree's agent is at work, and may remove a file under git's hands
		if err = tryHashFiles(ctx, repo, files, store); err == nil {
			break
		}
	}
	return err
}

func tryHashFiles(ctx context.Context, repo *gitrepo.Repo, files map[string]version, store *scratch) error {
	var paths []string
	var list strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	for path, file := range files {
		if file.mode == "" || file.exists() {
			continue
		}
		// Git would follow a link, and would give up on the rest at a file that has just gone.
		name := filepath.Join(repo.Root, path)
		if target, err := os.Readlink(name); err == nil {
			target = filepath.ToSlash(target)
			if store != nil {
				if _, err := store.write("blob", target); err != nil {
					return err
				}
			}
			files[path] = version{modeSymlink, blobID(repo.Format, target)}
		} else if readable(name) {
			paths = append(paths, path)
			list.WriteString(`"` + quote.Replace(path) + "\"\n")
		} else {
			delete(files, path)
		}
	}
	if paths == nil {
		return nil
	}
	cmd := command(ctx, repo, "-c", "core.safecrlf=false", "hash-object", "--stdin-paths")
	if store != nil {
		cmd.Args, cmd.Env = append(cmd.Args, "-w"), append(cmd.Env, store.env...)
	}
	cmd.Stdin = strings.NewReader(list.String())
	out, err := output(cmd)
	if err != nil {
		return err
	}
	ids := strings.Fields(out)
	if len(ids) != len(paths) {
		return fmt.Errorf("git hash-object: %d ids for %d files", len(ids), len(paths))
	}
	for i, path := range paths {
		files[path] = version{files[path].mode, ids[i]}
	}
	return nil
}
