package work_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

// recorded is work, and the clone that it was done in.
type recorded struct {
	ledger.Work
	clone string
}

// pending returns the work as it comes back from storage.
func (f *fleet) pending(r *gittest.Repo, want ...string) recorded {
	f.Helper()
	pending, err := f.finder(r).Pending(f.Context(), patterns("src/**"))
	f.must(err)
	f.equal("pending", pending.Paths, want)
	data, err := json.Marshal(pending)
	f.must(err)
	var stored ledger.Work
	f.must(json.Unmarshal(data, &stored))
	return recorded{stored, f.finder(r).Repo.CommonDir}
}

func (f *fleet) finds(r *gittest.Repo, w recorded, wantLanded, wantHas bool) {
	f.Helper()
	seen := work.Recorded{Work: w.Work, Ours: f.finder(r).Repo.CommonDir == w.clone}
	landed, err := f.finder(r).Landed(f.Context(), seen)
	f.must(err)
	has, err := f.finder(r).Has(f.Context(), seen)
	f.must(err)
	if landed != wantLanded || has != wantHas {
		f.Errorf("landed %t and has %t, want %t and %t", landed, has, wantLanded, wantHas)
	}
}

func TestWork(t *testing.T) {
	scenarios(t, map[string]func(*fleet){
		"stacked on, then merged": func(f *fleet) {
			f.pending(f.alice)
			f.alice.Write("outside.txt", "x\n")
			f.commit(f.alice, 3, "x")
			w := f.pending(f.alice, file)
			f.finds(f.bob, w, false, false)
			f.bob.Git("merge", "alice")
			f.finds(f.bob, w, false, true)
			f.main.Git("merge", "alice")
			f.finds(f.bob, w, true, true)
			f.pending(f.alice)
		},
		"amended, added to and squashed": func(f *fleet) {
			f.commit(f.alice, 3, "x")
			w := f.pending(f.alice, file)
			f.set(f.alice, file, 3, "y")
			f.alice.Git("commit", "--all", "--amend", "--no-edit")
			f.bob.Git("merge", "alice")
			f.finds(f.bob, w, false, true)
			squash(f.main, "alice")
			f.commit(f.alice, 9, "z")
			f.finds(f.bob, w, false, false)
			f.main.Git("cherry-pick", "alice")
			f.commit(f.main, 3, "rewritten")
			f.finds(f.bob, w, true, false)
		},
		"uncommitted": func(f *fleet) {
			f.set(f.alice, file, 3, "x")
			w := f.pending(f.alice, file)
			if !w.Dirty {
				f.Error("not dirty")
			}
			f.finds(f.bob, w, false, false)
			f.finds(f.alice, w, false, true)
			f.alice.Git("switch", "-c", "elsewhere")
			f.finds(f.bob, w, false, false)
			f.commit(f.alice, 9, "y")
			squash(f.main, "elsewhere")
			f.finds(f.bob, w, true, false)
		},
		"put in the stash, then dropped": func(f *fleet) {
			f.set(f.alice, file, 3, "x")
			w := f.pending(f.alice, file)
			f.alice.Git("stash")
			f.finds(f.bob, w, false, false)
			f.alice.Git("stash", "drop")
			f.finds(f.bob, w, true, false)
		},
		"committed, taken back and stashed": func(f *fleet) {
			f.alice.Write("src/new.txt", "x\n")
			f.alice.Commit("add a file")
			w := f.pending(f.alice, "src/new.txt")
			f.alice.Git("reset", "HEAD~")
			f.alice.Git("stash", "push", "--include-untracked", "--message=for: later")
			f.finds(f.bob, w, false, false)
		},
		"discarded, beside stashes of other work": func(f *fleet) {
			f.set(f.bob, file, 9, "y")
			f.bob.Git("stash")
			f.set(f.alice, other, 9, "y")
			f.alice.Git("stash")
			f.set(f.alice, file, 3, "x")
			w := f.pending(f.alice, file)
			f.alice.Git("restore", file)
			f.finds(f.bob, w, true, false)
		},
		"put aside by a rebase": func(f *fleet) {
			f.alice.Commit("something to rebase")
			f.set(f.alice, file, 3, "x")
			w := f.pending(f.alice, file)
			f.alice.Git("-c", "sequence.editor=echo break >", "rebase", "--interactive", "--autostash", "main")
			f.finds(f.bob, w, false, false)
		},
		"renamed twice, amended and squashed": func(f *fleet) {
			f.main.Git("branch", "-m", "alice", "earlier")
			f.alice.Git("switch", "-c", "alice")
			f.commit(f.alice, 3, "x")
			w := f.pending(f.alice, file)
			f.alice.Git("branch", "-m", "interim")
			f.alice.Git("branch", "-m", "fix/final")
			f.set(f.alice, file, 3, "y")
			f.alice.Git("commit", "--all", "--amend", "--no-edit")
			f.finds(f.bob, w, false, false)
			squash(f.main, "fix/final")
			f.finds(f.bob, w, true, false)
		},
		"a deleted branch": func(f *fleet) {
			f.commit(f.alice, 3, "x")
			w := f.pending(f.alice, file)
			f.main.Git("worktree", "remove", f.alice.Dir)
			f.finds(f.bob, w, false, false)
			f.main.Git("branch", "-D", "alice")
			f.finds(f.bob, w, false, false)
			f.commit(f.main, 20, "y")
			squash(f.main, w.Commit)
			f.finds(f.bob, w, true, false)
		},
		"in a clone that never gets the commits": func(f *fleet) {
			clone := f.clone()
			clone.Git("branch", "alice")
			f.commit(f.alice, 3, "x")
			f.alice.Git("rm", other)
			f.alice.Write("src/logo", "\x00")
			f.commit(f.alice, 9)
			w := f.pending(f.alice, file, other, "src/logo")
			f.commit(f.main, 30, "y")
			f.main.Git("cherry-pick", "alice~")
			clone.Git("pull")
			f.finds(clone, w, false, false)
			f.main.Git("cherry-pick", "alice")
			f.commit(f.main, 3, "rewritten")
			clone.Git("fetch")
			f.finds(clone, w, true, false)
			clone.Git("merge", "origin/main")
			f.finds(clone, w, true, true)
		},
		"a revert, from a commit that the clone lacks": func(f *fleet) {
			f.commit(f.main, 3, "x")
			clone := f.clone()
			f.main.Commit("later")
			f.alice.Git("merge", "main")
			f.commit(f.alice, 3, "a line 3")
			w := f.pending(f.alice, file)
			f.finds(clone, w, false, false)
			squash(f.main, "alice")
			clone.Git("pull")
			f.finds(clone, w, true, true)
		},
		"on the local trunk until pushed": func(f *fleet) {
			clone := f.clone()
			f.commit(clone, 3, "x")
			w := f.pending(clone, file)
			f.finds(clone, w, false, true)
			f.finds(f.bob, w, false, false)
			f.main.Git("checkout", "--detach")
			clone.Git("push")
			f.finds(clone, w, true, true)
			f.finds(f.bob, w, true, false)
		},
		"no trunk": func(f *fleet) {
			f.main.Git("branch", "-m", "work")
			if _, err := f.finder(f.bob).Pending(f.Context(), patterns(file)); !errors.Is(err, work.ErrNoTrunk) {
				f.Errorf("got %v", err)
			}
		},
		"malformed or unknown": func(f *fleet) {
			f.finds(f.bob, recorded{Work: ledger.Work{Branch: "--all", Commit: strings.Repeat("1", 40), Paths: []string{file}}}, false, false)
			for _, w := range []ledger.Work{
				{Commit: "--all", Paths: []string{file}},
				{Landing: "main", Paths: []string{file}},
				{Fork: "HEAD", Paths: []string{file}},
				{Paths: []string{"../alice/" + file}},
				{Paths: []string{file}, Traces: map[string]ledger.Trace{file: {Blob: "a\nb"}}},
			} {
				if landed, err := f.finder(f.bob).Landed(f.Context(), work.Recorded{Work: w}); landed || err == nil {
					f.Errorf("%+v: landed %t, error %v", w, landed, err)
				}
			}
		},
	})
}
