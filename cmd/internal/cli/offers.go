package cli

// These are the completions that commands and flags name. Pressing Tab must not
// wait for a remote, use up a notice or print an error. So they read only what
// is in this clone, and on any failure they offer nothing.

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/git-dibs/git-dibs/hooks/install"
	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

func offerFiles(context.Context, completer) offer { return offer{files: true} }

func offerWords(words ...string) completion {
	return func(context.Context, completer) (o offer) {
		for _, w := range words {
			o.choices = append(o.choices, choice{word: w})
		}
		return o
	}
}

// firstOnly limits a completion to a command's first argument.
func firstOnly(complete completion) completion {
	return func(ctx context.Context, c completer) offer {
		if c.flags.NArg() > 0 {
			return offer{}
		}
		return complete(ctx, c)
	}
}

func offerCommands(_ context.Context, c completer) offer { return subcommands(c.flags.Args()) }

func offerTargets(ctx context.Context, c completer) offer {
	return c.run(ctx, offerWords(install.Targets()...))
}

func offerPaths(ctx context.Context, c completer) offer {
	return offer{choices: c.heldPatterns(ctx, true), files: true}
}

// offerPathsThenCommand offers only files after "--", where a command line begins.
func offerPathsThenCommand(ctx context.Context, c completer) offer {
	if c.flags.ArgsLenAtDash() >= 0 {
		return offerFiles(ctx, c)
	}
	return offerPaths(ctx, c)
}

func offerReleasable(ctx context.Context, c completer) offer {
	return offer{choices: c.heldPatterns(ctx, c.flags.Changed("force"))}
}

func (c completer) open(ctx context.Context) (*board.Board, error) {
	return board.Open(ctx, board.Options{Dir: c.app.Dir, Env: c.app.Env, Agent: c.app.agent, Now: c.app.Now})
}

func offerAgents(ctx context.Context, c completer) (o offer) {
	b, err := c.open(ctx)
	if err != nil {
		return o
	}
	summary, _ := b.Glance(ctx)
	for _, agent := range summary.Agents {
		o.choices = append(o.choices, choice{agent.Name, agent.Branch})
	}
	return o
}

// offerResources offers those that someone holds.
func offerResources(ctx context.Context, c completer) (o offer) {
	b, err := c.open(ctx)
	if err != nil {
		return o
	}
	summary, _ := b.Glance(ctx)
	for _, l := range summary.Leases {
		for _, p := range l.Patterns {
			if r, ok := lease.ResourceOf(p); ok {
				o.choices = append(o.choices, choice{r.String(), "held by " + l.Agent})
			}
		}
	}
	return o
}

// heldPatterns returns the patterns that the caller holds, or that anyone does,
// as they would be typed in the current folder.
func (c completer) heldPatterns(ctx context.Context, anyone bool) (choices []choice) {
	b, err := c.open(ctx)
	if err != nil {
		return nil
	}
	here := folderPrefix(b.Repo().Root, c.app.Dir)
	summary, _ := b.Glance(ctx)
	for _, l := range summary.Leases {
		if !anyone && l.Agent != summary.You {
			continue
		}
		for _, p := range l.Patterns {
			if _, isResource := lease.ResourceOf(p); isResource {
				continue
			}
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

func offerLessons(ctx context.Context, c completer) (o offer) {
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

// offerRemotes leaves out their URLs, which can hold passwords.
func offerRemotes(_ context.Context, c completer) (o offer) {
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

func offerBranches(ctx context.Context, c completer) (o offer) {
	repo, err := gitrepo.Find(cmp.Or(c.app.Dir, "."), c.app.Env)
	if err != nil {
		return o
	}
	for _, folder := range []string{"refs/heads/", "refs/remotes/"} {
		refs, _ := repo.Refs(ctx, folder)
		for _, ref := range refs {
			o.choices = append(o.choices, choice{word: strings.TrimPrefix(ref, folder)})
		}
	}
	return o
}
