package shell

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A dialectCase is a command and what it is seen to write. A "…" at the end says that it changes more.
type dialectCase struct{ command, want string }

var zshWrites = []dialectCase{
	{"for f (a b) rm $f", "!a !b"},
	{"foreach f (src/*.go) echo x > $f; end", "src/x.go src/y.go"},
	{"for from to (a b 'c d' e) cp $from $to", "b e"},
	{"echo ${(U)x} $#x ${x:t}; rm a", "!a"},
	{"echo x >! a; echo x >>! b; echo x &>! new", "a b new"},
	{"repeat 2 echo x >> a; { rm b } always { rm 'c d' }", "a !b !c d"},
	{"() { rm $2 } a b; f() { rm a }", "!b"},
	{"f='c d'; rm $f", "!c d"},
	{"rm **/z; noglob rm a", "!src/sub/z !a"},
	{"cat =(rm a); print x > b", "!a b"},
	{`f=p.diff; cp a $f:r.txt; cp a ${f:r}.md; cp a "$f:e"; g=$f:r; cp a $g`, "…"},
	{"rm a(.) (b|q) x<1-5>(N); cp =ls .", "…"},
	{`echo x > new\(1\); echo x > "(2)"`, "new(1) (2)"},
}

var powerShellWrites = []dialectCase{
	{`Set-Content a 'x'; add-content -Value b -Path 'c d'; Clear-Content src\x.go`, "a c d src/x.go"},
	{"Set-Content -Encoding utf8 -NoNewline -LiteralPath:a b; Set-Content -Pat:'b' -Val x -ea Stop", "a b"},
	{"'x' | Out-File a -Append; 'x' | Out-File -NoClobber b; 'x' | Tee-Object -FilePath new | Tee-Object -Variable b", "a new"},
	{"'x' > a; echo x >> b; Get-Date *> new; ls 2>&1 > $null; echo x>'c d'", "a b new"},
	{"(Get-Content a -Raw) -replace 'a', 'rm b' |\n  Set-Content `\n a # > b\n<# rm b #>", "a"},
	{"@'\nit's \"$(rm b)\n'@ | Set-Content a\r\n@\"\r\n\"$(rm 'c d')\"\r\n\"@ > new", "a !c d new"},
	{`Set-Content "it""s" 1; Set-Content 'it''s' 1; Set-Content c` + "` d 1", `it"s it's c d`},
	{"Remove-Item a, b; del src/*.GO -Force; ri gone -ErrorAction SilentlyContinue; Remove-Item -r -fo src/sub -Confirm:$false", "!a !b !src/x.go !src/y.go !src/sub"},
	{"rm -rf src/sub; rm a b", "!src/sub !a !b"},
	{"Remove-Item a -WhatIf; Remove-Item b -f; Remove-Item a b; Remove-Item Env:X; Set-Content Env:X 1", ""},
	{"New-Item new; New-Item a; ni b -Force; New-Item -Path src -Name n -ItemType File; New-Item -Type Dir d | Out-Null; Copy-Item a d", "new b src/n d/a"},
	{"Copy-Item a b; Copy-Item -Destination src a,'c d'; Copy-Item src/sub new -Recurse; Copy-Item src/x.go", "b src/a src/c d new/z x.go"},
	{"Move-Item a b -Force; Rename-Item src/x.go w.go; move src/sub new", "!a !b !src/x.go !src/w.go !src/sub !new/z"},
	{"Set-Location src; Remove-Item x.go; Push-Location sub; 1 > z; Pop-Location; cd ..; 1 > a", "!src/x.go src/sub/z a"},
	{"cd gone; 1 > a", "a"},
	{`$Dir = 'src'; [string]$f = "$dir\x.go"; 1 > $f; $p = Join-Path $PWD.Path a; 1 > $P; 1 > ~/y.go; 1 > $env:INHERITED`, "src/x.go a src/y.go b"},
	{"$all = @('a', 'b')\nforeach ($f in $all)\n{\n  Remove-Item $f\n}\n'new', 'c d' | % { 1 > $_ }", "!a !b new c d"},
	{"if (Test-Path a) { Remove-Item a }\nelse { 1 }; try { 1 > b } catch {} finally { & { 1 > new } }", "!a b new"},
	{"function f { Remove-Item a }; $g = { Remove-Item b }; $h = @{ del = 'a' }; 'rm a'; Write-Host 'rm b' \"> c\"", ""},
	{`[IO.File]::WriteAllText("$pwd/a", 'x' + 'y'); [System.IO.File]::Delete('b'); [IO.File]::ReadAllText('c d')`, "a !b"},
	{`& 'rm' a && Invoke-Expression 'Remove-Item b'; sh -c 'rm src/x.go'`, "!a !b !src/x.go"},
	{"@'\n--- a/src/x.go\n+++ b/src/x.go\n@@ -1 +1 @@\n-src/x.go\n+new\n'@ > p.diff; Get-Content p.diff | git apply", "p.diff src/x.go"},
	{"$f = 'a'; $f += 'b'; 1 > $f; $f = 'a' + 'c'; 1 > $f; 1 > $f.ToUpper(); [IO.File]::WriteAllText('a' + 'd', 1)", "…"},
	{"Get-ChildItem src -Filter *.go | Remove-Item; Remove-Item * -Include a; $p = @{Path = 'b'}; Set-Content @p -Value 1", "…"},
	{"if (Test-Path src) { cd src }; 1 > a", "…"},
	{"Remove-Item a\nif (", ""},
}

func eachDialect(t *testing.T, test func(t *testing.T, d Dialect, program []string, cases []dialectCase)) {
	t.Run("zsh", func(t *testing.T) { test(t, Zsh, []string{"zsh", "-fc"}, zshWrites) })
	t.Run("pwsh", func(t *testing.T) { test(t, PowerShell, []string{"pwsh", "-NoProfile", "-Command"}, powerShellWrites) })
}

func TestWritesInOtherDialects(t *testing.T) {
	root := checkout(t)
	eachDialect(t, func(t *testing.T, d Dialect, _ []string, cases []dialectCase) {
		for _, tt := range cases {
			e := Analyze(tt.command, root, world(root), d)
			want, more := strings.CutSuffix(tt.want, "…")
			if got := spellWrites(root, e); got != want || more && e.Reach != Anything {
				t.Errorf("%s\n got: %s, with reach %d\nwant: %s", tt.command, got, e.Reach, tt.want)
			}
		}
	})
}

// The real shell must change the files that a case names, and no others.
func TestCasesAgainstTheRealShells(t *testing.T) {
	eachDialect(t, func(t *testing.T, d Dialect, program []string, cases []dialectCase) {
		if _, err := exec.LookPath(program[0]); err != nil || filepath.Separator != '/' {
			t.Skipf("needs %s on Unix", program[0])
		}
		for _, tt := range cases {
			root := checkout(t)
			writes, before := Analyze(tt.command, root, world(root), d).Writes, readFiles(t, root)
			cmd := exec.Command(program[0], append(program[1:], tt.command)...)
			cmd.Dir, cmd.Env = root, []string{"HOME=" + filepath.Join(root, "src"), "INHERITED=b", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off"}
			cmd.Env = append(cmd.Env, "PATH="+os.Getenv("PATH"), "DOTNET_ROOT="+os.Getenv("DOTNET_ROOT"))
			for _, kind := range []string{"CACHE", "CONFIG", "DATA"} {
				cmd.Env = append(cmd.Env, "XDG_"+kind+"_HOME="+t.TempDir())
			}
			out, _ := cmd.CombinedOutput() // parts of some cases are meant to fail
			changed := readFiles(t, root)
			for name, text := range before {
				if changed[name] == text {
					delete(changed, name)
				} else {
					changed[name] = "changed or gone"
				}
			}
			unforeseen := maps.Clone(changed)
			for _, w := range writes {
				under := func(name string) bool { return strings.HasPrefix(name+"/", relative(root, w.Path)+"/") }
				if !slices.ContainsFunc(slices.Collect(maps.Keys(changed)), under) {
					t.Errorf("%s\ndid not change %s\n%s", tt.command, relative(root, w.Path), out)
				}
				maps.DeleteFunc(unforeseen, func(name, _ string) bool { return under(name) })
			}
			if len(unforeseen) > 0 != strings.HasSuffix(tt.want, "…") {
				t.Errorf("%s\nalso changed %q\n%s", tt.command, slices.Sorted(maps.Keys(unforeseen)), out)
			}
		}
	})
}

func readFiles(t *testing.T, root string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || !d.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(root, name))
		files[name] = "has " + string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestTheDialectIsTheFirstThatReadsItAll(t *testing.T) {
	root := checkout(t)
	for _, tt := range []struct {
		dialects []Dialect
		dialectCase
	}{
		{[]Dialect{Bash, Zsh}, dialectCase{"rm b\nfor f (a) rm $f", "!b !a"}},
		{[]Dialect{Bash, Zsh}, dialectCase{"f='a b'; rm $f", "!a !b"}},
		{[]Dialect{Bash}, dialectCase{`zsh -c 'for f (a) eval "echo >! $f"'; pwsh -nop -c 'del b'; pwsh -wd src -c 'del a'`, "a !b"}},
		{[]Dialect{PowerShell, Bash}, dialectCase{"apply_patch <<'EOF'\n*** Delete File: a\nEOF", "!a"}},
	} {
		if got := spellWrites(root, Analyze(tt.command, root, world(root), tt.dialects...)); got != tt.want {
			t.Errorf("%s\n got: %s\nwant: %s", tt.command, got, tt.want)
		}
	}
}

func TestGitInPowerShell(t *testing.T) {
	root := checkout(t)
	for command, want := range map[string]string{
		"git.exe reset --hard; cd src; & git checkout -- 'x.go' 2>&1 | Out-Null": "SU, src: U x.go",
		"git add a; if ($?) { git commit -m @'\ngit reset --hard\n'@ }":          "UFDC a, SC",
		"$files = 'a', 'b'; git restore $files; git co -- \"c d\"":               "U a b, U c d",
		"cd src; Set-Location (git rev-parse --show-toplevel); git clean -fd":    "FD .",
		"$env:GIT_DIR = 'x'; git reset --hard":                                   "",
	} {
		if got := spellDiscards(root, Analyze(command, root, world(root), PowerShell)); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", command, got, want)
		}
	}
}

func TestReachOfPowerShell(t *testing.T) {
	root := checkout(t)
	for want, commands := range map[Reach][]string{
		Reads: {
			"Get-ChildItem -Recurse | Where-Object { $_.Name -like '*.go' } | Select-Object -First 3", "git status 2>$null; rg x",
			"if (-not (Test-Path a)) { exit 1 }; (Get-Content a -TotalCount 9)[0..2]; $n = (gc a).Count",
		},
		Anything: {
			"npm test", `.\build.ps1`, "& $x", "cmd /c del a", "(Get-Item a).Delete()", "[Foo]::Bar()", "Get-Item a | % Delete", "if (", "'a", "a < b",
			"Invoke-WebRequest x -OutFile a", "$b = { del a }", "Select-Object @{e = { del a }}", "1 > $x", "if (1) {} make", strings.Repeat("(", 1<<20),
		},
	} {
		for _, command := range commands {
			if got := Analyze(command, root, world(root), PowerShell).Reach; got != want {
				t.Errorf("%.80s reaches %d, want %d", command, got, want)
			}
		}
	}
}

// Each of these would take hours, or all memory, to follow to its end.
func TestWorkInPowerShellIsBounded(t *testing.T) {
	root := checkout(t)
	for _, command := range []string{
		strings.Repeat("1,2,3,4,5,6,7,8,9 | % {", 20) + "1 > $_" + strings.Repeat("}", 20),
		"$x = 'x';" + strings.Repeat("$x = $x, $x;", 99),
		"$x = 'x';" + strings.Repeat(`$x = "$x$x";`, 99),
		"$x = 'iex $x; iex $x'; iex $x",
	} {
		if got := Analyze("del a\n"+command, root, world(root), PowerShell).Writes; len(got) == 0 || len(got) > maxSteps {
			t.Errorf("%.40s: %d writes", command, len(got))
		}
	}
}
