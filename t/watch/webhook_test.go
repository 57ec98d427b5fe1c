package watch

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

type post struct {
	lease.Event
	Omitted int
	Text    string
}

// A receiver is a webhook on loopback.
type receiver struct {
	t     *testing.T
	posts chan post
}

// receive adds a webhook to r. It calls answer, if not nil, after each post.
func receive(t *testing.T, r *rig.Repo, answer http.HandlerFunc) *receiver {
	rec := &receiver{t, make(chan post, 1000)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		var p post
		if err := json.NewDecoder(req.Body).Decode(&p); err != nil || req.Header.Get("Content-Type") != "application/json" {
			t.Errorf("a post is not JSON: %v", err)
		}
		if rec.posts <- p; answer != nil {
			answer(w, req)
		}
	}))
	t.Cleanup(func() {
		server.Close()
		// No one waits for the process that posts, and it writes in the repository.
		lock := flock.New(filepath.Join(r.Dir, ".git", "dibs", "webhook", "lock"))
		_ = lock.Lock()
		_ = lock.Unlock()
	})
	r.Git("config", "--add", "dibs.webhook", server.URL+"/hook/s3cret")
	return rec
}

// next waits for a post, whose text must have want in it.
func (rec *receiver) next(want string) post {
	rec.t.Helper()
	select {
	case p := <-rec.posts:
		if !strings.Contains(p.Text, want) {
			rec.t.Fatalf("the post says %q, want %q", p.Text, want)
		}
		return p
	case <-time.After(time.Minute):
		rec.t.Fatalf("%q was never posted", want)
		return post{}
	}
}

func TestWebhookTellsOfContestedLeases(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	rec := receive(t, r, nil)
	r.Must(0, "claim", "src", "--agent", "alice")
	r.Must(0, "note", "this is not posted")

	r.Must(2, "claim", "src/a.go", "--agent", "bob", "-m", "fix it")
	denial := rec.next("bob was denied `src/a.go`, held by alice (wanted for: fix it)")
	if logged := rig.JSON[[]lease.Event](r, "log", "-n", "1")[0]; fmt.Sprint(denial.Event) != fmt.Sprint(logged) {
		t.Errorf("posted %v, but the journal has %v", denial.Event, logged)
	}

	hook := r.Dibs("hook", "claude")
	hook.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"s","cwd":%q,"tool_name":"Write","tool_input":{"file_path":"src/b.go"}}`, r.Dir))
	if result := rig.Run(hook); result.Code != 2 {
		t.Fatal(result)
	}
	rec.next("was denied `src/b.go`, held by alice")

	r.Write("src/a.go", "")
	r.Commit("past the guard")
	r.Must(0, "hook", "post-commit", "--agent", "bob")
	rec.next("bob committed `src/a.go` in " + r.Git("rev-parse", "--short=7", "HEAD") + ", though alice holds it")

	r.Must(0, "release", "src", "--force", "--agent", "bob")
	if p := rec.next("bob forced the release of `src/**`, held by alice"); p.Details.Cause != lease.Forced {
		t.Errorf("the cause is %q", p.Details.Cause)
	}
}

func TestWebhookTellsOfADenialByAnotherMachine(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Git("clone", "-q", "--bare", ".", "../remote.git")
	r.Git("remote", "add", "origin", "../remote.git")
	r.Git("clone", "-q", "../remote.git", "../other")
	other := r.At("../other")
	r.Must(0, "share", "origin")
	other.Must(0, "share", "origin")
	rec := receive(t, r, nil)
	other.Must(0, "claim", "a.go", "--agent", "alice")
	r.Must(2, "claim", "a.go", "--agent", "bob")
	rec.next("bob was denied `a.go`, held by alice")
}

func TestWebhookPagesNoOne(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	rec := receive(t, r, nil)
	const reason = "@everyone <!channel> <@U123>\n<users/all> &#64;here [docs](http://docs.test)"
	r.Must(0, "claim", "@here/", "--agent", "alice")
	r.Must(2, "claim", "@here/`@all`.go", "--agent", "bob", "-m", reason)
	p := rec.next("everyone")
	if strings.ContainsAny(p.Text, "@<>&\n") || strings.Contains(p.Text, "](") || strings.Count(p.Text, "`") != 2 {
		t.Errorf("the text is %q", p.Text)
	}
	if p.Details.Reason != reason {
		t.Errorf("the event's reason became %q", p.Details.Reason)
	}
}

func TestWebhookIsNotFlooded(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	rec := receive(t, r, nil)
	crowd(t, r, 40)
	for range 10 {
		r.Must(2, "claim", "pkg0/file0.go", "--agent", "bob")
	}
	r.Must(0, "reset", "--yes")
	r.Must(0, "claim", "last.go")
	r.Must(2, "claim", "last.go", "--agent", "bob")

	rec.next("bob was denied `pkg0/file0.go`")
	for range 4 {
		rec.next("forced the release")
	}
	if p := rec.next("`git dibs log` has 35 more"); p.Omitted != 35 {
		t.Errorf("omitted is %d", p.Omitted)
	}
	rec.next("bob was denied `last.go`")
}

func TestWebhookThatHangsDelaysNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	answer, gaveUp := make(chan struct{}), make(chan struct{}, 1)
	defer close(answer)
	slow := receive(t, r, func(_ http.ResponseWriter, req *http.Request) {
		select {
		case <-answer:
		case <-req.Context().Done():
			gaveUp <- struct{}{}
		}
	})
	quick := receive(t, r, nil)
	r.Must(0, "claim", "a.go", "--agent", "alice")
	r.Must(2, "claim", "a.go", "--agent", "bob")
	slow.next("bob was denied")
	quick.next("bob was denied")
	if len(gaveUp) > 0 {
		t.Error("the claim, or the quick receiver, waited for the slow one to time out")
	}
}

func TestWebhookPostsAgainAfterRetryAfter(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	var notBefore atomic.Pointer[time.Time]
	rec := receive(t, r, func(w http.ResponseWriter, _ *http.Request) {
		if notBefore.CompareAndSwap(nil, new(time.Now().Add(time.Second))) {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		} else if time.Now().Before(*notBefore.Load()) {
			t.Error("a post came before the receiver was ready")
		}
	})
	r.Must(0, "claim", "a.go", "--agent", "alice")
	r.Must(2, "claim", "a.go", "--agent", "bob")
	r.Must(2, "claim", "a.go", "--agent", "carol")
	rec.next("bob was denied")
	rec.next("bob was denied")
	rec.next("carol was denied")
}

func TestWebhookThatAsksForAnHourIsLeftAlone(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	busy := receive(t, r, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	other := receive(t, r, nil)
	r.Must(0, "claim", "a.go", "--agent", "alice")
	for _, agent := range []string{"bob", "carol"} {
		r.Must(2, "claim", "a.go", "--agent", agent)
		other.next(agent + " was denied")
	}
	eventually(t, "the posts that are held back", func() (string, bool) {
		out := rig.Run(r.Dibs("doctor")).Stdout
		return out, len(busy.posts) > 1 || strings.Contains(out, "1 of 2: it asked for no posts until") && strings.Contains(out, "2 posts")
	})
	if len(busy.posts) != 1 {
		t.Errorf("the busy receiver got %d posts, want only the first", len(busy.posts))
	}
}

func TestWebhookFailuresReachDoctorWithoutTheURL(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	receive(t, r, func(w http.ResponseWriter, req *http.Request) {
		http.Redirect(w, req, "/elsewhere", http.StatusTemporaryRedirect)
	})
	receive(t, r, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	r.Git("config", "--add", "dibs.webhook", "s3cret")
	r.Must(0, "claim", "a.go", "--agent", "alice")
	if result := rig.Run(r.Dibs("claim", "a.go", "--agent", "bob")); result.Code != 2 || strings.Contains(result.String(), "webhook") {
		t.Fatal(result)
	}
	report := eventually(t, "three failures", func() (string, bool) {
		out := rig.Run(r.Dibs("doctor")).Stdout
		return out, strings.Contains(out, "1 of 3: it answered 307") && strings.Contains(out, "2 of 3") && strings.Contains(out, "3 of 3: it is not an http")
	})
	if strings.Contains(report, "s3cret") {
		t.Errorf("doctor gives the URL away:\n%s", report)
	}
	r.Must(0, "doctor", "--fix")
}
