package git

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Branch is a local or remote-tracking branch.
type Branch struct {
	Ref, Tip  string
	Committed time.Time
}

// Branches returns every local and remote-tracking branch.
func Branches(ctx context.Context, repo *gitrepo.Repo) (branches []Branch, _ error) {
	out, err := output(command(ctx, repo, "for-each-ref", "--format=%(refname) %(objectname) %(committerdate:unix) %(symref)", "refs/heads", "refs/remotes"))
	for line := range strings.Lines(out) {
		if fields := strings.Fields(line); len(fields) == 3 { // a symbolic ref has a fourth
			seconds, _ := strconv.ParseInt(fields[2], 10, 64)
			branches = append(branches, Branch{fields[0], fields[1], time.Unix(seconds, 0)})
		}
	}
	return branches, err
}

// A RefStamp changes whenever a branch, or a worktree's HEAD, may have moved, or a
// worktree has come, gone or moved.
//
// Git moves a ref by renaming a file into its folder, so the folders' times show that
// without a look at each of thousands of refs. A stamp has the repository's path,
// and then a line for each folder or file: its name, a tab, and its time or its content.
type RefStamp string

// StampRefs returns the stamp of the refs as they are. Read them after this call.
func StampRefs(repo *gitrepo.Repo) RefStamp {
	names := []string{"HEAD", "packed-refs", "refs", "reftable", "worktrees"}
	for _, top := range []string{"refs/heads", "refs/remotes"} {
		_ = fs.WalkDir(os.DirFS(repo.CommonDir), top, func(name string, d fs.DirEntry, err error) error {
			if err == nil && d.IsDir() {
				names = append(names, name)
			}
			return nil
		})
	}
	linked, _ := os.ReadDir(filepath.Join(repo.CommonDir, "worktrees"))
	for _, w := range linked {
		if names = append(names, "worktrees/"+w.Name()+"/HEAD", "worktrees/"+w.Name()+"/gitdir"); repo.Format.Reftable {
			names = append(names, "worktrees/"+w.Name()+"/reftable")
		}
	}
	var stamp strings.Builder
	stamp.WriteString(repo.CommonDir + "\n")
	for _, name := range names {
		value, changed := stampOf(repo, name)
		// A second change within one tick of the file system's clock would not show.
		switch age := time.Since(changed).Abs(); {
		case changed.Nanosecond() == 0 && age < 3*time.Second: // too long a tick to wait for
			value = "unsettled"
		case age < clockTick:
			time.Sleep(clockTick - age)
		}
		stamp.WriteString(name + "\t" + value + "\n")
	}
	return RefStamp(stamp.String())
}

const clockTick = 12 * time.Millisecond

// Current reports whether nothing has moved since s was taken. It runs no git.
func (s RefStamp) Current(repo *gitrepo.Repo) bool {
	if repo.Format.RefsElsewhere {
		return false
	}
	lines, here := strings.CutPrefix(string(s), repo.CommonDir+"\n")
	for line := range strings.Lines(lines) {
		name, was, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if value, _ := stampOf(repo, name); value != was {
			return false
		}
	}
	return here
}

func stampOf(repo *gitrepo.Repo, name string) (value string, changed time.Time) {
	if path.Base(name) == "HEAD" {
		return strings.TrimSpace(read(gitrepo.Worktree{GitDir: repo.CommonDir}, name)), changed
	}
	info, err := os.Stat(filepath.Join(repo.CommonDir, name))
	if err != nil {
		return "", changed
	}
	return strconv.FormatInt(info.ModTime().UnixNano(), 36), info.ModTime()
}
