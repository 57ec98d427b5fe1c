package hooks

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/hooks/internal/shell"
	"github.com/git-dibs/git-dibs/lease/board"
)

// maxListed is the most files for which a folder stands. A larger one is judged
// whole, and claims nothing.
const maxListed = 1000

func (g *guard) beforeTool(ctx context.Context) error {
	writes, sweeps := g.effects(ctx)
	// Sweeps claim nothing, so they go first: a tool that is denied leaves no claim.
	for _, s := range sweeps {
		if g.attempt(func() error { return g.guardSweep(ctx, s) }); g.denial != "" {
			return nil
		}
	}
	g.includeOwners(ctx, writes)
	advised := true
	for _, b := range g.boards {
		g.attempt(func() error {
			verdict, err := b.Edit(ctx, writes...)
			g.rule(verdict, editing)
			advised = advised && verdict.Advised
			return err
		})
		if g.denial != "" {
			return nil
		}
	}
	if g.event.AdviseLate {
		g.postpone()
	} else if !advised {
		g.advise(ctx, writes)
	}
	return nil
}

func (g *guard) afterTool(ctx context.Context) error {
	if !g.event.AdviseLate {
		return nil
	}
	writes, sweeps := g.effects(ctx)
	if len(writes) == 0 && len(sweeps) == 0 {
		return nil
	}
	g.includeOwners(ctx, writes)
	g.tellPostponed()
	g.advise(ctx, writes)
	return g.recordUnhooked(ctx, sweeps)
}

// rule acts on a verdict. Under dibs.guard=warn its findings are only mentioned.
func (g *guard) rule(v board.Verdict, a act) {
	if v.Blocked {
		g.denial = a.denial(v, g.opts.Now())
	} else {
		g.told = append(g.told, labelled("warning", a.findings(v, g.opts.Now()))...)
	}
}

func (g *guard) advise(ctx context.Context, writes []board.Write) {
	if len(writes) == 0 {
		return
	}
	for _, b := range g.boards {
		g.attempt(func() error {
			advice, err := b.Advise(ctx, writes...)
			g.told = append(g.told, adviceLines(advice)...)
			return err
		})
	}
}

// postponed is the memo of warnings from before a tool, which the board gives
// only once, for a client that takes none until after it.
const postponed = "postponed"

func (g *guard) postpone() {
	if len(g.told) > 0 {
		path := memo(g.boards[0].Repo(), postponed, g.event.Session)
		keep(path, recall(path)+strings.Join(g.told, "\n")+"\n")
		g.told = nil
	}
}

func (g *guard) tellPostponed() {
	if len(g.boards) > 0 {
		path := memo(g.boards[0].Repo(), postponed, g.event.Session)
		if text := recall(path); text != "" && os.Remove(path) == nil {
			g.told = append(g.told, strings.TrimSpace(text))
		}
	}
}

// effects returns what the tool writes, by absolute paths, and what it has git sweep up.
func (g *guard) effects(ctx context.Context) (writes []board.Write, _ []shell.Sweep) {
	tool := g.event.Tool
	for _, w := range tool.Writes {
		if tool.Loose {
			w.Path = g.seek(ctx, w.Path)
		}
		writes = append(writes, board.Write{Path: from(g.opts.Dir, g.expandHome(w.Path)), Entry: w.Entry})
	}
	if tool.Command == "" {
		return writes, nil
	}
	effects := shell.Analyze(tool.Command, from(g.opts.Dir, tool.Dir), g.getenv)
	for _, w := range effects.Writes {
		writes = append(writes, g.itemize(ctx, board.Write(w))...)
	}
	for _, p := range effects.Picks {
		writes = append(writes, g.picked(ctx, p)...)
	}
	return writes, g.withWorktrees(ctx, effects)
}

// picked asks git which files a command of its own would write. If git refuses
// the question, it will refuse the command too.
func (g *guard) picked(ctx context.Context, p shell.Pick) (writes []board.Write) {
	repo, _ := g.checkout(checkoutOf(p.Dir))
	if repo == nil {
		return nil
	}
	query := []string{"ls-files", "-z", "--full-name"}
	if p.Source != "" {
		query = []string{"diff-index", "-z", "--cached", "--name-only"}
		if !p.Removes {
			query = append(query, "--diff-filter=a")
		}
		query = append(query, "--end-of-options", p.Source)
	}
	names, _ := listFrom(ctx, repo, p.Dir, slices.Concat(query, []string{"--"}, p.Pathspecs)...)
	for _, name := range names[:min(len(names), maxListed)] {
		writes = append(writes, board.Write{Path: filepath.Join(repo.Root, name), Entry: true})
	}
	return writes
}

// expandHome reads "~/" as the clients' file tools do.
func (g *guard) expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return from(g.getenv("HOME"), rest)
	}
	return path
}

// seek finds the file that a loose tool takes a missing one to mean: the only
// one whose path ends that way.
func (g *guard) seek(ctx context.Context, path string) string {
	if _, err := os.Lstat(from(g.opts.Dir, path)); err == nil || filepath.IsAbs(path) {
		return path
	}
	var found []string
	for _, file := range g.filesIn(ctx, g.opts.Dir) {
		if strings.HasSuffix(file, string(filepath.Separator)+filepath.Clean(path)) {
			found = append(found, file)
		}
	}
	if len(found) != 1 {
		return path
	}
	return found[0]
}

// itemize replaces a folder that goes by the files that go with it. Otherwise a
// claim on "**/*.js" would stop the removal of any folder, node_modules included.
func (g *guard) itemize(ctx context.Context, w board.Write) []board.Write {
	if info, err := os.Lstat(w.Path); err != nil || !info.IsDir() {
		return []board.Write{w}
	}
	if _, err := os.Lstat(filepath.Join(w.Path, ".git")); err == nil {
		return []board.Write{w} // a whole checkout, which the board knows what to make of
	}
	files := g.filesIn(ctx, w.Path)
	if len(files) > maxListed {
		return []board.Write{w}
	}
	writes := make([]board.Write, len(files))
	for i, file := range files {
		writes[i] = board.Write{Path: file, Entry: true}
	}
	return writes
}

// filesIn lists the files under a folder that git does not ignore.
func (g *guard) filesIn(ctx context.Context, dir string) (files []string) {
	g.attempt(func() error {
		dir, err := filepath.EvalSymlinks(dir)
		if err != nil {
			return err
		}
		repo, err := g.checkout(checkoutOf(dir))
		if repo == nil || err != nil {
			return err
		}
		// "rm -rf node_modules/*" would otherwise run git a thousand times.
		if rel, err := filepath.Rel(repo.Root, dir); err == nil && filepath.IsLocal(rel) {
			if ignored, _ := repo.Ignored(ctx, filepath.ToSlash(rel)); ignored {
				return nil
			}
		}
		names, err := listFrom(ctx, repo, dir, "ls-files", "-z", "--full-name", "--cached", "--others", "--exclude-standard")
		for _, name := range names {
			files = append(files, filepath.Join(repo.Root, name))
		}
		return err
	})
	return files
}
