package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// MaxFileSize is the size past which files are compared only by id.
const MaxFileSize = 4 << 20

// A DiskFile is a file as it lies in a worktree, before git's filters. The
// zero value is its absence.
type DiskFile struct{ Mode, Content string }

// ReadDisk fails for a file that is over MaxFileSize, or unreadable.
func ReadDisk(root, path string) (file DiskFile, ok bool) {
	name := filepath.Join(root, path)
	info, err := os.Lstat(name)
	switch {
	case err != nil:
		return DiskFile{}, errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	case ModeOf(info) == ModeSymlink:
		target, err := os.Readlink(name)
		return DiskFile{ModeSymlink, filepath.ToSlash(target)}, err == nil
	case ModeOf(info) == "" || info.Size() > MaxFileSize:
		return DiskFile{}, false
	}
	data, err := os.ReadFile(name)
	return DiskFile{ModeOf(info), string(data)}, err == nil
}

// ModeOf returns the mode that git gives a file, or "" for what git cannot track as a file.
func ModeOf(info fs.FileInfo) string {
	if mode, err := filemode.NewFromOSFileMode(info.Mode()); err == nil && mode != filemode.Dir {
		return strconv.FormatUint(uint64(mode), 8)
	}
	return ""
}

// Version returns what git would store for f, if no filter changes it.
func (f DiskFile) Version(format gitrepo.Format) Version {
	if f.Mode == "" {
		return Version{}
	}
	return Version{f.Mode, BlobID(format, f.Content)}
}

// BlobID returns git's id for a file's content.
func BlobID(format gitrepo.Format, content string) string {
	return format.ObjectID("blob", []byte(content))
}

// EmptyTree returns the id of the tree with nothing in it.
func EmptyTree(format gitrepo.Format) string { return format.ObjectID("tree", nil) }

func readable(name string) bool {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(name)
	return err == nil && f.Close() == nil
}

// Hash fills in the ids that git would give files of a worktree, after its filters.
func Hash(ctx context.Context, repo *gitrepo.Repo, files map[string]Version) error {
	return hash(ctx, repo, files, nil)
}

// hash is Hash, and also puts the files' contents in store, unless that is nil.
func hash(ctx context.Context, repo *gitrepo.Repo, files map[string]Version, store *Scratch) (err error) {
	for range 3 { // the worktree's agent is at work, and may remove a file while git reads it
		if err = tryHash(ctx, repo, files, store); err == nil {
			break
		}
	}
	return err
}

func tryHash(ctx context.Context, repo *gitrepo.Repo, files map[string]Version, store *Scratch) error {
	var paths []string
	var list strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	readHere := func(path string) (string, bool) {
		if store == nil && len(files) > ManyFiles {
			return "", false
		}
		return unfiltered(repo, path)
	}
	for path, file := range files {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if file.Mode == "" || file.Exists() {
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
			files[path] = Version{ModeSymlink, BlobID(repo.Format, target)}
		} else if content, ok := readHere(path); ok {
			files[path] = Version{file.Mode, BlobID(repo.Format, content)}
			if store != nil {
				if _, err := store.write("blob", content); err != nil {
					return err
				}
			}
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
		files[path] = Version{files[path].Mode, ids[i]}
	}
	return nil
}
