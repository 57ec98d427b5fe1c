package share

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// host returns a clone whose remote says something to each commit $new that fails a shell test.
// The clone takes its identity from git's config alone.
func host(t *testing.T, test, says string) (p *proxy, remote, c *rig.Repo) {
	remote = newRemote(t)
	script := fmt.Sprintf("#!/bin/sh\nread old new ref\n%s && exit\ncat <<'end'\n%s\nend\nexit 1\n", test, says)
	rig.Check(t, os.WriteFile(filepath.Join(remote.Dir, "hooks", "pre-receive"), []byte(script), 0o777))
	s := daemon(t, remote)
	p = newProxy(t, s.addr)
	c = clone(remote, "c", s.url(p.addr))
	c.Env = slices.DeleteFunc(c.Env, func(entry string) bool { return strings.HasPrefix(entry, "GIT_COMMITTER_") })
	return p, remote, c
}

// wantHint wants a command to fail with a hint, and without the advice to use a branch.
func wantHint(t *testing.T, c *rig.Repo, hint string, args ...string) {
	t.Helper()
	got := rig.Run(c.Dibs(args...))
	if rig.Want(t, got, 1, hint); strings.Contains(got.Stderr, "--ref") {
		t.Errorf("a branch would not help: %s", got)
	}
}

// signWith gives a clone a new ssh key to sign with, and returns the public half.
func signWith(t *testing.T, c *rig.Repo) string {
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip(err)
	}
	key := filepath.Join(t.TempDir(), "key")
	rig.Want(t, rig.Run(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", key)), 0, "")
	c.Git("config", "gpg.format", "ssh")
	c.Git("config", "user.signingKey", key)
	public, err := os.ReadFile(key + ".pub")
	rig.Check(t, err)
	return strings.TrimSpace(string(public))
}

func TestAHostThatChecksTheAuthor(t *testing.T) {
	t.Parallel()
	p, remote, c := host(t, `test "$(git log -1 --format='%ae %ce' $new)" = 'ann@example.org ann@example.org'`, "GitLab: Author is not a member of team")
	wantHint(t, c, "set user.name and user.email", "share", "origin")
	if n := p.pushes.Load(); n != 1 {
		t.Errorf("it tried %d times", n)
	}
	c.Git("config", "user.name", "Ann <\nLée>")
	c.Git("config", "user.email", "ann@example.org")
	c.Must(0, "share", "origin")
	if got := remote.Git("log", "--format=%an, %cn", sharedRef); got != "Ann Lée, Ann Lée" {
		t.Errorf("the commit is by %s", got)
	}
	remote.Fsck()
}

func TestAHostThatWantsSignatures(t *testing.T) {
	t.Parallel()
	for name, h := range map[string]struct{ ref, says, signsAll string }{
		"and says so":      {sharedRef, "error: GH013: Repository rule violations found\n- Commits must have verified signatures.", "false"},
		"and does not say": {"refs/heads/dibs", "Internal Server Error", "true"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, remote, c := host(t, "git verify-commit $new 2>/dev/null", h.says)
			c.Git("config", "commit.gpgSign", h.signsAll)
			c.Git("config", "gpg.format", "ssh")
			wantHint(t, c, "set user.signingKey", "share", "origin", "--ref", h.ref)

			remote.Write("signers", "* "+signWith(t, c)+"\n")
			remote.Git("config", "gpg.ssh.allowedSignersFile", filepath.Join(remote.Dir, "signers"))
			c.Must(0, "share", "origin", "--ref", h.ref)
			before := p.pushes.Load()
			rig.Want(t, rig.Run(c.Dibs("claim", "src")), 0, "granted")
			if n := p.pushes.Load() - before; n != 1 {
				t.Errorf("a claim took %d pushes", n)
			}
			remote.Fsck()

			// Once the host no longer asks, a key that is out of reach stops nothing.
			rig.Check(t, os.Remove(filepath.Join(remote.Dir, "hooks", "pre-receive")))
			c.Git("config", "user.signingKey", filepath.Join(t.TempDir(), "missing"))
			rig.Want(t, rig.Run(c.Dibs("claim", "docs")), 0, "granted")
		})
	}
}

func TestAHostWithoutRulesLearnsNoMoreThanAName(t *testing.T) {
	t.Parallel()
	_, remote, c := host(t, "true", "")
	signWith(t, c)
	c.Git("config", "commit.gpgSign", "true")
	c.Must(0, "share", "origin")
	if commit := remote.Git("cat-file", "commit", sharedRef); strings.Contains(commit, "gpgsig") || strings.Count(commit, "<git-dibs@localhost>") != 2 {
		t.Errorf("want no signature, and no guess at an identity:\n%s", commit)
	}
}

// A cloud agent's proxy lets it fetch anything, and refuses the push itself.
func TestAProxyThatForbidsThePush(t *testing.T) {
	t.Parallel()
	remote := newRemote(t)
	backend := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: httpBackend(t, remote).addr})
	var pushes atomic.Int32
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/git-receive-pack") {
			pushes.Add(1)
			w.WriteHeader(http.StatusForbidden)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	t.Cleanup(s.Close)
	c := clone(remote, "c", s.URL+"/remote.git")
	rig.Want(t, rig.Run(c.Dibs("share", "origin")), 1, "only its own branch")
	c.Git("config", "dibs.remote", "origin")
	rig.Want(t, rig.Run(c.Dibs("claim", "src")), 1, "only its own branch")
	skew := 10 * time.Second
	if _, err := open(t, c, "bob", &skew).Status(t.Context()); err != nil || pushes.Load() != 2 {
		t.Errorf("a share, a claim and a status made %d pushes: %v", pushes.Load(), err)
	}
}
