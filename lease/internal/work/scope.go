package work

import (
	"maps"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A scope is the paths that a question is about.
type scope struct {
	files map[string]bool // those named outright, which need no search
	dirs  []string        // where the others are to be found; "" is the root
	glob  func(path string) bool
}

func newScope(patterns []pattern.Pattern) scope {
	sc := scope{files: map[string]bool{}}
	var globs []pattern.Pattern
	for _, p := range patterns {
		if path, ok := p.Path(); ok {
			sc.files[path] = true
		} else {
			globs = append(globs, p)
			sc.dirs = append(sc.dirs, p.Dir())
		}
	}
	if globs != nil {
		slices.Sort(sc.dirs)
		sc.dirs, sc.glob = slices.Compact(sc.dirs), pattern.NewSet(globs...).Match
	}
	return sc
}

func everything() scope {
	return scope{dirs: []string{""}, glob: func(string) bool { return true }}
}

func only(paths []string) scope {
	sc := scope{files: map[string]bool{}}
	for _, path := range paths {
		sc.files[path] = true
	}
	return sc
}

func (sc scope) has(path string) bool { return sc.files[path] || sc.glob != nil && sc.glob(path) }

func (sc scope) empty() bool { return len(sc.files) == 0 && sc.glob == nil }

// without returns the scope less those named files that drop reports.
func (sc scope) without(drop func(path string) bool) scope {
	sc.files = maps.Clone(sc.files)
	maps.DeleteFunc(sc.files, func(path string, _ bool) bool { return drop(path) })
	return sc
}

// withFormerNames adds the old name of each file in the scope that was moved.
func (sc scope) withFormerNames(moved map[string]string) scope {
	files := map[string]bool{}
	maps.Copy(files, sc.files)
	for from, to := range moved {
		if sc.has(to) {
			files[from] = true
		}
	}
	sc.files = files
	return sc
}

// pick returns the paths of a diff that are in the scope.
func (sc scope) pick(diff git.Diff) (paths []string) {
	for path := range diff.All() {
		if sc.has(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
