package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// Targets reads an argument of a release. It has one target for each pattern that it
// would claim now, so that a release of "{src,docs}" must succeed for both.
func (r *Resolver) Targets(text string) ([]ledger.Target, error) {
	whole, err := r.split(text)
	if err != nil {
		return nil, err
	}
	meant, err := r.resolve(text)
	if err != nil { // it is no glob, but a file may have had that name
		p, err := pattern.Parse(pattern.Escape(path.Join(whole.rel, whole.glob)))
		return []ledger.Target{whole.target(p)}, err
	}
	_, alternatives, _ := r.expand(text)
	if len(meant) == 1 {
		t := whole.target(meant[0])
		t.ID = strings.Trim(text, "0123456789abcdef") == "" && !r.Exists(meant[0])
		for _, a := range alternatives {
			t.Related = append(t.Related, a.readings()...)
		}
		return []ledger.Target{t}, nil
	}
	targets := make([]ledger.Target, len(meant))
	for i, a := range alternatives {
		targets[i] = a.target(meant[i])
		targets[i].Related = whole.readings()
	}
	return targets, nil
}

func (a argument) target(meant pattern.Pattern) ledger.Target {
	return ledger.Target{Arg: a.text, Meant: meant, Readings: append(a.readings(), meant)}
}

// readings returns what a may have been stored as. Whether that was a file, a folder or
// a glob depended on what existed when it was claimed.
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
