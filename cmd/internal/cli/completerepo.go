package cli

// This file has the words that come from the repository. Pressing Tab must not
// wait for a remote, use up a notice or print an error, so they are read from
// what is here, and any trouble means only that there are none.

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

func (c completer) open(ctx context.Context) (*board.Board, error) {
	return board.Open(ctx, board.Options{Dir: c.app.Dir, Env: c.app.Env, Agent: c.app.agent, Now: c.app.Now})
}

func (c completer) agents(ctx context.Context) (o offer) {
	b, err := c.open(ctx)
	if err != nil {
		return o
	}
	glance, _ := b.Glance(ctx)
	for _, agent := range glance.Agents {
		o.choices = append(o.choices, choice{agent.Name, agent.Branch})
	}
	return o
}

// held offers the patterns that the caller holds, or that anyone does.
func (c completer) held(ctx context.Context, anyone bool) (choices []choice) {
	b, err := c.open(ctx)
	if err != nil {
		return nil
	}
	here := folderPrefix(b.Repo().Root, c.app.Dir)
	glance, _ := b.Glance(ctx)
	for _, l := range glance.Leases {
		if !anyone && l.Agent != glance.You {
			continue
		}
		for _, p := range l.Patterns {
			word, below := strings.CutPrefix(p, here)
			if !below || strings.HasPrefix(c.word, ":") || strings.IndexAny(word, "-:") == 0 {
				word = ":/" + p
			}
			choices = append(choices, choice{word, "held by " + l.Agent})
		}
	}
	return choices
}

// folderPrefix returns how the stored patterns inside dir begin.
func folderPrefix(root, dir string) string {
	dir, _ = filepath.Abs(dir)
	dir, _ = filepath.EvalSymlinks(dir)
	rel, err := filepath.Rel(root, dir)
	if err != nil || rel == "." {
		return ""
	}
	return pattern.Escape(filepath.ToSlash(rel)) + "/"
}

func (c completer) lessons(ctx context.Context) (o offer) {
	b, err := c.open(ctx)
	if err != nil {
		return o
	}
	all, _ := b.Lessons().List()
	for _, l := range all {
		o.choices = append(o.choices, choice{l.Slug, l.Title})
	}
	return o
}

// remotes leaves out their URLs, which can hold passwords.
func (c completer) remotes() (o offer) {
	repo, err := gitrepo.Find(cmp.Or(c.app.Dir, "."), c.app.Env)
	if err != nil {
		return o
	}
	config, err := repo.Config()
	if err != nil {
		return o
	}
	for key := range config.Settings() {
		rest, isRemote := strings.CutPrefix(key, "remote.")
		if name, isURL := strings.CutSuffix(rest, ".url"); isRemote && isURL {
			o.choices = append(o.choices, choice{word: name})
		}
	}
	return o
}
