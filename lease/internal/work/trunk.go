package work

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// ErrNoTrunk means that there is no branch for work to land on.
var ErrNoTrunk = errors.New("no trunk branch found: name it with 'git config dibs.trunk <branch>'")

const (
	localPrefix  = "refs/heads/"
	remotePrefix = "refs/remotes/"
)

// findTrunks returns the trunk's local and remote-tracking branches. Both
// count, because some teams merge in a clone and others on the server.
func findTrunks(ctx context.Context, repo *gitrepo.Repo, setting string) ([]*side, error) {
	if setting != "" {
		name := strings.TrimPrefix(strings.TrimPrefix(setting, localPrefix), remotePrefix)
		if remote, branch, ok := strings.Cut(name, "/"); ok {
			trunks, err := trunkPair(ctx, repo, remote, branch)
			if err != nil || slices.ContainsFunc(trunks, func(s *side) bool { return s.remote }) {
				return trunks, err
			}
		}
		return trunkPair(ctx, repo, remoteOf(repo, name), name)
	}
	remote := defaultRemote(repo)
	head, err := repo.Symref(ctx, remotePrefix+remote+"/HEAD")
	if err != nil {
		return nil, err
	}
	names := []string{"main", "master"}
	if name, ok := strings.CutPrefix(head, remotePrefix+remote+"/"); ok {
		names = slices.Insert(names, 0, name)
		if renamed := renamedTo(ctx, repo, remote, name); renamed != "" {
			return renamedPair(ctx, repo, remote, name, renamed)
		}
	}
	for _, name := range names {
		if trunks, err := trunkPair(ctx, repo, remoteOf(repo, name), name); err != nil || trunks != nil {
			return trunks, err
		}
	}
	return nil, nil
}

func trunkPair(ctx context.Context, repo *gitrepo.Repo, remote, branch string) ([]*side, error) {
	var trunks []*side
	for _, s := range []side{{branch: branch}, {branch: remote + "/" + branch, remote: true}} {
		prefix := localPrefix
		if s.remote {
			prefix = remotePrefix
		}
		tip, err := repo.Resolve(ctx, prefix+s.branch)
		if err != nil {
			return nil, err
		}
		if tip != "" {
			s.tip, s.trunk = tip, true
			trunks = append(trunks, &s)
		}
	}
	return trunks, nil
}

func remoteOf(repo *gitrepo.Repo, branch string) string {
	if config, err := repo.Config(); err == nil {
		if remote, _ := config.Get("branch." + branch + ".remote"); remote != "" && remote != "." {
			return remote
		}
	}
	return defaultRemote(repo)
}

// defaultRemote is origin, unless the only remote has another name.
func defaultRemote(repo *gitrepo.Repo) string {
	if remotes, _ := os.ReadDir(filepath.Join(repo.CommonDir, remotePrefix)); len(remotes) == 1 && remotes[0].IsDir() {
		return remotes[0].Name()
	}
	return "origin"
}

// destinations returns where the work of a branch lands. Work that is done on
// the local trunk itself has landed once it is pushed.
func (r *reader) destinations(branch string) []*side {
	if len(r.trunks) == 2 && branch == r.trunks[0].branch {
		return r.trunks[1:]
	}
	return r.trunks
}

// leadingTrunks leaves out a trunk that the other one contains.
func (r *reader) leadingTrunks(ctx context.Context) ([]*side, error) {
	if len(r.trunks) < 2 {
		return r.trunks, nil
	}
	local, remote := r.trunks[0], r.trunks[1]
	base, err := r.history.MergeBase(ctx, local.tip, []string{remote.tip})
	switch base {
	case remote.tip:
		return []*side{local}, nil
	case local.tip:
		return []*side{remote}, nil
	}
	return r.trunks, err
}

// A Trunk is the branch where work lands.
type Trunk struct {
	Branch string // such as "main", which need not exist in this clone
	Remote string // which need not exist
	// Leading is the local branch, unless the remote-tracking one is ahead of it.
	Leading Piece
}

// FindTrunk returns trunk, or [ErrNoTrunk].
func (f *Finder) FindTrunk(ctx context.Context) (Trunk, error) {
	r, err := f.open(ctx)
	if err != nil {
		return Trunk{}, err
	}
	defer r.close()
	leading, err := r.trunkPieces(ctx)
	if err != nil || len(leading) == 0 {
		return Trunk{}, cmp.Or(err, ErrNoTrunk)
	}
	t := Trunk{Branch: leading[0].LocalName(), Leading: leading[0]}
	t.Remote = remoteOf(f.Repo, t.Branch)
	if last := r.trunks[len(r.trunks)-1]; last.remote {
		t.Remote = strings.TrimSuffix(last.branch, "/"+t.Branch)
	}
	return t, nil
}
