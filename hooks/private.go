package hooks

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// privateFile names a file in the folder that may be deleted at any time.
func privateFile(repo *gitrepo.Repo, name string) string {
	return filepath.Join(repo.CommonDir, "dibs", name)
}

// memo names a private file in which one hook of a session leaves word for a later one.
func memo(repo *gitrepo.Repo, topic string, s board.Session) string {
	sum := sha256.Sum256([]byte(s.ID))
	return privateFile(repo, filepath.Join("memos", topic+"-"+hex.EncodeToString(sum[:8])))
}

// keep writes a private file, if the repository can be written.
func keep(path, text string) {
	_ = os.MkdirAll(filepath.Dir(path), 0o777)
	_ = os.WriteFile(path, []byte(text), 0o666)
}

// recall returns what a private file holds, or "".
func recall(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}
