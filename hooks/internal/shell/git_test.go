package shell

import (
	"fmt"
	"strings"
	"testing"
)

// A move is ">" and the branch that it switches to, "<" and the revision after which it drops
// commits, and "?" if it may mean a file.
func TestMoves(t *testing.T) {
	root := checkout(t)
	for command, want := range map[string]string{
		"git switch x; git switch -c y x; git switch --detach x; git switch -; git switch --orphan=z": ">x >y > >- >z",
		"git checkout x; git checkout x --; git checkout -b y; git checkout src; git co -":            ">x? >x >y >src? >-?",
		"git checkout; git checkout -f; git checkout x a; git checkout -- x; git switch -h":           "",
		"git checkout -B main origin/main":                                                        ">main<origin/main",
		"git symbolic-ref HEAD refs/heads/x; git symbolic-ref HEAD; git stash branch y":           ">x >y",
		"git bisect start a b; git bisect log; gh pr checkout 1; gh pr view 1; git rebase main x": "> > >x",
		"git commit --amend": "<HEAD^@",
		"git commit --amend --dry-run; git reset; git reset HEAD a":   "",
		"git commit -m x && git commit --amend && git reset HEAD~":    "",
		"git reset --soft HEAD~2":                                     "<HEAD~2",
		"git checkout main && git reset --hard HEAD~1":                ">main? main<HEAD~1",
		"git checkout a && git commit --amend":                        ">a? <HEAD^@",
		"git switch x; git commit; git switch -; git commit --amend":  ">x >- <HEAD^@",
		"git pull --rebase; git rebase main; git commit --amend":      "<HEAD^@",
		"git commit; git reset HEAD~3; git commit --amend":            "<HEAD~2 <HEAD~2^@",
		"git commit; git reset --hard origin/main":                    "<origin/main",
		"git merge x; git commit --amend; git reset --hard ORIG_HEAD": "",
		"git switch --detach; git commit --amend":                     ">",
		"git reset $(git rev-parse --short HEAD~1)":                   "<HEAD~1",
		"git reset --soft $(git merge-base main HEAD)":                "<main",
		"old=$(git rev-parse HEAD); git commit; git reset $old":       "",
		"git rebase --onto HEAD~1 HEAD main":                          ">main<HEAD~1",
		"git rebase -i --root main":                                   ">main<" + noCommit,
		"git checkout $X; git checkout $(git diff --name-only)":       "",
		"git reset --hard $X":                                         "",
		"git update-ref refs/heads/main HEAD~":                        "main<HEAD~",
		"git rebase -i HEAD~3":                                        "<HEAD~3",
		"git rebase main; git rebase --continue; git pull --rebase":   "",
	} {
		var got []string
		for _, m := range analyze(command, root).Moves {
			got = append(got, when(m.Switch, ">")+m.Branch+when(m.Onto != "", "<")+m.Onto+when(m.OrFile, "?"))
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", command, got, want)
		}
	}
}

func when(so bool, text string) string { return map[bool]string{true: text}[so] }

func TestStashSteps(t *testing.T) {
	root := checkout(t)
	for command, want := range map[string]string{
		"git stash; git stash pop; git stash apply; git stash drop 2":                        "push -0 0 -2",
		"git stash pop --index 'stash@{1}'; git stash branch x refs/stash; git stash pop $X": "-1 -0",
		"git stash clear; git update-ref -d refs/stash; git reflog delete stash@{3}":         "-all -all -3",
		"git stash list; git stash show; git reflog stash; git stash create":                 "",
	} {
		var got []string
		for _, s := range analyze(command, root).Stashes {
			got = append(got, when(s.Removes, "-")+when(s.Push != nil, "push")+when(s.All, "all")+when(s.Push == nil && !s.All, fmt.Sprint(s.Entry)))
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", command, got, want)
		}
	}
}

func TestReach(t *testing.T) {
	root := checkout(t)
	for want, commands := range map[Reach][]string{
		Reads: {
			"ls -l | grep x | sort -k 2 | head; cd src && cat x.go 2>/dev/null", "git status && git st; git -C src log; git dibs status",
			"find . -name '*.go' | xargs grep x; find . -exec cat {} +", "sed -n 1,5p a; awk '{print $1}' a", "timeout 5 bash -c 'echo $(pwd)'",
		},
		Undoes: {"git reset --hard && git clean -fd", "git add -A; git stash; git switch x; git checkout -- a"},
		Anything: {
			"make", "./ls", "$X", "sh script", "cat a | sh", "ls > $X", "echo $(make)", "env A=1 make", "sort -o a a", "find . -delete", "xargs rm",
			"sed -i s/a/b/ $X", "sed 'w out' a", `awk '{print > "f"}' a`, "git commit", "git stash pop", "git checkout main a", "git pull", "git lfs pull",
			"git dibs recover a", "f() { rm a; }; f", "if", "git diff --output=x",
		},
	} {
		for _, command := range commands {
			if got := analyze(command, root).Reach; got != want {
				t.Errorf("%s reaches %d, want %d", command, got, want)
			}
		}
	}
}

func TestWhatCannotBeListedIsAtRisk(t *testing.T) {
	root := checkout(t)
	for command, want := range map[string]bool{
		"git checkout -- $X": true, "git restore -p": true, "rm -rf $X": true, "find . -delete": true, "ls | xargs rm": true,
		"git pull --autostash": true, "git switch -m x": true, "git --work-tree=src reset --hard": true,
		"git checkout -- a": false, "rm a": false, "git add $X": false, "git clean --dry-run": false, "make": false,
	} {
		if got := len(analyze(command, root).AtRisk) > 0; got != want {
			t.Errorf("%s: at risk is %t", command, got)
		}
	}
}
