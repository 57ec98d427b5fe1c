package hooks

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/hooks/internal/client"
	"github.com/git-dibs/git-dibs/hooks/internal/shell"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// maxListed is the most files by which a folder is replaced. A larger folder is
// judged as a whole, and none of it is claimed.
const maxListed = 1000

// effects are what a tool does. Its writes have absolute paths.
type effects struct {
	shell.Effects
	writes  []board.Write
	command *board.Command // nil if it writes nothing else
}

func (g *guard) effects(ctx context.Context) (e effects) {
	tool := g.event.Tool
	for _, w := range tool.Writes {
		if tool.Loose {
			w.Path = g.seek(ctx, w.Path)
		}
		e.writes = append(e.writes, board.Write{Path: gitrepo.PathFrom(g.opts.Dir, g.expandHome(w.Path)), Entry: w.Entry})
	}
	if tool.Command == "" {
		if tool.CanWrite && len(e.writes) == 0 {
			e.command = new(board.Command)
		}
		return e
	}
	world := shell.World{Getenv: g.getenv, Alias: g.gitAlias}
	e.Effects = shell.Analyze(tool.Command, gitrepo.PathFrom(g.opts.Dir, tool.Dir), world, dialects(g.event, runtime.GOOS, g.getenv("SHELL"))...)
	e.command = commandOf(tool, e.Effects)
	for _, w := range e.Writes {
		items := g.itemize(ctx, board.Write(w))
		if e.writes = append(e.writes, items...); len(items) == 1 && isFolder(items[0].Path) {
			e.AtRisk = append(e.AtRisk, items[0].Path)
		}
	}
	if g.event.Moment == client.AfterTool && !g.event.AdviseLate {
		return e // only the guards need the rest, which takes git to find
	}
	for _, p := range e.Picks {
		picked := g.picked(ctx, p)
		if len(picked) > maxListed {
			picked, e.GaveUp = picked[:maxListed], shell.TooManyPicked
		}
		e.writes = append(e.writes, picked...)
	}
	e.Discards = g.withWorktrees(ctx, e.Effects)
	return e
}

func commandOf(tool client.Tool, e shell.Effects) *board.Command {
	if e.Reach == shell.Reads {
		return nil
	}
	return &board.Command{
		ID:         fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(tool.Command))),
		OnlyUndoes: e.Reach == shell.Undoes,
		Background: tool.Background || e.Background,
		Commits:    e.Commits,
		Discards:   e.MayUndo(),
		Branch:     e.Destination,
		Dirs:       e.Dirs,
		Switches:   e.Switches,
		Stashes:    slices.ContainsFunc(e.Stashes, func(s shell.StashStep) bool { return s.Push != nil }),
	}
}

func (g *guard) gitAlias(dir, name string) (alias string) {
	if repo, _ := g.checkout(checkoutOf(dir)); repo != nil {
		if config, err := repo.Config(); err == nil {
			alias, _ = config.Get("alias." + name)
		}
	}
	return alias
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// picked asks git which files a command of its own would write. If git refuses
// the question, it will refuse the command too.
func (g *guard) picked(ctx context.Context, p shell.Pick) (writes []board.Write) {
	repo, _ := g.checkout(checkoutOf(p.Dir))
	if repo == nil {
		return nil
	}
	names, _ := repo.Files(ctx, gitrepo.FileQuery{Dir: p.Dir, Pathspecs: p.Pathspecs, Tracked: p.Source == "", From: p.Source, Removed: p.Removes})
	for _, name := range names {
		writes = append(writes, board.Write{Path: filepath.Join(repo.Root, name), Entry: true})
	}
	return writes
}

// expandHome reads "~/" as the clients' file tools do.
func (g *guard) expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return gitrepo.PathFrom(cmp.Or(g.getenv("HOME"), g.getenv("USERPROFILE")), rest)
	}
	return path
}

// seek finds the file that a loose tool takes a missing one to mean: the only
// one whose path ends that way.
func (g *guard) seek(ctx context.Context, path string) string {
	if _, err := os.Lstat(gitrepo.PathFrom(g.opts.Dir, path)); err == nil || filepath.IsAbs(path) {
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

// itemize replaces a folder that is being removed by the files in it. Otherwise a
// claim on "**/*.js" would stop the removal of any folder, node_modules included.
func (g *guard) itemize(ctx context.Context, w board.Write) []board.Write {
	if !isFolder(w.Path) {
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
		names, err := repo.Files(ctx, gitrepo.FileQuery{Dir: dir, Tracked: true, Untracked: true})
		for _, name := range names {
			files = append(files, filepath.Join(repo.Root, name))
		}
		return err
	})
	return files
}
