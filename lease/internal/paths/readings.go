package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// Target reads an argument of a release. Whether it was stored as a file, a folder
// or a glob depended on what existed when it was claimed, so it has many readings.
func (r *Resolver) Target(text string) (ledger.Target, error) {
	whole, err := r.split(text)
	if err != nil {
		return ledger.Target{}, err
	}
	t := ledger.Target{Arg: text}
	if t.Meant, err = r.resolve(text); err != nil { // it is no glob, but a file may have had that name
		p, err := pattern.Parse(pattern.Escape(path.Join(whole.rel, whole.glob)))
		if err != nil {
			return t, err
		}
		t.Meant = []pattern.Pattern{p}
	}
	t.ID = strings.Trim(text, "0123456789abcdef") == "" && !r.Exists(t.Meant[0])
	t.Readings = slices.Concat(t.Meant, whole.readings())
	if _, alternatives, _ := r.expand(text); len(alternatives) > 1 {
		for _, a := range alternatives {
			t.Readings = append(t.Readings, a.readings()...)
		}
	}
	return t, nil
}

func (a argument) readings() (patterns []pattern.Pattern) {
	plain := path.Join(a.rel, a.glob)
	for _, text := range []string{a.spell(), argument{glob: plain}.spell(), path.Join(pattern.Escape(a.rel), a.glob), pattern.Escape(plain)} {
		for _, suffix := range []string{"", "/**"} {
			if p, err := pattern.Parse(text + suffix); err == nil && (suffix == "" || !strings.ContainsAny(a.text, "*?")) {
				patterns = append(patterns, p)
			}
		}
	}
	return patterns
}

// Exists reports whether some worktree has the file or folder that p starts with.
func (r *Resolver) Exists(p pattern.Pattern) bool {
	path, ok := p.Path()
	if !ok {
		path = p.Dir()
	}
	return r.stat(path) != nil
}

// Concerns reports whether a path in a lesson touches set. People write those by
// hand, so "docs", "./docs/" and "/docs" all mean the folder.
func Concerns(set *pattern.Set, written string) bool {
	return slices.ContainsFunc(Alternatives(written), func(text string) bool {
		folder := strings.HasSuffix(text, "/") || !strings.ContainsAny(text, wildcards) && !hasExtension(text)
		text = path.Clean("/" + strings.TrimPrefix(text, ":"))[1:]
		if !strings.Contains(text, `\`) { // else it is spelled as we store it
			text = argument{glob: text}.spell()
		}
		if folder || text == "" {
			text = path.Join(text, "**")
		}
		return Touches(set, text)
	})
}

// Touches reports whether a stored pattern overlaps set.
func Touches(set *pattern.Set, text string) bool {
	p, err := pattern.Parse(text)
	return err == nil && ledger.Touches(set, p)
}
