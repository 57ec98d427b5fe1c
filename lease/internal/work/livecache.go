package work

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// Every edit reads the cache of live work, so it is in a form that needs no parsing:
// strings, each after its length and a colon.

func (live Live) encode() (data []byte) {
	add := func(fields ...string) {
		for _, f := range fields {
			data = fmt.Appendf(data, "%d:%s", len(f), f)
		}
	}
	add(string(live.Refs), strconv.Itoa(len(live.Pieces)))
	for _, p := range live.Pieces {
		add(p.Key, p.Branch, strconv.FormatBool(p.Trunk), strconv.FormatBool(p.Remote), p.Worktree.ID, p.Worktree.Root, p.Worktree.GitDir,
			p.Tip, strconv.FormatInt(p.Committed.Unix(), 10), p.Fork.Commit, strings.Join(p.Fork.First, " "), string(p.Diff))
	}
	return data
}

func decodeLive(data string) (live Live, ok bool) {
	ok = true
	next := func() (field string) {
		digits, rest, _ := strings.Cut(data, ":")
		n, err := strconv.Atoi(digits)
		if ok = ok && err == nil && 0 <= n && n <= len(rest); ok {
			field, data = rest[:n], rest[n:]
		}
		return field
	}
	number := func() int64 {
		n, _ := strconv.ParseInt(next(), 10, 64)
		return n
	}
	live.Refs = git.RefStamp(next())
	for n := number(); ok && n > 0; n-- {
		live.Pieces = append(live.Pieces, Piece{
			Key: next(), Branch: next(), Trunk: next() == "true", Remote: next() == "true",
			Worktree: gitrepo.Worktree{ID: next(), Root: next(), GitDir: next()},
			Tip:      next(), Committed: time.Unix(number(), 0),
			Fork: git.Fork{Commit: next(), First: strings.Fields(next())}, Diff: git.Diff(next()),
		})
	}
	return live, ok
}
