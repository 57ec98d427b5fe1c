package change

import (
	"context"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// Identity returns who git would say has made a commit, and how it would sign it.
func Identity(ctx context.Context, repo *gitrepo.Repo) (all string) {
	for _, role := range []string{"GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"} {
		ident, _ := line(repo.Command(ctx, "var", role)) // without one, making a commit says so
		who, _, _ := strings.Cut(ident, ">")
		all += who + "\n"
	}
	if config, err := repo.Config(); err == nil && config.Bool("commit.gpgSign") {
		for key, value := range config.Settings() {
			if strings.HasPrefix(key, "gpg.") || strings.EqualFold(key, "user.signingKey") {
				all += key + "=" + value + "\n"
			}
		}
		all += "signed"
	}
	return all
}

// A Commit is one that is to be made, or to be copied.
type Commit struct {
	ID, Tree string
	Parents  []string
	Message  string
	Author   string // as in "Ann <ann@example.com>"; only for showing

	authorEnv []string // nil for the user
}

// Make stores c with the user's identity and signing settings, and returns its id.
func (c Commit) Make(ctx context.Context, repo *gitrepo.Repo) (string, error) {
	config, err := repo.Config()
	if err != nil {
		return "", err
	}
	if config.Bool("commit.gpgSign") {
		return c.make(ctx, repo, "--gpg-sign")
	}
	return c.make(ctx, repo, "--no-gpg-sign")
}

func (c Commit) make(ctx context.Context, repo *gitrepo.Repo, signing string) (string, error) {
	cmd := repo.Command(ctx, "commit-tree", signing, c.Tree)
	for _, parent := range c.Parents {
		cmd.Args = append(cmd.Args, "-p", parent)
	}
	cmd.Env, cmd.Stdin = append(cmd.Env, c.authorEnv...), strings.NewReader(c.Message)
	return line(cmd)
}

// Pick merges what c changed into a tree, as git cherry-pick would.
func (c Commit) Pick(ctx context.Context, repo *gitrepo.Repo, tree string) *git.Merge {
	// Git merges from the common parent, so the tree is given c's.
	beside, err := Commit{Tree: tree, Parents: c.Parents}.make(ctx, repo, "--no-gpg-sign")
	if err != nil {
		return &git.Merge{Err: err}
	}
	return git.MergeInto(ctx, repo, beside, c.ID)
}

// Since returns the commits that tip has and base lacks, each after its parents.
func Since(ctx context.Context, repo *gitrepo.Repo, base, tip string) (commits []Commit, _ error) {
	const fields = 7
	out, err := repo.Git(ctx, "rev-list", "--reverse", "--topo-order", "--no-commit-header", "--date=raw",
		"--format=%H%x00%T%x00%P%x00%an%x00%ae%x00%ad%x00%B%x00", tip, "^"+base, "--")
	for f := range slices.Chunk(strings.Split(string(out), "\x00"), fields) {
		if len(f) == fields {
			commits = append(commits, Commit{
				ID: strings.TrimSpace(f[0]), Tree: f[1], Parents: strings.Fields(f[2]), Message: f[6], Author: f[3] + " <" + f[4] + ">",
				authorEnv: []string{"GIT_AUTHOR_NAME=" + f[3], "GIT_AUTHOR_EMAIL=" + f[4], "GIT_AUTHOR_DATE=@" + f[5]},
			})
		}
	}
	return commits, err
}
