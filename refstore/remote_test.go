//go:build unix

package refstore

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

const sharedRef = "refs/dibs/shared"

// newServer returns a bare repository with two commits.
func newServer(t testing.TB, initArgs ...string) *gittest.Repo {
	f := newFixture(t, initArgs...)
	f.Commit("second")
	f.Git("clone", "--quiet", "--bare", ".", "../server.git")
	server := f.At("../server.git")
	server.Git("config", "receive.fsckObjects", "true")
	server.Git("config", "receive.denyNonFastForwards", "true")
	server.Git("config", "uploadpack.allowFilter", "true")
	return server
}

func clone(t testing.TB, server *gittest.Repo, url string, args ...string) fixture {
	dir := filepath.Join(t.TempDir(), "clone")
	server.Git(append([]string{"clone", "--quiet", url, dir}, args...)...)
	return openFixture(t, server.At(dir))
}

// serveDaemon runs git daemon for each connection to a loopback port, and
// counts the bytes in both directions.
func serveDaemon(t testing.TB, server *gittest.Repo) (url string, traffic *atomic.Int64) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	traffic = new(atomic.Int64)
	var wg sync.WaitGroup
	wg.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			wg.Go(func() {
				defer conn.Close()
				cmd := server.Command("daemon", "--inetd", "--log-destination=none", "--export-all", "--enable=receive-pack", server.Dir)
				cmd.Stdout = counted{conn, traffic}
				stdin, _ := cmd.StdinPipe()
				go func() {
					_, _ = io.Copy(counted{stdin, traffic}, conn)
					stdin.Close()
				}()
				_ = cmd.Run()
			})
		}
	})
	t.Cleanup(func() {
		listener.Close()
		wg.Wait()
	})
	return "git://" + listener.Addr().String() + server.Dir, traffic
}

type counted struct {
	to    io.Writer
	total *atomic.Int64
}

func (c counted) Write(p []byte) (int, error) {
	c.total.Add(int64(len(p)))
	return c.to.Write(p)
}

func push(t testing.TB, r *Remote, base Snapshot, changes map[string][]byte) Snapshot {
	t.Helper()
	next, err := r.Push(t.Context(), base, changes)
	check(t, err)
	return next
}

func fetch(t testing.TB, r *Remote) Snapshot {
	t.Helper()
	snapshot, err := r.Fetch(t.Context())
	check(t, err)
	return snapshot
}

func read(t testing.TB, r *Remote, snapshot Snapshot, name string) string {
	t.Helper()
	data, err := r.Read(t.Context(), snapshot, name)
	check(t, err)
	return string(data)
}

func leases(text string) map[string][]byte { return map[string][]byte{"leases": []byte(text)} }

// footprint is every file of the git directory outside ours, with its time.
func (f fixture) footprint() (files []string) {
	for _, path := range f.filesUnder(".") {
		if info, err := os.Stat(path); err == nil && !strings.HasPrefix(path, f.store.Dir()) {
			files = append(files, fmt.Sprint(path, info.ModTime()))
		}
	}
	return files
}

func TestRemoteContract(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		ref         string
		init, clone []string
	}{
		"plain":           {ref: sharedRef},
		"branch":          {ref: "refs/heads/dibs"},
		"shallow partial": {ref: "refs/heads/dibs", clone: []string{"--depth=1", "--filter=blob:none"}},
		"mirror":          {ref: sharedRef, clone: []string{"--mirror"}},
		"sha256":          {ref: sharedRef, init: []string{"--object-format=sha256"}},
		"reftable":        {ref: sharedRef, init: []string{"--ref-format=reftable"}, clone: []string{"--ref-format=reftable"}},
		"reftable branch": {ref: "refs/heads/dibs", init: []string{"--ref-format=reftable"}, clone: []string{"--ref-format=reftable"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := newServer(t, c.init...)
			url, traffic := serveDaemon(t, server)
			one, two := clone(t, server, url, c.clone...), clone(t, server, "file://"+server.Dir, c.clone...)
			one.Git("tag", "-am", "private", "private")
			for _, key := range []string{"push.followTags", "transfer.fsckObjects", "fetch.prune", "fetch.writeCommitGraph"} {
				one.Git("config", "--global", key, "true")
			}
			check(t, os.WriteFile(one.store.gitPath("hooks", "pre-push"), []byte("#!/bin/sh\nexit 1\n"), 0o755))
			before := one.footprint()
			a, b := one.store.Remote("origin", c.ref, false), two.store.Remote("origin", c.ref, true)

			if got := fetch(t, a); got.Commit != "" || len(got.Names()) > 0 {
				t.Fatalf("a missing ref gave %v", got)
			}
			noise := make([]byte, 100<<10)
			rand.Read(noise)
			first := push(t, a, Snapshot{}, map[string][]byte{"leases": []byte("1"), "journal/1": noise, "journal.old": {}, "notes": []byte("n")})
			if _, err := b.Push(t.Context(), Snapshot{}, leases("late")); !errors.Is(err, ErrRejected) {
				t.Fatalf("creating it again: %v", err)
			}
			second := push(t, b, fetch(t, b), map[string][]byte{"leases": []byte("2"), "notes": nil})
			second = push(t, b, second, leases("2"))
			if _, err := a.Push(t.Context(), first, leases("late")); !errors.Is(err, ErrRejected) {
				t.Fatalf("pushing from a stale base: %v", err)
			}

			traffic.Store(0)
			got := fetch(t, a)
			if got.Commit != second.Commit || !slices.Equal(got.Names(), []string{"journal.old", "journal/1", "leases"}) ||
				read(t, a, got, "leases") != "2" || read(t, a, got, "journal/1") != string(noise) || read(t, a, got, "notes") != "" {
				t.Fatalf("fetched %v, want %v", got, second)
			}
			cached, ok := a.Cached(got.Commit)
			if !ok {
				t.Fatal("what was just fetched is not cached")
			}
			third := push(t, a, cached, leases("3"))
			if fetch(t, a).Commit != third.Commit || traffic.Load() > int64(len(noise)/2) {
				t.Errorf("%d bytes crossed: the unchanged blob was sent again", traffic.Load())
			}
			if want := map[bool]string{true: "4", false: "1"}[a.onBranch()]; server.Git("rev-list", "--count", c.ref) != want {
				t.Errorf("want a history of %s", want)
			}

			server.Git("update-ref", c.ref, string(first.Commit))
			server.Git("gc", "--quiet", "--prune=now")
			if _, err := a.Push(t.Context(), third, leases("late")); !errors.Is(err, ErrRejected) {
				t.Fatalf("pushing after a rollback: %v", err)
			}
			push(t, a, fetch(t, a), leases("4"))
			server.Git("update-ref", "-d", c.ref)
			push(t, a, fetch(t, a), leases("5"))

			if after := one.footprint(); !slices.Equal(before, after) {
				t.Errorf("the clone changed from\n%v\nto\n%v", before, after)
			}
			if server.Git("tag") != "" || exists(filepath.Join(server.Dir, "shallow")) {
				t.Error("something private reached the server")
			}
			server.Git("fsck", "--strict")
		})
	}
}

func TestRacingPushesHaveOneWinner(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	url, _ := serveDaemon(t, server)
	var remotes []*Remote
	for range 4 {
		remotes = append(remotes, clone(t, server, server.Dir).store.Remote(url, sharedRef, false))
	}
	for range 3 {
		var wins atomic.Int32
		var wg sync.WaitGroup
		var bases []Snapshot
		for _, r := range remotes {
			bases = append(bases, fetch(t, r))
		}
		for i, r := range remotes {
			wg.Go(func() {
				if _, err := r.Push(t.Context(), bases[i], leases("the same bytes")); err == nil {
					wins.Add(1)
				} else if !errors.Is(err, ErrRejected) {
					t.Error(err)
				}
			})
		}
		if wg.Wait(); wins.Load() != 1 {
			t.Fatalf("%d winners", wins.Load())
		}
	}
}

func TestCacheIsBoundedAndMendsItself(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	f := clone(t, server, server.Dir)
	r := f.store.Remote("../"+filepath.Base(f.Dir)+"/link", sharedRef, false) // a relative URL
	check(t, os.Symlink(server.Dir, filepath.Join(f.Dir, "link")))
	last := push(t, r, Snapshot{}, map[string][]byte{"notes": []byte("kept")})
	for i := range 2 * maxCommits {
		last = push(t, r, last, leases(fmt.Sprint(i)))
	}
	if n := len(f.filesUnder("dibs/remote")); n > 3*maxCommits+2 {
		t.Errorf("%d files in the cache", n)
	}
	if read(t, r, last, "notes") != "kept" {
		t.Error("a live blob was pruned")
	}
	for _, path := range f.filesUnder("dibs/remote/objects") {
		check(t, os.Remove(path))
		check(t, os.WriteFile(path, nil, 0o444)) // as a power cut leaves it
	}
	if _, ok := r.Cached(last.Commit); ok {
		t.Error("a damaged snapshot counts as cached")
	}
	if read(t, r, fetch(t, r), "notes") != "kept" {
		t.Error("the fetch did not mend it")
	}
}

func TestForeignContentIsRefused(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	f := clone(t, server, server.Dir)
	tree := func(entries string) string {
		cmd := server.Command("mktree")
		cmd.Stdin = strings.NewReader(entries)
		out, err := cmd.Output()
		check(t, err)
		return strings.TrimSpace(string(out))
	}
	blob := server.Git("rev-parse", "HEAD:README")
	wide := tree("100644 blob " + blob + "\tx\n")
	for range 4 {
		var entries strings.Builder
		for i := range 100 {
			fmt.Fprintf(&entries, "040000 tree %s\t%d\n", wide, i)
		}
		wide = tree(entries.String())
	}
	commit := func(tree string) string { return server.Git("commit-tree", "-m", "foreign", tree) }
	for want, id := range map[string]string{
		"not a commit":     blob,
		"over the limit":   commit(wide),
		"not a valid name": commit(tree("100644 blob " + blob + "\t.gitignore\n")),
		"plain file":       commit(tree("120000 blob " + blob + "\tleases\n")),
	} {
		server.Git("update-ref", sharedRef, id)
		if _, err := f.store.Remote("origin", sharedRef, false).Fetch(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestUsersCredentialsAreUsedAndNeverAskedFor(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	backend := &cgi.Handler{
		Path: server.Command().Path, Args: []string{"http-backend"},
		Env: append([]string{"GIT_PROJECT_ROOT=" + server.Dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=test"}, server.Env...),
	}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !slices.Equal(r.Header.Values("X-Token"), []string{"global", "exact"}) {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	defer web.Close()

	f := clone(t, server, server.Dir)
	asked := filepath.Join(f.Dir, "asked")
	check(t, os.WriteFile(asked+".sh", []byte("#!/bin/sh\ntouch "+asked+"\n"), 0o755))
	f.Git("config", "core.askPass", asked+".sh")
	f.Git("remote", "set-url", "origin", "short:")
	f.Git("config", "url."+web.URL+"/.insteadOf", "short:")
	r := f.store.Remote("origin", sharedRef, false)
	if _, err := r.Push(t.Context(), Snapshot{}, leases("1")); err == nil || errors.Is(err, ErrRejected) || exists(asked) {
		t.Fatalf("without credentials: %v; asked: %v", err, exists(asked))
	}
	if _, err := f.store.Remote("origin", sharedRef, true).Fetch(t.Context()); err == nil || !exists(asked) {
		t.Fatalf("interactive: %v; asked: %v", err, exists(asked))
	}

	// CI checkouts tie a token to exactly this git directory.
	f.Write("token", "[http]\nextraHeader = X-Token: exact\n")
	f.Git("config", "--global", "http.extraHeader", "X-Token: global")
	f.Git("config", "includeIf.gitdir:"+f.store.repo.GitDir+".path", "../token")
	if pushed := push(t, r, Snapshot{}, leases("1")); fetch(t, r).Commit != pushed.Commit {
		t.Error("fetched something else")
	}
}

func TestUsersSSHCommandRunsWithNoWayToPrompt(t *testing.T) {
	t.Parallel()
	server := newServer(t)
	f := clone(t, server, server.Dir)
	f.Write("tunnel", `test "$SSH_ASKPASS_REQUIRE" = never && ! (: </dev/tty) 2>/dev/null && unset GIT_DIR GIT_OBJECT_DIRECTORY && eval "$2"`)
	f.Git("config", "core.sshCommand", "sh ./tunnel")
	f.Git("config", "ssh.variant", "simple")
	r := f.store.Remote("localhost:"+server.Dir, sharedRef, false)
	if pushed := push(t, r, Snapshot{}, leases("1")); server.Git("rev-parse", sharedRef) != string(pushed.Commit) {
		t.Error("the server holds something else")
	}
}

func TestEndOfContextKillsTheWholeTransport(t *testing.T) {
	t.Parallel()
	for _, interactive := range []bool{false, true} {
		f := newFixture(t)
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		check(t, err)
		defer listener.Close()
		ctx, cancel := context.WithCancel(t.Context())
		done := make(chan error, 1)
		go func() {
			// Over HTTP it is git's grandchild that holds the connection.
			_, err := f.store.Remote("http://"+listener.Addr().String(), sharedRef, interactive).Fetch(ctx)
			done <- err
		}()
		conn, err := listener.Accept()
		check(t, err)
		defer conn.Close()
		cancel()
		if err := <-done; !errors.Is(err, context.Canceled) {
			t.Errorf("Fetch: %v", err)
		}
		check(t, conn.SetReadDeadline(time.Now().Add(10*time.Second)))
		if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("interactive %v: the connection is still open", interactive)
		}
	}
}

// BenchmarkPush reports Push as a multiple of a bare git push to the same remote.
func BenchmarkPush(b *testing.B) {
	server := newServer(b)
	f := clone(b, server, server.Dir)
	r := f.store.Remote("origin", sharedRef, false)
	var last Snapshot
	var ours, bare time.Duration
	for b.Loop() {
		data := strings.Repeat(rand.Text(), 400)
		f.Write("leases", data)
		f.Commit("next")
		start := time.Now()
		f.Git("push", "--quiet", "origin", "main")
		bare += time.Since(start)
		start = time.Now()
		last = push(b, r, last, leases(data+"."))
		ours += time.Since(start)
	}
	b.ReportMetric(float64(ours)/float64(bare), "x-git-push")
}
