// Package gitrepo finds a git repository, reads its worktrees, refs and
// configuration, and runs git in it.
//
// It answers from git's files where it can, because a subprocess costs more
// than all the rest of a hook, and asks git about whatever is unusual.
package gitrepo

import (
	"path/filepath"
	"strings"
	"sync"
)

// Repo is a repository as seen from one of its worktrees. Its paths are
// absolute, with symlinks resolved. It is safe for concurrent use.
type Repo struct {
	Worktree
	CommonDir string // what all worktrees share: objects, refs and config
	Format    Format

	env    []string
	index  string  // GIT_INDEX_FILE, if git named one for this worktree
	local  *Config // the repository's own file, without includes
	config func() (*Config, error)
	git    func() string
}

// Format says how a repository stores its objects and refs.
type Format struct {
	Hash       string // "sha1" or "sha256"
	Reftable   bool   // refs are not plain files, so only git can read them
	Unfamiliar bool   // it has a version or an extension that only git can judge
	// RefsElsewhere means that the refs need not be in the git folder, so no file there
	// shows when one moves. Reftable is then set too.
	RefsElsewhere bool
}

// In returns the same repository as seen from another of its worktrees.
func (r *Repo) In(w Worktree) *Repo {
	other := &Repo{Worktree: w, CommonDir: r.CommonDir, Format: r.Format, env: r.env, local: r.local, git: r.git}
	other.config = sync.OnceValues(other.loadConfig)
	return other
}

// Getenv returns a variable of the environment that Find was given.
func (r *Repo) Getenv(key string) string { return Getenv(r.env, key) }

// Environ returns the environment that Find was given, less what Detach strips.
func (r *Repo) Environ() []string { return Detach(r.env) }

// open reads what git reads before anything else: the repository's format.
func open(gitDir, commonDir string, env []string) (*Repo, error) {
	local, err := ReadConfig(filepath.Join(commonDir, "config"))
	if err != nil {
		return nil, err
	}
	r := &Repo{Worktree: Worktree{GitDir: gitDir}, CommonDir: commonDir, Format: formatOf(local, env), env: env, local: local}
	if gitDir != commonDir {
		r.ID = filepath.Base(gitDir)
	}
	r.git = sync.OnceValue(func() string { return lookGit(env) })
	return r.In(r.Worktree), nil
}

func formatOf(local *Config, env []string) Format {
	version, _ := local.Get("core.repositoryformatversion")
	f := Format{Hash: "sha1", Unfamiliar: version != "" && version != "0" && version != "1"}
	for _, e := range local.entries {
		extension, ok := strings.CutPrefix(e.key, "extensions.")
		if !ok {
			continue
		}
		switch extension {
		case "objectformat":
			f.Hash = e.value
		case "refstorage":
			f.Reftable = e.value != "files"
			f.RefsElsewhere = f.Reftable && e.value != "reftable" // such as files:///srv/refs
		case "partialclone", "preciousobjects", "relativeworktrees", "worktreeconfig":
		default:
			f.Unfamiliar = true
		}
	}
	if overridesRefStorage(env) {
		f.Reftable, f.RefsElsewhere = true, true
	}
	return f
}
