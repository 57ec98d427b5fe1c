package hooks

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/git-dibs/git-dibs/hooks/install"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// setUpWorktree puts back the personal files that the session's worktree has lost,
// for the sake of the next agent there.
func (g *guard) setUpWorktree(ctx context.Context) {
	executable, _ := os.Executable() // without it, hooks rely on PATH
	in, err := install.New(g.home.Repo(), executable)
	if err == nil {
		err = in.SetUpWorktree(ctx)
		for _, step := range in.Report().Todo {
			g.shown = append(g.shown, "git-dibs: "+prose.Line(step))
		}
	}
	if err != nil {
		g.fail(fmt.Errorf("could not set up this worktree: %w", err))
	}
}

// setUpAfterClean goes by the word alone, so that 'make clean' counts like 'git clean -x'.
func (g *guard) setUpAfterClean(ctx context.Context) {
	if g.home != nil && strings.Contains(g.event.Tool.Command, "clean") {
		g.setUpWorktree(ctx)
	}
}
