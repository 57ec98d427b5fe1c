package shell

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const diff = "--- a/src/x.go\n+++ b/src/x.go\n@@ -1 +1 @@\n"

// checkout makes a folder to analyze commands in.
func checkout(t testing.TB) string {
	root := t.TempDir()
	for name, text := range map[string]string{
		".git/HEAD": "", "a": "a\n", "b": "b\n", "c d": "c\n", "src/x.go": "src/x.go\n", "src/y.go": "", "src/sub/z": "",
		"p.diff": diff, "git.diff": "diff --git a/a b/a\n",
	} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("src", filepath.Join(root, "link")); err != nil {
		t.Fatal(err)
	}
	return root
}

func analyze(command, root string) Effects { return Analyze(command, root, world(root), Bash, Zsh) }

func world(root string) World {
	return World{
		Getenv: func(name string) string {
			return map[string]string{"HOME": filepath.Join(root, "src"), "INHERITED": "b"}[name]
		},
		Alias: func(_, name string) string {
			return map[string]string{"co": "checkout", "wipe": "!git reset --hard && git clean -f", "loop": "loop", "st": "status -s"}[name]
		},
	}
}

func relative(root, path string) string {
	rel, _ := filepath.Rel(root, path)
	return filepath.ToSlash(rel)
}

// In what a command writes, "!" marks a name that is removed or replaced.
var writes = []struct{ command, want string }{
	{"echo x > a; echo y >> new; ls 2> b; ls &> 'c d'; : >| e; exec 3<> f", "a new b c d e f"},
	{"ls > /dev/null 2>&1 >&2 3>&- < a <&0", ""},
	{"ls >& a; > src", "a"},
	{"{ ls; } > a; while ls; do ls; done > b", "a b"},
	{"cat > a <<'EOF'\nrm b > c\nEOF", "a"},
	{"cat <<EOF\n$(rm b)\nEOF", "!b"},
	{"echo 'rm a > b' \"> c\" \\> d # > e", ""},
	{"[[ a > b ]]; (( a > b ))", ""},
	{"cat a; grep x a; sed s/x/y/ a; sed -n 1p b; perl -ne print a; awk 1 a; diff a b; git diff; git show HEAD:a", ""},

	{"git merge main && sed -i s/x/y/ a b missing *.none", "a b missing"},
	{"sed -Ei.bak -e a -e b 'c d'", "c d"},
	{"sed -i '' s/x/y/ a; sed -i .bak s/x/y/ b; sed -i -e p ./a b", "a b a b"},
	{"sed s/x/y/ --in-place=.bak a", "a"},
	{"sed -e -i a", ""},
	{`sed -i "s/$X/$(date)/" src/*.go`, "src/x.go src/y.go"},
	{"perl -0pi -e s/x/y/ a; perl -Mstrict -Ilib -e 1 b; perl b -i a", "a"},
	{"gawk -i inplace 1 n=1 a", "a"},
	{"ls | tee -a a new >/dev/null", "a new"},
	{"touch a new; touch -c other; touch -r b a", "new"},
	{"truncate -s 0 a; dd if=a of=b", "a b"},

	{"rm a missing src *.none; rm -rf -- src link absent", "!a !missing !src !link"},
	{"rm src/{x,y}.go", "!src/x.go !src/y.go"},
	{"cp a b; cp a src; cp a b new/; cp -t src b", "b src/a new/a new/b src/b"},
	{"cp -n a b; cp src new", ""},
	{"cp -r src/sub new; cp -a src/sub/. .; cp -R src/sub link", "new/z z link/sub/z"},
	{"mkdir -p n/m && cp a n/m && cp b n", "n/m/a n/b"},
	{"mv a b; mv src/sub new", "!a !b !src/sub !new/z"},
	{"install -m 644 a src; install -d x y", "!src/a"},
	{"ln -s a new; ln -s a b; ln -sf x a; ln -s src/x.go; ln -sfn b link", "!new !a !x.go !link"},
	{"git mv a src; git mv -n b c", "!a !src/a"},
	{"git rm -q a; git rm b 'src/*.go'; git rm --cached b; git -C src rm -r sub", "!a !src/sub"},
	{"git checkout main -- a new; git restore -s main b; git checkout HEAD 'c d'; git checkout main src :/x", "a new b"},

	{"apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: $n\n*** Delete File: a\nEOF", "$n !a"},
	{"cd src && apply_patch '*** Update File: x.go'", "src/x.go"},
	{"apply_patch \"$(cat <<'EOF'\n*** Update File: a\nEOF\n)\"", "a"},
	{"patch -p1 <<-EOF\n\t--- a/a\n\t+++ b/a\n\t@@ $x\n\tEOF", "a"},
	{"patch -p1 < p.diff; patch -d src -i ../p.diff; patch a p.diff; patch -o b a", "src/x.go src/x.go a b"},
	{"patch --dry-run -p1 < p.diff; git apply --check p.diff; git apply --cached p.diff", ""},
	{"git apply p.diff; cat p.diff | git apply -p2 --directory=lib -", "src/x.go lib/x.go"},
	{"cd src; git apply ../git.diff", "a"},
	{"cat > n.diff <<EOF\n" + diff + "EOF\ngit apply n.diff", "n.diff src/x.go"},
	{"git diff > p.diff; git apply p.diff; git apply /dev/stdin", "p.diff"},

	{"cd src && rm x.go; cd ..; rm a; cd -; rm y.go", "!src/x.go !a !src/y.go"},
	{"cd gone; rm a", "!a"},
	{"cd gone && echo > a", "gone/a"},
	{"cargo new made; cd made; echo > a", "made/a"},
	{"cd src || exit; rm x.go", "!src/x.go"},
	{"(cd src; rm x.go); cd src | cat; cd src & rm a", "!src/x.go !a"},
	{"pushd src; rm x.go; popd; rm a", "!src/x.go !a"},
	{"cd; rm x.go ~/y.go", "!src/x.go !src/y.go"},
	{`cd src/sub; rm "$(git rev-parse --show-toplevel)/a" $(pwd)/z $PWD/../x.go`, "!a !src/sub/z !src/x.go"},
	{"cd $WHERE; echo > a; echo > ~/x.go", "src/x.go"},
	{"if ls; then cd src; fi; echo > a", ""},
	{"if ls; then rm a; elif ls; then rm b; else rm link; fi", "!a !b !link"},
	{"case x in y) rm a;; esac; time rm b", "!a !b"},
	{"f() { rm a; }", ""},

	{`f=a; export d=src; echo > $f > "${d}/${f%a}x.go" > $INHERITED`, "a src/x.go b"},
	{`for f in src/*.go; do mv "$f" "${f%.go}.txt"; done`, "!src/x.go !src/x.txt !src/y.go !src/y.txt"},
	{`echo > $UNSET/a > "$(mktemp)" > a$1 > ${X:-a} > a$$; cp $X src; rm -rf "$X/.."`, ""},
	{"f=a; read f; rm $f; g=a; ls || g=b; rm $g; h=a rm $h", ""},
	{"x=$(rm a); diff <(rm b) a", "!a !b"},

	{`bash -lc 'cd src; rm x.go'; sh -c 'rm "$1"' sh a; bash -n -c 'rm b'; bash script`, "!src/x.go !a"},
	{"bash <<EOF\nrm a\nEOF\necho rm b | sh; eval 'rm link'", "!a !b !link"},
	{`sudo -u x env -C src A=1 nice -n 5 timeout 1 /bin/rm x.go; command rm a; \rm b`, "!src/x.go !a !b"},
	{"command -v rm a; ssh host rm a; docker run x rm a; xargs rm; python -c 'open(\"a\",\"w\")'", ""},
	{"./install a b; scripts/patch a; env bin/rm a", ""},
	{"rm a\nif then", "!a"},
	{"rm 'a", ""},
}

func spellWrites(root string, e Effects) string {
	var all []string
	for _, w := range e.Writes {
		all = append(all, when(w.Entry, "!")+relative(root, w.Path))
	}
	return strings.Join(all, " ")
}

func TestWrites(t *testing.T) {
	root := checkout(t)
	_, noLink := os.Lstat(filepath.Join(root, "link")) // Wine only pretends to make one
	for _, tt := range writes {
		if noLink != nil && strings.Contains(tt.command, " link") {
			continue
		}
		if got := spellWrites(root, analyze(tt.command, root)); got != tt.want {
			t.Errorf("%s\n got: %s\nwant: %s", tt.command, got, tt.want)
		}
	}
}

// A discard is spelled by its kinds of change (Staged, Unstaged, untracked Files
// and Directories, Nested and Ignored checkouts, and C if they are committed),
// and then its pathspecs.
var discards = []struct{ command, want string }{
	{"git reset --hard HEAD~1", "SU"},
	{"git -c x=y --no-pager -C src reset -q --hard", "src: SU"},
	{"git reset; git reset --soft HEAD~; git status; git log --hard; git reset --hard --help", ""},
	{"git --git-dir=x reset --hard; GIT_DIR=x git reset --hard; git -C $X reset --hard; env GIT_INDEX_FILE=i git add -A", ""},
	{"git clone url new && cd new && git reset --hard", ""},
	{"git checkout -- . gone; git checkout a b", "U . gone, U a b"},
	{"git checkout main a; git checkout HEAD -- .", "SU a, SU ."},
	{"git checkout main; git checkout -b a; git checkout -p a; git switch -c x; git checkout -", ""},
	{"git checkout -f main; git switch --discard-changes x", "SU, SU"},
	{"git restore .; git restore -SW a; git restore --staged b", "U ., SU a"},
	{"git clean -f; git clean -fdx; git clean -f src; git clean -nd; git clean -fX", "F ., FD ., FD src"},
	{"git stash; git stash -u -m x; git stash push a; git stash -- b; git stash save a; git stash -S", "SU, SUFD, SU a, SU b, SU, S"},
	{"git stash list; git stash pop; git stash show -p; git stash create", ""},
	{"git rm -rf src; git rm a; git rm -f --cached b", "SU src"},
	{"git rebase --abort; git rebase main", "U"},
	{"git add -A; git add -u src; git add a $X; git add $X; git add; git add -n .", "UFD, U src, UFD a"},
	{"git commit -m -a", "SC"},
	{"git commit -qam x; git commit -m x a; git commit -i b", "SUC, SUC a, SUC b, SC"},
	{"git add a && git commit -m \"$(cat <<'EOF'\ngit reset --hard\nEOF\n)\"", "UFDC a, SC"},
	{"git reset && git add a && git commit", "UFDC a"},
	{"git commit --dry-run -a; git commit --amend --only", ""},
	{"git worktree remove -f .; git worktree remove .; git worktree remove -f $X", "SUFD"},
	{"git reset --merge; git cherry-pick --abort; git merge main; git revert --continue", "S, S"},
	{"git read-tree --reset -u HEAD; git read-tree --reset HEAD", "SU"},
	{"git checkout-index -af; git checkout-index -f a; git checkout-index -a; git checkout-index -af --prefix=x/", "U ., U a"},
	{"git reset --soft HEAD~ && git commit", "SC"},
	{"git reset --har; git checkout --forc main; git switch --force-create x", "SU, SU"},
	{"git co -- 'c d'; cd src; git wipe; git -c alias.x='stash -u' x; git loop", "U c d, SU, F ., src: SUFD"},
	{"git clean -ffd; git clean -ffdx; git clean -ffdX; git clean -ff", "FDN ., FDNI ., I ., F ."},
}

func spellDiscards(root string, e Effects) string {
	var all []string
	for _, s := range e.Discards {
		var text string
		if s.Dir != root {
			text = relative(root, s.Dir) + ": "
		}
		for i, letter := range "SUFDNI" {
			if s.Changes&(1<<i) != 0 {
				text += string(letter)
			}
		}
		if s.Commit {
			text += "C"
		}
		all = append(all, strings.Join(append([]string{text}, s.Pathspecs...), " "))
	}
	return strings.Join(all, ", ")
}

func TestDiscards(t *testing.T) {
	root := checkout(t)
	for _, tt := range discards {
		if got := spellDiscards(root, analyze(tt.command, root)); got != tt.want {
			t.Errorf("%s\n got: %s\nwant: %s", tt.command, got, tt.want)
		}
	}
}

// Each of these would take hours, or all memory, to follow to its end.
func TestWorkIsBounded(t *testing.T) {
	root := checkout(t)
	for _, command := range []string{
		strings.Repeat("for i in {1..99}; do ", 9) + "echo > $i" + strings.Repeat("; done", 9),
		"x=xx; for i in {1..999}; do x=$x$x; done; rm $x",
		"rm " + strings.Repeat("{a,b}", 60),
		"rm " + strings.Repeat("*/../", 60) + "*",
		`x='eval "$x"; eval "$x"'; eval "$x"`,
		strings.Repeat("(", 1<<20),
		"cat a > b; cat b > a; cat a > a; git apply a",
		"for i in {1..9999}; do echo " + strings.Repeat("a ", 1<<18) + "; done",
	} {
		if got := analyze("rm link\n"+command, root).Writes; len(got) == 0 || len(got) > maxSteps {
			t.Errorf("%.40s: %d writes", command, len(got))
		}
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, tt := range append(writes, discards...) {
		f.Add(tt.command, false)
	}
	for _, tt := range zshWrites {
		f.Add(tt.command, false)
	}
	for _, tt := range powerShellWrites {
		f.Add(tt.command, true)
	}
	root := checkout(f)
	f.Fuzz(func(t *testing.T, command string, powerShell bool) {
		effects := analyze(command, root)
		if powerShell {
			effects = Analyze(command, root, world(root), PowerShell)
		}
		for _, w := range effects.Writes {
			if !filepath.IsAbs(w.Path) || !known(w.Path) {
				t.Errorf("writes %q", w.Path)
			}
		}
		for _, s := range effects.Discards {
			if !filepath.IsAbs(s.Dir) || !known(s.Dir+strings.Join(s.Pathspecs, "")) || s.Changes == 0 {
				t.Errorf("discards %+v", s)
			}
		}
	})
}
