package paths

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

const (
	wildcards = "*?{"
	syntax    = wildcards + `[]}\`
)

// An argument is a pattern as it was typed, taken apart.
type argument struct {
	text string
	rel  string // the path that it starts with, from the root
	glob string // the rest of text, from the first segment that is a glob
}

// Patterns turns arguments into the patterns that they mean, without repeats.
func (r *Resolver) Patterns(args []string) ([]pattern.Pattern, error) {
	var patterns []pattern.Pattern
	seen := map[string]bool{}
	for _, text := range args {
		meant, err := r.resolve(text)
		if err != nil {
			return nil, err
		}
		for _, p := range meant {
			if !seen[p.Key()] {
				seen[p.Key()], patterns = true, append(patterns, p)
			}
		}
	}
	return patterns, nil
}

// resolve gives each alternative in braces the meaning that it would have alone.
// If that changes none of them, as in "*.{c,h}", they stay one pattern.
func (r *Resolver) resolve(text string) ([]pattern.Pattern, error) {
	whole, alternatives, err := r.expand(text)
	if err != nil {
		return nil, err
	}
	var patterns []pattern.Pattern
	var spelled []string
	for _, a := range alternatives {
		meant := a.spell()
		if r.namesFolder(a) {
			meant = path.Join(meant, "**")
		}
		p, err := pattern.Parse(meant)
		if err != nil {
			return nil, err
		}
		patterns, spelled = append(patterns, p), append(spelled, Alternatives(meant)...)
	}
	if len(patterns) > 1 && slices.Equal(spelled, Alternatives(whole.spell())) {
		if p, err := pattern.Parse(whole.spell()); err == nil {
			return []pattern.Pattern{p}, nil
		}
	}
	return patterns, nil
}

// expand takes an argument apart, and then each of the alternatives in its braces.
// Braces in the name of something that exists are left as they are.
func (r *Resolver) expand(text string) (whole argument, alternatives []argument, err error) {
	if whole, err = r.split(text); err != nil {
		return whole, nil, err
	}
	choices := firstBraces(whole.glob)
	if choices == nil {
		return whole, []argument{whole}, nil
	}
	for _, choice := range choices {
		_, inner, err := r.expand(text[:len(text)-len(whole.glob)] + choice)
		if alternatives = append(alternatives, inner...); err != nil {
			return whole, nil, err
		}
		if len(alternatives) > maxAlternatives {
			return whole, nil, fmt.Errorf("pattern %.120q: its braces expand past the limit of %d alternatives", text, maxAlternatives)
		}
	}
	return whole, alternatives, nil
}

// split finds where the glob in an argument starts. A segment that names something
// existing is no glob, whatever characters it has.
func (r *Resolver) split(text string) (argument, error) {
	switch {
	case text == "":
		return argument{}, errors.New("a pattern is empty")
	case len(text) > 16<<10: // the exact limit is on the resolved pattern
		return argument{}, &lease.LimitError{What: "a pattern", Limit: "4 KiB"}
	}
	dir, rest := r.typedIn(), filepath.ToSlash(text)
	if fromRoot, ok := strings.CutPrefix(rest, ":/"); ok {
		dir, rest = r.root, fromRoot
	} else if filepath.IsAbs(text) || os.IsPathSeparator(text[0]) {
		abs := gitrepo.PathFrom(dir, text)
		volume := filepath.VolumeName(abs)
		dir, rest = volume+string(filepath.Separator), filepath.ToSlash(abs[len(volume):])
	}
	for rest != "" {
		segment, after, _ := strings.Cut(rest, "/")
		next := filepath.Join(dir, segment)
		info, err := os.Lstat(next)
		if err != nil && strings.ContainsAny(segment, syntax) {
			if _, rel, ok := r.locate(next); !ok || r.stat(rel) == nil {
				break
			}
		}
		// A link that leads out of the repository can still be claimed as a file.
		if err == nil && info.Mode()&os.ModeSymlink != 0 && (len(segments(after)) > 0 || r.Contains(next)) {
			next = follow(next)
		}
		dir, rest = next, after
	}
	_, rel, ok := r.locate(dir)
	if !ok {
		return argument{}, outside(text)
	}
	return argument{text, rel, rest}, nil
}

// typedIn returns the folder in which the user typed the patterns. Git runs a
// shell alias at the root, and says in GIT_PREFIX where it came from. It sets
// that for a commit's hooks too, though their paths start at the root.
func (r *Resolver) typedIn() string {
	if r.dir == r.root && r.repo.Getenv("GIT_INDEX_FILE") == "" {
		return filepath.Join(r.dir, r.repo.Getenv("GIT_PREFIX"))
	}
	return r.dir
}

func segments(glob string) []string {
	return slices.DeleteFunc(strings.Split(glob, "/"), func(s string) bool { return s == "" || s == "." })
}

// spell returns the text of a's pattern, in which brackets match both as a class
// and as themselves.
func (a argument) spell() string {
	parts := segments(pattern.Escape(a.rel))
	for _, segment := range segments(a.glob) {
		parts = append(parts, pattern.Either(segment))
	}
	return strings.Join(parts, "/")
}

// namesFolder reports whether an argument without braces means all that is in it.
func (r *Resolver) namesFolder(a argument) bool {
	switch {
	case path.Base(a.glob) == "**":
		return false // it says so itself
	case a.rel == "" && a.glob == "", os.IsPathSeparator(a.text[len(a.text)-1]):
		return true
	case strings.ContainsAny(a.glob, "*?"):
		return false
	}
	plain := path.Join(a.rel, strings.ReplaceAll(a.glob, `\`, ""))
	if info := r.stat(plain); info != nil {
		return info.IsDir()
	}
	return !hasExtension(plain)
}

// hasExtension does not take the dots in ".github" and "[...slug]" for the start of one.
func hasExtension(plain string) bool {
	name := strings.TrimPrefix(path.Base(plain), ".")
	return path.Ext(name[strings.LastIndexByte(name, ']')+1:]) != ""
}
