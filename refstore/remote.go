package refstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
)

// ErrRejected means that the remote was reached, and refused a push: its ref
// had moved, or it does not allow the update.
var ErrRejected = errors.New("the remote rejected the push")

// ErrNotShared means that the remote was reached, and its ref names something
// that Push could not have written.
var ErrNotShared = errors.New("it does not hold shared blobs")

// Remote is a set of named blobs on a git remote, stored in the tree of the
// commit that one ref names. Hold its Lock around its other methods.
type Remote struct {
	store       *Store
	cache       cache
	remote, ref string
	interactive bool
}

// Remote returns the blobs under a full ref name on a remote, which is a name
// or a URL. Unless interactive, reaching it never prompts for anything.
func (s *Store) Remote(remote, ref string, interactive bool) *Remote {
	c := cache{dir: filepath.Join(s.dir, "remote"), format: s.repo.Format, files: s.files}
	return &Remote{store: s, cache: c, remote: remote, ref: ref, interactive: interactive}
}

// Lock keeps the worktrees of one clone from racing each other for the remote.
// It is separate from the writers' lock, which nobody should hold over a network.
func (r *Remote) Lock(ctx context.Context) (unlock func(), err error) {
	if err := r.store.remoteLock.lock(ctx); err != nil {
		return nil, err
	}
	return sync.OnceFunc(r.store.remoteLock.unlock), nil
}

// Cached returns the snapshot of a commit that was fetched or pushed lately,
// without running git.
func (r *Remote) Cached(commit ID) (Snapshot, bool) {
	snapshot, err := r.cache.load(commit)
	return snapshot, err == nil
}

// Fetch returns what the remote has now: the zero Snapshot if the ref does
// not exist.
func (r *Remote) Fetch(ctx context.Context) (Snapshot, error) {
	snapshot, err := r.fetch(ctx)
	if err != nil && ctx.Err() == nil && suggestsDamagedCache(err) {
		r.cache.clear()
		snapshot, err = r.fetch(ctx)
	}
	if err != nil {
		return Snapshot{}, markReadOnly(fmt.Errorf("fetching %s: %w", r.ref, err))
	}
	return snapshot, nil
}

func (r *Remote) fetch(ctx context.Context) (Snapshot, error) {
	t, err := r.transport(r.cache.latest())
	if err != nil {
		return Snapshot{}, err
	}
	defer t.close()
	args := []string{"fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-auto-maintenance", "--refmap="}
	if r.onBranch() {
		args = append(args, "--depth=1")
	}
	if _, err := t.run(ctx, nil, append(args, "--", r.remote, r.ref)...); err != nil {
		if strings.Contains(err.Error(), "couldn't find remote ref") {
			return Snapshot{}, nil
		}
		return Snapshot{}, err
	}
	fetched, err := os.ReadFile(filepath.Join(t.dir, "FETCH_HEAD"))
	if err != nil {
		return Snapshot{}, err
	}
	commit, _, _ := strings.Cut(string(fetched), "\t")
	snapshot, err := r.cache.load(ID(commit))
	if err != nil {
		r.cache.clear() // whatever came with it may be large
		return Snapshot{}, fmt.Errorf("%w: %w", ErrNotShared, err)
	}
	r.cache.logCommit(snapshot.Commit)
	return snapshot, nil
}

// suggestsDamagedCache reports whether a fetch may have failed because the cache
// is damaged. A crash can do that, since the cache is never synced to disk.
func suggestsDamagedCache(err error) bool {
	signs := []string{"corrupt", "is empty", "bad object", "unable to read", "unpack-objects failed", "did not send all necessary objects"}
	return errors.Is(err, os.ErrNotExist) || slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(err.Error(), sign) })
}

// Read returns a blob of a recent snapshot, or nil if it has none of that name.
func (r *Remote) Read(_ context.Context, snapshot Snapshot, name string) ([]byte, error) {
	id, ok := snapshot.blobs[name]
	if !ok {
		return nil, nil
	}
	data, err := r.cache.read(id, plumbing.BlobObject)
	if errors.Is(err, errCorrupt) || errors.Is(err, os.ErrNotExist) {
		r.cache.clear() // so that the next fetch brings it again
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s from %s: %w", name, r.ref, err)
	}
	return data, nil
}

// Push moves the remote's ref from base to base with changes, in which a nil
// value deletes its name. The commit is in the user's name, and is signed if the
// remote demands that. After any error the push may still have succeeded: fetch, and look.
func (r *Remote) Push(ctx context.Context, base Snapshot, changes map[string][]byte) (Snapshot, error) {
	next, err := r.push(ctx, base, changes)
	if err != nil {
		return Snapshot{}, markReadOnly(fmt.Errorf("pushing %s: %w", r.ref, err))
	}
	r.cache.logCommit(next.Commit)
	return next, nil
}

func (r *Remote) push(ctx context.Context, base Snapshot, changes map[string][]byte) (next Snapshot, err error) {
	objects := objectSet{format: r.cache.format, byID: map[ID]object{}}
	if next.blobs, err = objects.addBlobs(base.blobs, changes); err != nil {
		return next, err
	}
	tree, err := objects.addTree(next.blobs)
	if err != nil {
		return next, err
	}
	var parent ID
	if r.onBranch() {
		parent = base.Commit
	}
	t, err := r.transport(parent)
	if err != nil {
		return next, err
	}
	defer t.close()
	commit := newDraft(tree, parent, r.store.repo, t.config)
	next.Commit = objects.add(commit.unsigned())
	added, err := r.cache.add(objects)
	defer func() {
		if err != nil {
			for _, id := range added {
				_ = os.Remove(loosePath(r.cache.objects(), id))
			}
		}
	}()
	if err != nil {
		return next, err
	}

	signed, err := t.pushSignedIfNeeded(ctx, base.Commit, next.Commit, commit)
	if signed != "" {
		next.Commit, added = signed, append(added, signed)
	}
	return next, err
}

// push moves the remote's ref from old to commit.
func (t *transport) push(ctx context.Context, old, commit ID) error {
	r := t.remote
	// --force-with-lease is the compare-and-swap. A branch needs it too, or a push
	// would succeed after the branch had been rolled back to before old.
	out, err := t.run(ctx, nil, "push", "--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no",
		"--force-with-lease="+r.ref+":"+string(old), "--", r.remote, string(commit)+":"+r.ref)
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if err != nil && len(fields) == 3 && fields[0] == "!" && strings.Contains(fields[2], "rejected]") {
			return fmt.Errorf("%w: %s: %w", ErrRejected, fields[2], err)
		}
	}
	return err
}

// onBranch reports whether commits need parents, since a branch may take only fast-forwards.
func (r *Remote) onBranch() bool { return strings.HasPrefix(r.ref, "refs/heads/") }
