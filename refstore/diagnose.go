package refstore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// Problem is something wrong with a store.
type Problem struct {
	What, Remedy string
	// Fix applies the remedy, taking the writers' lock to do so. It is nil where
	// only a person can tell that the remedy is safe.
	Fix func(context.Context) error
}

// Diagnose looks for leftover locks, damaged refs and lost objects. It changes
// nothing.
func (s *Store) Diagnose(ctx context.Context) []Problem {
	problems := s.lockProblems()
	refs, err := s.refProblems(ctx)
	if err != nil {
		refs = append(refs, Problem{What: "cannot examine " + namespace + ": " + err.Error(), Remedy: "run 'git fsck'"})
	}
	return slices.Concat(problems, refs, s.oldVersionProblems())
}

func (s *Store) oldVersionProblems() (problems []Problem) {
	markers, _ := s.markers(superseded)
	for _, m := range markers {
		if s.corrupt(m.id) {
			what := fmt.Sprintf("object %s, an old version of %s%s, is corrupt, and will stop git gc", m.id, namespace, m.name)
			problems = append(problems, Problem{what, "delete it", s.underLock(func(context.Context, *Writer) error {
				s.removeIfCorrupt(m.id)
				return nil
			})})
		}
	}
	return problems
}

func (s *Store) lockProblems() []Problem {
	locks := []string{s.gitPath("packed-refs.lock"), s.gitPath("reftable", "tables.list.lock")}
	_ = filepath.WalkDir(s.gitPath(namespace), func(path string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(path, ".lock") {
			locks = append(locks, path)
		}
		return nil
	})
	ours, _ := s.markers(prepared)
	var problems []Problem
	for _, lock := range slices.DeleteFunc(locks, goneOrChanging) {
		p := Problem{What: lock + " was left by git, or is in use", Remedy: "delete it if no git command is running"}
		if slices.ContainsFunc(ours, func(m marker) bool { return s.isOurLock(m, lock) }) {
			p = Problem{What: lock + " was left by a write that was killed", Remedy: "delete it", Fix: s.underLock(func(_ context.Context, w *Writer) error {
				w.removeDeadLocks()
				return nil
			})}
		}
		problems = append(problems, p)
	}
	return problems
}

// goneOrChanging reports whether a lock is absent, or is soon removed or rewritten by a running git.
func goneOrChanging(lock string) bool {
	before, err := os.Lstat(lock)
	if err != nil {
		return true
	}
	if age(before.ModTime()) < gitLockTimeout {
		time.Sleep(200 * time.Millisecond)
	}
	after, err := os.Lstat(lock)
	return err != nil || !after.ModTime().Equal(before.ModTime())
}

func (s *Store) refProblems(ctx context.Context) ([]Problem, error) {
	names, err := s.List(ctx, "")
	if err != nil {
		return nil, err
	}
	var problems []Problem
	var versions []version
	for _, name := range names {
		if checkName(name) != nil {
			continue // not one of ours
		}
		id, err := s.Resolve(ctx, name)
		switch {
		case err != nil && (s.repo.Format.Reftable || errors.Is(err, fs.ErrPermission)):
			return problems, err
		case err != nil:
			problems = append(problems, s.lostContent(ctx, version{name: name}, err.Error()))
		case id != "":
			versions = append(versions, version{name, id})
		}
	}
	broken, err := s.unreadable(ctx, versions)
	for _, v := range broken {
		what := fmt.Sprintf("%s%s names object %s, which is missing or corrupt", namespace, v.name, v.id)
		if data, err := s.readCopy(v.id); err == nil {
			problems = append(problems, Problem{what, "restore it from the private copy", s.underLock(func(ctx context.Context, _ *Writer) error {
				_ = os.Remove(s.objectPath(v.id))
				return s.addToGit(ctx, v, data)
			})})
		} else {
			problems = append(problems, s.lostContent(ctx, v, what))
		}
	}
	return problems, err
}

// unreadable returns the versions that git cannot read.
func (s *Store) unreadable(ctx context.Context, versions []version) ([]version, error) {
	var broken, packed []version
	var query strings.Builder
	for _, v := range versions {
		switch _, err := readLoose(s.objectPath(v.id), plumbing.BlobObject); {
		case errors.Is(err, errCorrupt):
			broken = append(broken, v)
		case errors.Is(err, fs.ErrNotExist):
			packed = append(packed, v)
			fmt.Fprintln(&query, v.id)
		}
	}
	if len(packed) == 0 {
		return broken, nil
	}
	out, err := s.git(ctx, query.String(), "cat-file", "--batch-check")
	answers := string(out)
	for _, v := range packed {
		// In a partial clone, git 2.39 dies at the first missing object instead of answering.
		if strings.Contains(answers, string(v.id)+" missing") || err != nil && strings.Contains(err.Error(), string(v.id)) {
			broken = append(broken, v)
		}
	}
	if len(broken) > 0 {
		return broken, nil
	}
	return nil, err
}

// lostContent describes a ref whose content is gone, which breaks the user's fetch,
// gc and log --all. If the ref itself is damaged, v has no id.
func (s *Store) lostContent(ctx context.Context, v version, what string) Problem {
	previous, _ := s.Previous(ctx, v.name)
	remedy := "delete the ref, since no copy of its content is left"
	if len(previous) > 0 {
		remedy = "go back to the newest version that is left"
	}
	return Problem{what, remedy, s.underLock(func(ctx context.Context, w *Writer) error {
		current, err := s.Resolve(ctx, v.name)
		switch {
		case err == nil && (v.id == "" || current != v.id):
			return nil // it has been repaired since
		case err != nil && len(previous) == 0:
			return os.Remove(s.refPath(v.name)) // which may uncover a packed value
		case err != nil:
			current = previous[0].ID
			if err := s.overwriteRef(version{v.name, current}); err != nil {
				return err
			}
		default:
			_ = os.Remove(s.objectPath(v.id))
		}
		if len(previous) == 0 {
			return w.Delete(ctx, v.name, current)
		}
		_, err = w.Swap(ctx, v.name, current, previous[0].Data)
		return err
	})}
}

// overwriteRef mends a damaged ref, which git refuses to touch. It takes one step,
// because a ref that was missing after a failure would pass for a sound, empty one.
func (s *Store) overwriteRef(v version) error {
	temp := tempPath(s.stateDir(pending))
	defer os.Remove(temp)
	if err := s.files.write(temp, 0o666, fillRef(v.id)); err != nil {
		return err
	}
	s.restoreObject(v.id)
	return s.files.rename(temp, s.refPath(v.name))
}

func (s *Store) underLock(fix func(context.Context, *Writer) error) func(context.Context) error {
	return func(ctx context.Context) error {
		w, err := s.Lock(ctx)
		if err != nil {
			return err
		}
		defer w.Unlock()
		return markReadOnly(fix(ctx, w))
	}
}
