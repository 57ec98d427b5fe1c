package unmerged

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// command prepares git so that a partial clone fails on a missing object
// instead of fetching it.
func command(ctx context.Context, repo *gitrepo.Repo, args ...string) *exec.Cmd {
	cmd := repo.Command(ctx, args...)
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "LC_ALL=C")
	return cmd
}

func output(cmd *exec.Cmd) (string, error) {
	out, err := gitrepo.Output(cmd)
	return string(out), err
}

// answeredNo reports the exit status by which git says "none" or "conflict".
func answeredNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// records splits the output of a command that was given -z.
func records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}

// query runs a git command that names commits by id only. Its answer can then
// never change, and is kept on disk.
func (v *view) query(ctx context.Context, args ...string) (string, error) {
	sum := sha256.Sum256([]byte(v.shallow + "\x00" + strings.Join(args, "\x00")))
	key := hex.EncodeToString(sum[:16])
	once, _ := v.answers.LoadOrStore(key, sync.OnceValues(func() (string, error) {
		if out, ok := v.recall(key); ok {
			return out, nil
		}
		out, err := output(command(ctx, v.Repo, args...))
		if err != nil && (args[0] != "merge-base" || !answeredNo(err) || ctx.Err() != nil) {
			return "", err
		}
		v.remember(key, out)
		return out, nil
	}))
	return once.(func() (string, error))()
}

func shallowStamp(repo *gitrepo.Repo) string {
	edge, err := os.ReadFile(filepath.Join(repo.CommonDir, "shallow"))
	if err != nil {
		return ""
	}
	return checksum(string(edge))
}

// checksum starts each cache entry. Without it, a file that a crash had cut
// short would read as "nothing changed".
func checksum(text string) string {
	return fmt.Sprintf("%08x", crc32.Checksum([]byte(text), crc32.IEEETable))
}

func (s *Survey) cacheFolder() string { return filepath.Join(s.CacheDir, "unmerged") }

func (s *Survey) recall(key string) (string, bool) {
	if s.CacheDir == "" {
		return "", false
	}
	entry, _ := os.ReadFile(filepath.Join(s.cacheFolder(), key))
	sum, out, ok := strings.Cut(string(entry), "\n")
	return out, ok && sum == checksum(out)
}

// remember ignores failure. It needs no rename either, as racing writers write
// the same bytes and the checksum turns away a reader who comes too early.
func (s *Survey) remember(key, out string) {
	if s.CacheDir == "" || os.MkdirAll(s.cacheFolder(), 0o777) != nil {
		return
	}
	_ = os.WriteFile(filepath.Join(s.cacheFolder(), key), []byte(checksum(out)+"\n"+out), 0o666)
	if strings.HasPrefix(key, "00") { // one write in 256
		s.sweep()
	}
}

// sweep removes old entries. Most are of no use once either side has committed.
func (s *Survey) sweep() {
	entries, _ := os.ReadDir(s.cacheFolder())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && s.Now.Sub(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(s.cacheFolder(), entry.Name()))
		}
	}
}
