package board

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
)

const (
	wildcards = "*?{"
	syntax    = wildcards + `[]}\`
)

// resolve turns arguments into the patterns that they mean, without repeats.
func (b *Board) resolve(args []string) ([]pattern.Pattern, error) {
	var patterns []pattern.Pattern
	seen := map[string]bool{}
	for _, arg := range args {
		p, err := b.resolveOne(arg)
		if err != nil {
			return nil, err
		}
		if !seen[p.Key()] {
			seen[p.Key()] = true
			patterns = append(patterns, p)
		}
	}
	return patterns, nil
}

func (b *Board) resolveOne(arg string) (pattern.Pattern, error) {
	rel, globs, err := b.split(arg)
	if err != nil {
		return pattern.Pattern{}, err
	}
	text := spell(rel, globs)
	if b.meansSubtree(arg, rel, globs) {
		text = path.Join(text, "**")
	}
	return pattern.Parse(text)
}

// split divides an argument into the path that it starts with, from the root,
// and the segments from its first glob on. A segment that names something
// existing is no glob, whatever characters it has.
func (b *Board) split(arg string) (rel string, globs []string, _ error) {
	switch {
	case arg == "":
		return "", nil, errors.New("a pattern is empty")
	case len(arg) > 16<<10: // the exact limit is on the resolved pattern
		return "", nil, &lease.LimitError{What: "a pattern", Limit: "4 KiB"}
	}
	dir, rest := b.typedIn(), filepath.ToSlash(arg)
	if fromRoot, ok := strings.CutPrefix(rest, ":/"); ok {
		dir, rest = b.root(), fromRoot
	} else if filepath.IsAbs(arg) {
		volume := filepath.VolumeName(arg)
		dir, rest = volume+string(filepath.Separator), rest[len(volume):]
	}
	segments := slices.DeleteFunc(strings.Split(rest, "/"), func(s string) bool { return s == "" || s == "." })
	for len(segments) > 0 {
		next := filepath.Join(dir, segments[0])
		info, err := os.Lstat(next)
		if err != nil && strings.ContainsAny(segments[0], syntax) {
			if _, rel, ok := b.locate(next); !ok || b.stat(rel) == nil {
				break
			}
		}
		// A link that leads out of the repository can still be claimed as a file.
		if err == nil && info.Mode()&os.ModeSymlink != 0 && (len(segments) > 1 || b.Contains(next)) {
			next = follow(next)
		}
		dir, segments = next, segments[1:]
	}
	_, rel, ok := b.locate(dir)
	if !ok {
		return "", nil, fmt.Errorf("%s is outside the repository's worktrees", arg)
	}
	return rel, segments, nil
}

// spell joins a literal path and glob segments into a pattern's text.
func spell(rel string, globs []string) string {
	var segments []string
	if rel != "" {
		segments = append(segments, pattern.Escape(rel))
	}
	for _, g := range globs {
		segments = append(segments, pattern.Either(g))
	}
	return strings.Join(segments, "/")
}

// meansSubtree reports whether an argument names a folder.
func (b *Board) meansSubtree(arg, rel string, globs []string) bool {
	glob := strings.Join(globs, "/")
	switch {
	case path.Base(glob) == "**":
		return false // it says so itself
	case rel == "" && glob == "", os.IsPathSeparator(arg[len(arg)-1]):
		return true
	case strings.ContainsAny(glob, "*?"):
		return false
	case strings.Contains(glob, "{"):
		return b.listsFolder(rel, globs)
	}
	plain := path.Join(rel, strings.ReplaceAll(glob, `\`, ""))
	if info := b.stat(plain); info != nil {
		return info.IsDir()
	}
	return !hasExtension(plain)
}

// listsFolder reports whether braces, as in "src/{auth,api}", name an existing
// folder. Left as a glob, that would protect nothing in it.
func (b *Board) listsFolder(rel string, globs []string) bool {
	p, err := pattern.Parse(spell(rel, globs[:1]))
	if err != nil {
		return false
	}
	entries, _ := os.ReadDir(filepath.Join(b.root(), rel))
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		folder := path.Join(rel, e.Name())
		return e.IsDir() && p.Match(folder) && (len(globs) == 1 || b.listsFolder(folder, globs[1:]))
	})
}

// hasExtension knows that the dots in ".github" and "[...slug]" start none.
func hasExtension(plain string) bool {
	name := strings.TrimPrefix(path.Base(plain), ".")
	return path.Ext(name[strings.LastIndexByte(name, ']')+1:]) != ""
}

// readings returns every pattern that an argument can have been stored as:
// whether a path is a file, a folder or a glob depends on what existed then.
func (b *Board) readings(arg string) ([]pattern.Pattern, error) {
	rel, globs, err := b.split(arg)
	if err != nil {
		return nil, err
	}
	current, err := b.resolveOne(arg)
	if err != nil { // it is no glob, but a file may have had that name
		if current, err = literal(path.Join(rel, strings.Join(globs, "/")), false); err != nil {
			return nil, err
		}
	}
	texts := []string{spell(rel, globs), spell("", append(strings.Split(rel, "/"), globs...)), path.Join(pattern.Escape(rel), strings.Join(globs, "/"))}
	if len(globs) > 0 {
		texts = append(texts, pattern.Escape(path.Join(rel, strings.Join(globs, "/"))))
	}
	readings := []pattern.Pattern{current}
	for _, text := range texts {
		for _, suffix := range []string{"", "/**"} {
			if p, err := pattern.Parse(text + suffix); err == nil && (suffix == "" || !strings.ContainsAny(arg, "*?")) {
				readings = append(readings, p)
			}
		}
	}
	return readings, nil
}

// literal returns the pattern of a path that git or a client gave.
func literal(rel string, subtree bool) (pattern.Pattern, error) {
	if subtree {
		return pattern.Parse(path.Join(pattern.Escape(rel), "**"))
	}
	return pattern.Parse(pattern.Escape(rel))
}

func literals(paths []string) []pattern.Pattern {
	patterns := make([]pattern.Pattern, len(paths))
	for i, p := range paths {
		patterns[i] = pattern.Literal(p)
	}
	return patterns
}

func isDir(abs string) bool {
	info, err := os.Lstat(abs)
	return err == nil && info.IsDir()
}
