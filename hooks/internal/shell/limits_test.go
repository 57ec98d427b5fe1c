package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestALoopThatWritesNothingCostsNothing(t *testing.T) {
	t.Parallel()
	root := checkout(t)
	for _, tt := range []struct {
		dialect Dialect
		loop    string
	}{
		{Bash, "for f in big/{1..99999}; do grep -q x $f; done"},
		{Bash, "for d in {1..9999}; do for f in {1..9999}; do n=$(wc -l <$d/$f); sed -n 1p $f | sort; done; done"},
		{Bash, "for f in {1..99999}; do gofmt -l $f >/dev/null 2>&1 || git log -1 $f; done"},
		{Zsh, "for k v in {1..99999}; do echo $k $v; done"},
		{PowerShell, "$n = " + strings.Repeat("1,", 999) + "1; foreach ($d in $n) { $n | % { Select-String x $_ } }"},
	} {
		e := Analyze(tt.loop+"; rm a", root, world(root), tt.dialect)
		if got := spellWrites(root, e); got != "!a" || e.GaveUp != "" {
			t.Errorf("%.80s: writes %q, and gave up with %q", tt.loop, got, e.GaveUp)
		}
	}
}

func TestALongLoopThatWritesIsFollowed(t *testing.T) {
	t.Parallel()
	root := checkout(t)
	for command, want := range map[string]int{
		"for f in {1..10000}; do sed -i s/x/y/ $f; done": 10_000,
		"for f in {1..200}; do echo >$f; done":           200,
		"for f in {1..200} a; do rm -f $f; done":         1,
		"for c in {1..200} rm; do $c a; done":            1,

		`all=; for f in {1..200} a; do all="$all $f"; done; rm -f $all`: 1,
		"for f in {1..200} a; do last=$f; done; rm $last":               1,
		"top=$PWD; for d in {1..200}; do cd $d; cd $top; done; rm a":    1,
		"for d in $(ls) {1..200}; do pushd $d; popd; done; rm a":        1,
	} {
		if e := analyze(command, root); len(e.Writes) != want || e.GaveUp != "" {
			t.Errorf("%s: %d writes, and gave up with %q", command, len(e.Writes), e.GaveUp)
		}
	}
}

func TestGivingUpIsSaid(t *testing.T) {
	t.Parallel()
	root := checkout(t)
	for i := range maxCopied - 2 { // src has three files already
		if err := os.WriteFile(filepath.Join(root, "src", fmt.Sprint(i)), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Truncate(filepath.Join(root, "p.diff"), maxPatchFile+1); err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct {
		dialect Dialect
		command string
		want    Limit
		goesOn  bool
	}{
		{Bash, "for d in {1..999}; do for f in {1..999}; do rm $d/$f; done; done", TooLong, true},
		{Bash, "rm {1..99999999}", TooLong, true},
		{Bash, strings.Repeat("eval ", maxDepth) + "rm b", TooDeep, true},
		{Bash, strings.Repeat("( ", 20_000) + "rm b" + strings.Repeat(" )", 20_000), TooDeep, false},
		{Bash, "cp -r src new", FolderTooBig, true},
		{Bash, "git apply p.diff", PatchTooBig, true},
		{PowerShell, strings.Repeat("(", 99) + "rm b" + strings.Repeat(")", 99), TooDeep, false},
		{PowerShell, strings.Repeat("1,2,3,4,5,6,7,8,9 | % {", 6) + "1 > $_" + strings.Repeat("}", 6), TooLong, true},
	} {
		e := Analyze(tt.command+"; rm a", root, world(root), tt.dialect)
		if goesOn := strings.HasSuffix(spellWrites(root, e), "!a"); e.GaveUp != tt.want || goesOn != tt.goesOn {
			t.Errorf("%.60s: gave up with %q; what follows was seen: %v", tt.command, e.GaveUp, goesOn)
		}
	}
}
