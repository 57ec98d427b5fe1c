package git

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// The modes of a file in a tree.
const (
	ModeFile       = "100644"
	ModeExecutable = "100755"
	ModeSymlink    = "120000"
	ModeSubmodule  = "160000"
	modeTree       = gitrepo.TreeMode
)

// A Version is one state of a file. The zero value is its absence.
type Version struct{ Mode, ID string }

// Exists reports whether there is a file.
func (f Version) Exists() bool { return f.ID != "" }

// IsFolder reports whether it is a folder that is there.
func (f Version) IsFolder() bool { return f.Mode == modeTree }

// parseVersion reads a mode and an id as git's diffs print them.
func parseVersion(mode, id string) Version {
	if mode == "000000" {
		return Version{}
	}
	return Version{mode, id}
}

// A tree is the entries of one folder, by name.
type tree map[string]Version

// Objects reads git's objects through one git cat-file, started on first use.
type Objects struct {
	repo    *gitrepo.Repo
	scratch *Scratch

	mu    sync.Mutex
	cmd   *exec.Cmd
	in    io.WriteCloser
	out   *bufio.Reader
	trees map[string]tree
}

// NewObjects returns a reader, which must be closed.
func NewObjects(repo *gitrepo.Repo) *Objects { return &Objects{repo: repo} }

// Also makes o read a scratch store as well as the repository's.
func (o *Objects) Also(s *Scratch) { o.scratch = s }

// Lookup returns the file at path in a commit, where "" is the empty commit.
func (o *Objects) Lookup(ctx context.Context, commit, path string) (Version, error) {
	if file, err := o.Entry(ctx, commit, path); err != nil || file.Mode != modeTree {
		return file, err
	}
	return Version{}, nil
}

// Entry is Lookup for a file or a folder.
func (o *Objects) Entry(ctx context.Context, commit, path string) (Version, error) {
	at := Version{modeTree, commit}
	for name := range strings.SplitSeq(path, "/") {
		if at.Mode != modeTree {
			return Version{}, nil
		}
		entries, err := o.tree(ctx, at.ID)
		if err != nil {
			return Version{}, err
		}
		at = entries[name]
	}
	return at, nil
}

// Names returns what is in a folder of a commit. The root is ".".
func (o *Objects) Names(ctx context.Context, commit, folder string) ([]string, error) {
	at, err := Version{modeTree, commit}, error(nil)
	if folder != "." {
		at, err = o.Entry(ctx, commit, folder)
	}
	if err != nil || !at.IsFolder() {
		return nil, err
	}
	entries, err := o.tree(ctx, at.ID)
	return slices.Collect(maps.Keys(entries)), err
}

// Size returns the size of a blob, or 0 if this clone lacks it.
func (o *Objects) Size(ctx context.Context, id string) int64 {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, size := o.header(ctx, "info", id)
	return int64(size)
}

// tree reads a tree, or that of a commit. The result must not be changed.
func (o *Objects) tree(ctx context.Context, id string) (tree, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if entries, ok := o.trees[id]; ok || id == "" {
		return entries, nil
	}
	data, ok := o.scratch.read(id)
	if !ok {
		data, ok = o.contents(ctx, id+"^{tree}")
	}
	if !ok {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("git cat-file cannot read the tree of %s", id))
	}
	list, err := o.repo.Format.DecodeTree([]byte(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", id, err)
	}
	entries := make(tree, len(list))
	for _, e := range list {
		entries[e.Name] = Version{e.Mode, e.ID}
	}
	if o.trees == nil {
		o.trees = map[string]tree{}
	}
	o.trees[id] = entries
	return entries, nil
}

// Blob returns a file's content, unless it is too big to compare or is not in this clone.
func (o *Objects) Blob(ctx context.Context, id string) (string, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if content, ok := o.scratch.read(id); ok {
		return content, true
	}
	if kind, size := o.header(ctx, "info", id); kind != "blob" || size > MaxFileSize {
		return "", false
	}
	return o.contents(ctx, id)
}

// HasCommit reports whether this clone has a commit.
func (o *Objects) HasCommit(ctx context.Context, id string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	kind, _ := o.header(ctx, "info", id)
	return kind == "commit"
}

func (o *Objects) contents(ctx context.Context, name string) (string, bool) {
	kind, size := o.header(ctx, "contents", name)
	if kind == "" {
		return "", false
	}
	data := make([]byte, size+len("\n"))
	if _, err := io.ReadFull(o.out, data); err != nil {
		o.Close()
		return "", false
	}
	return string(data[:size]), true
}

// header returns no kind for a missing object. In a partial clone git may die
// of one, and is then started again for the next.
func (o *Objects) header(ctx context.Context, verb, name string) (kind string, size int) {
	if o.cmd == nil && o.start(ctx) != nil {
		return "", 0
	}
	_, _ = fmt.Fprintln(o.in, verb, name) // the read fails too
	line, err := o.out.ReadString('\n')
	if err != nil {
		o.Close()
	}
	fields := strings.Fields(line)
	if err != nil || len(fields) != 3 {
		return "", 0
	}
	size, _ = strconv.Atoi(fields[2])
	return fields[1], size
}

func (o *Objects) start(ctx context.Context) error {
	cmd := command(ctx, o.repo, "cat-file", "--batch-command")
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	o.cmd, o.in, o.out = cmd, in, bufio.NewReader(out)
	return nil
}

// Close ends git, if it was started.
func (o *Objects) Close() {
	if o.cmd != nil {
		_ = o.in.Close()
		_ = o.cmd.Wait()
		o.cmd = nil
	}
}
