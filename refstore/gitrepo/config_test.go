package gitrepo

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

// list prints entries as git config -z --list does.
func list(entries []entry) string {
	var out strings.Builder
	for _, e := range entries {
		if out.WriteString(e.key); !e.bare {
			out.WriteString("\n" + e.value)
		}
		out.WriteByte(0)
	}
	return out.String()
}

func FuzzSyntaxAgreesWithGit(f *testing.F) {
	for _, text := range []string{
		"[Core]\n\tBare\n  Name = two  words  # comment\r\n",
		"[a \"Sub.\\\"x\\y\"] k=v ; c\n[A.B]k=\n",
		"[a]\nk = \" quoted # \" tail \\\n more\\n\\t\\\\",
		"[a]\nk = a \"\"\nj = \\",
		"k=v\n", "[a]\nk = \"open\n", "[a]\nk = C:\\Users\n", "[a\n", "[]\n", "[a]\n1k=v\n", "[a]\nk # c\n", "[a \"b\" ]\n",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		entries, err := parseConfig(text)
		// Versions of git differ over blanks inside a value, and ReadConfig removes a BOM.
		if strings.ContainsAny(text, "\x00\ufeff") {
			return
		}
		cmd := exec.Command("git", "config", "-z", "--list", "--file", "-")
		cmd.Dir, cmd.Env, cmd.Stdin = t.TempDir(), gittest.Env(t), strings.NewReader(text)
		want, gitErr := cmd.Output()
		blanks := strings.NewReplacer("\t", " ", "\r", " ")
		if (err == nil) != (gitErr == nil) || err == nil && blanks.Replace(list(entries)) != blanks.Replace(string(want)) {
			t.Errorf("%q\nwe:  %q, %v\ngit: %q, %v", text, list(entries), err, want, gitErr)
		}
	})
}

func TestConfigAgreesWithGit(t *testing.T) {
	t.Parallel()
	r := committed(t)
	home := r.At("..")
	r.Env = append(r.Env, "HOME="+home.Dir, "GIT_CONFIG_NOSYSTEM=0", "GIT_CONFIG_SYSTEM="+filepath.Join(home.Dir, "system"))
	for _, name := range []string{"system", ".config/git/config", "xdg/git/config", "plain", "dir", "folded", "branch", "url", "never", "other"} {
		home.Write(name, "[dibs]\nfrom = "+name+"\n")
	}
	home.Write(".gitconfig", `[include]
	path = ~/plain
	path = missing
[includeIf "gitdir:~/repo/"]
	path = dir
[includeIf "gitdir/i:REPO/.git"]
	path = folded
[includeIf "onbranch:link*"]
	path = branch
[includeIf "gitdir:/elsewhere/"]
	path = never
`)
	r.Git("config", "extensions.worktreeConfig", "true")
	linked := r.Worktree("linked")
	linked.Git("config", "--worktree", "dibs.from", "worktree")

	agree := func(at *gittest.Repo, repo *Repo) {
		t.Helper()
		config, err := repo.Config()
		check(t, err)
		if got, want := list(config.entries), at.Git("config", "-z", "--list"); got != want {
			t.Errorf("with %v\nwe:  %q\ngit: %q", at.Env[len(at.Env)-1], got, want)
		}
	}
	for _, at := range []*gittest.Repo{
		r,
		linked,
		with(r, "XDG_CONFIG_HOME="+filepath.Join(home.Dir, "xdg")),
		with(r, "GIT_CONFIG_GLOBAL="+filepath.Join(home.Dir, "other")),
		with(r, "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=true"),
		with(r, "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=Dibs.Sub.TTL", "GIT_CONFIG_VALUE_0=1h", "GIT_CONFIG_PARAMETERS='dibs.ttl'='2 h' 'A.b'=''"),
	} {
		agree(at, findWithoutGit(t, at))
	}

	// These are left to git.
	at := with(r, `GIT_CONFIG_PARAMETERS='a.b'='it'\''s' 'a.bare'= 'old.style=1'`)
	agree(at, find(t, at))
	r.Git("config", "remote.origin.url", "x")
	r.Git("config", "includeIf.hasconfig:remote.*.url:x.path", "~/url")
	agree(r, find(t, r))
}

func TestReadConfig(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	read := func(text string) (*Config, error) {
		r.Write("settings", text)
		return ReadConfig(filepath.Join(r.Dir, "settings"))
	}
	r.Write("included", "[dibs]\nexempt = included\n")
	const clean = "[Dibs]\nExempt = é\nexempt = b\nflag\n[include]\npath = included\n[dibs \"Sub\"]\nkey = v\n"
	windows := strings.ReplaceAll(strings.TrimSpace(clean), "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	check(t, err)
	for _, text := range []string{clean, "\ufeff" + windows, utf16} {
		config, err := read(text)
		check(t, err)
		last, _ := config.Get("DIBS.exempt")
		_, right := config.Get("dibs.Sub.KEY")
		_, wrong := config.Get("dibs.sub.key")
		if !slices.Equal(config.All("dibs.exempt"), []string{"é", "b"}) || last != "b" || !right || wrong || !config.Bool("dibs.flag") {
			t.Errorf("%q gave %v", text, config)
		}
	}
	if _, err := read("[dibs]\n\nttl: 1h\n"); err == nil || !strings.Contains(err.Error(), "settings: line 3") {
		t.Errorf("a bad line gave %v", err)
	}
	if config, err := ReadConfig(filepath.Join(r.Dir, "missing")); err != nil || len(config.entries) > 0 {
		t.Errorf("a missing file gave %v, %v", config, err)
	}
}
