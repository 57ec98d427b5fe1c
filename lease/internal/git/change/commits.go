package change

import (
	"cmp"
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

// Copied returns the commits of tip whose changes base has in other commits: as a rebase
// leaves them, or as a squash that names them does.
func Copied(ctx context.Context, repo *gitrepo.Repo, base, tip string) (map[string]bool, error) {
	marks, err := repo.Git(ctx, "rev-list", "--cherry-mark", "--right-only", base+"..."+tip, "--")
	squashes, squashErr := repo.Git(ctx, "rev-list", "--no-commit-header", "--format=%B", "--grep=^Squashed commit", base, "^"+tip, "--")
	copied := map[string]bool{}
	for text := range strings.Lines(string(marks) + string(squashes)) {
		for _, prefix := range []string{"=", "commit "} {
			if id, ok := strings.CutPrefix(strings.TrimRight(text, "\n"), prefix); ok {
				copied[id] = true
			}
		}
	}
	return copied, cmp.Or(err, squashErr)
}

// MergeSince merges tip into a commit as if that had merged an earlier commit of tip's.
func (c Commit) MergeSince(ctx context.Context, repo *gitrepo.Repo, earlier, tip string) *git.Merge {
	merged, err := Commit{Tree: c.Tree, Parents: []string{c.ID, earlier}}.make(ctx, repo, "--no-gpg-sign")
	if err != nil {
		return &git.Merge{Err: err}
	}
	return git.MergeInto(ctx, repo, merged, tip)
}
