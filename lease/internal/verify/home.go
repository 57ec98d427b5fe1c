package verify

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// homeOf returns the folder that has a repository's scratch checkout, results and logs.
// It is outside the repository, or builds would pick up the go.work or the node_modules
// of the folders above, and some test runners skip all that is under a .git.
func homeOf(repo *gitrepo.Repo) (memo.Folder, error) {
	cache, err := os.UserCacheDir()
	if chosen := repo.Getenv("XDG_CACHE_HOME"); filepath.IsAbs(chosen) {
		cache, err = chosen, nil
	}
	if err != nil {
		return "", fmt.Errorf("there is no folder for the scratch checkout: %w", err)
	}
	sum := sha256.Sum256([]byte(repo.CommonDir))
	return memo.Folder(filepath.Join(cache, "git-dibs", "verify", hex.EncodeToString(sum[:8]))), nil
}

// Destroy removes a repository's scratch checkout, results and logs.
func Destroy(repo *gitrepo.Repo) error {
	home, err := homeOf(repo)
	if err != nil {
		return nil //nolint:nilerr // then there is none
	}
	// Some builds leave folders that cannot be written, and so cannot be emptied.
	_ = filepath.WalkDir(string(home), func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(string(home))
}
