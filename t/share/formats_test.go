package share

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// TestGoGitReadsAllThatIsStoredAndPushed holds our refs and objects to a reader
// that shares no code with git, or with the code that wrote them.
func TestGoGitReadsAllThatIsStoredAndPushed(t *testing.T) {
	t.Parallel()
	for name, ref := range map[string]plumbing.ReferenceName{"ref": sharedRef, "branch": "refs/heads/dibs"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			remote := newRemote(t)
			a := clone(remote, "a", remote.Dir)
			a.Must(0, "share", "origin", "--ref", ref.String())
			// So much text is sealed in a segment, and takes several zlib blocks.
			for i := range 5 {
				args := []string{"claim", "--agent", "alice", "-m", fmt.Sprint("reason ", i)}
				for j := range 100 {
					args = append(args, fmt.Sprintf("src/%d/%d-%s.go", i, j, strings.Repeat("x", 150)))
				}
				a.Must(0, args...)
			}
			a.Must(0, "note", "grüße", "--agent", "alice")
			want := state{Leases: rig.JSON[[]lease.Lease](a, "list"), Events: rig.JSON[[]lease.Event](a, "log", "-n", "100")}

			checkState(t, "the clone", newReader(t, filepath.Join(a.Dir, ".git")).storedBlobs(), want)
			server := newReader(t, remote.Dir)
			commits := server.history(ref)
			if got := commits[0].Hash.String(); got != remote.Git("rev-parse", ref.String()) {
				t.Errorf("go-git finds the remote at %s, and git does not", got)
			}
			if hasParents := len(commits) > 1; hasParents != ref.IsBranch() {
				t.Errorf("%s has a history of %d commits", ref, len(commits))
			}
			for _, commit := range commits[1:] {
				server.pushedBlobs(commit.TreeHash, "")
			}
			checkState(t, "the remote", server.pushedBlobs(commits[0].TreeHash, ""), want)
		})
	}
}

// state is the fields that docs/storage.md gives to a ledger, the notes and a segment.
type state struct {
	Version int
	Leases  []lease.Lease
	Notes   []lease.Note
	Events  []lease.Event
	Journal struct{ Segments []struct{ Name string } }
}

// checkState compares blobs, by name, with what git-dibs itself has reported.
func checkState(t *testing.T, where string, blobs map[string][]byte, want state) {
	t.Helper()
	take := func(name string) (s state) {
		if err := json.Unmarshal(blobs[name], &s); err != nil || s.Version != 1 {
			t.Fatalf("%s of %s has version %d: %v", name, where, s.Version, err)
		}
		delete(blobs, name)
		return s
	}
	ledger := take("leases")
	if len(ledger.Leases) != 5 || !slices.EqualFunc(ledger.Leases, want.Leases, func(a, b lease.Lease) bool {
		return a.ID == b.ID && a.Agent == b.Agent && a.Reason == b.Reason && slices.Equal(a.Patterns, b.Patterns) && a.ExpiresAt.Equal(b.ExpiresAt)
	}) {
		t.Errorf("%s has other leases: %.300s", where, fmt.Sprint(ledger.Leases))
	}
	if notes := take("notes").Notes; len(notes) != 1 || notes[0].From != "alice" || notes[0].Message != "grüße" {
		t.Errorf("%s has the notes %+v", where, notes)
	}
	var events []lease.Event
	for _, segment := range ledger.Journal.Segments {
		events = append(events, take(segment.Name).Events...)
	}
	if len(events) == 0 {
		t.Errorf("%s has no segment", where)
	}
	if events = append(events, ledger.Events...); !slices.EqualFunc(events, want.Events, func(a, b lease.Event) bool {
		return a.ID == b.ID && a.Agent == b.Agent && a.At.Equal(b.At)
	}) {
		t.Errorf("the %d events of %s are not the %d of the log", len(events), where, len(want.Events))
	}
	if len(blobs) > 0 {
		t.Errorf("%s also has %v", where, slices.Sorted(maps.Keys(blobs)))
	}
}

// A reader reads a git directory through go-git, and fails the test on any error.
type reader struct {
	t       *testing.T
	storage *filesystem.Storage
}

func newReader(t *testing.T, gitDir string) reader {
	return reader{t, filesystem.NewStorage(osfs.New(gitDir), cache.NewObjectLRUDefault())}
}

// content returns an object's bytes, having checked that they hash to its id.
func (r reader) content(kind plumbing.ObjectType, id plumbing.Hash) []byte {
	encoded, err := r.storage.EncodedObject(kind, id)
	rig.Check(r.t, err)
	in, err := encoded.Reader()
	rig.Check(r.t, err)
	defer in.Close()
	data, err := io.ReadAll(in)
	rig.Check(r.t, err)
	if got := plumbing.ComputeHash(kind, data); got != id {
		r.t.Errorf("%s %s hashes to %s", kind, id, got)
	}
	return data
}

// storedBlobs returns what the refs under refs/dibs/ name.
func (r reader) storedBlobs() map[string][]byte {
	blobs := map[string][]byte{}
	refs, err := r.storage.IterReferences()
	rig.Check(r.t, err)
	rig.Check(r.t, refs.ForEach(func(ref *plumbing.Reference) error {
		if name, ours := strings.CutPrefix(ref.Name().String(), "refs/dibs/"); ours {
			blobs[name] = r.content(plumbing.BlobObject, ref.Hash())
		}
		return nil
	}))
	return blobs
}

// history returns the commit that a ref names, and then its ancestors.
func (r reader) history(name plumbing.ReferenceName) (commits []*object.Commit) {
	ref, err := r.storage.Reference(name)
	rig.Check(r.t, err)
	for next := []plumbing.Hash{ref.Hash()}; len(next) > 0; {
		commit, err := object.GetCommit(r.storage, next[0])
		rig.Check(r.t, err)
		if commit.NumParents() > 1 || commit.Author.Email != "test@example.com" || !strings.Contains(commit.Message, "[skip ci]") {
			r.t.Errorf("unexpected %s", commit)
		}
		r.checkEncoding(commit, next[0])
		commits, next = append(commits, commit), commit.ParentHashes
	}
	return commits
}

// pushedBlobs returns the files below a tree, by their paths.
func (r reader) pushedBlobs(id plumbing.Hash, dir string) map[string][]byte {
	tree, err := object.GetTree(r.storage, id)
	rig.Check(r.t, err)
	r.checkEncoding(tree, id)
	blobs := map[string][]byte{}
	for _, e := range tree.Entries {
		switch e.Mode {
		case filemode.Dir:
			maps.Copy(blobs, r.pushedBlobs(e.Hash, dir+e.Name+"/"))
		case filemode.Regular:
			blobs[dir+e.Name] = r.content(plumbing.BlobObject, e.Hash)
		default:
			r.t.Errorf("%s%s has mode %s", dir, e.Name, e.Mode)
		}
	}
	return blobs
}

// checkEncoding wants go-git to write a commit or a tree exactly as we did.
func (r reader) checkEncoding(o object.Object, id plumbing.Hash) {
	var encoded plumbing.MemoryObject
	rig.Check(r.t, o.Encode(&encoded))
	if encoded.Hash() != id {
		r.t.Errorf("go-git would write %s %s as %s", o.Type(), id, encoded.Hash())
	}
}
