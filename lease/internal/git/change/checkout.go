package change

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/tether"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// CheckOut makes the files in dir those of a commit, and keeps only ignored ones besides.
// The commit may be in a folder of extra objects. No one else may be using dir.
//
// The folder is a repository of its own that borrows repo's objects, and no worktree of
// it. So git's commands work there, and cannot reach the user's branches or settings.
func CheckOut(ctx context.Context, repo *gitrepo.Repo, dir, commit, extraObjects string) error {
	gitDir := filepath.Join(dir, ".git")
	if err := borrow(ctx, repo, gitDir, commit, extraObjects); err != nil {
		return err
	}
	index := filepath.Join(gitDir, "index")
	// This is repo's own git, so that its filters and its ignore rules apply.
	var printed bytes.Buffer
	run := func(args ...string) error {
		cmd := repo.In(gitrepo.Worktree{Root: dir, GitDir: repo.GitDir}).Command(ctx, append([]string{
			"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c", "core.ignoreStat=false",
		}, args...)...)
		var said strings.Builder
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+index, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+git.QuotePath(extraObjects))
		cmd.Env = append(cmd.Env, "GIT_LITERAL_PATHSPECS=0")
		cmd.Stdout, cmd.Stderr = &printed, &said
		if err := tether.Run(cmd); err != nil {
			return fmt.Errorf("cannot prepare the scratch checkout %s: %s (%w)", dir, strings.TrimSpace(said.String()), err)
		}
		return nil
	}
	_ = os.Remove(index + ".lock") // of a run that was killed
	read := []string{"read-tree", "--reset", "-u", "--no-recurse-submodules", commit}
	// Git rewrites no file for a change of its attributes alone, such as of its line endings.
	record := filepath.Join(gitDir, "attributes-in-use")
	inUse, _ := os.ReadFile(record)
	listAttributes := func() error {
		printed.Reset()
		return run("ls-files", "--stage", "--", "*.gitattributes")
	}
	if err := cmp.Or(run(read...), listAttributes()); ctx.Err() == nil && (err != nil || !bytes.Equal(printed.Bytes(), inUse)) {
		_, _ = os.Remove(index), os.WriteFile(record, []byte("unknown"), 0o666)
		if err := cmp.Or(run(read...), listAttributes()); err != nil {
			return err
		}
		if err := os.WriteFile(record, printed.Bytes(), 0o666); err != nil {
			return err
		}
	}
	return run("clean", "-ffdq")
}

// borrow writes a git folder that has repo's objects and tags, and a detached HEAD.
func borrow(ctx context.Context, repo *gitrepo.Repo, gitDir, commit, extraObjects string) error {
	tags, err := repo.Git(ctx, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
	if err != nil {
		return err
	}
	files := map[string]string{
		"HEAD":                    commit + "\n",
		"config":                  "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = " + repo.Format.Hash + "\n[gc]\nauto = 0\n",
		"packed-refs":             string(tags),
		"objects/info/alternates": git.QuotePath(filepath.Join(repo.CommonDir, "objects")) + "\n" + git.QuotePath(extraObjects),
	}
	if shallow, err := os.ReadFile(filepath.Join(repo.CommonDir, "shallow")); err == nil {
		files["shallow"] = string(shallow)
	}
	err = errors.Join(os.MkdirAll(filepath.Join(gitDir, "objects", "info"), 0o700), os.MkdirAll(filepath.Join(gitDir, "refs"), 0o700))
	for name, content := range files {
		err = cmp.Or(err, os.WriteFile(filepath.Join(gitDir, name), []byte(content), 0o666))
	}
	return err
}
