//go:build linux

package clients

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// OpenCode's terminal interface and its editors talk to a server, which outlives a turn.
func TestOpenCodeIsKeptGoingOnce(t *testing.T) {
	t.Parallel()
	const role = "You are the careful agent."
	c := opencode()
	c.launch = func(w *world, dir, url string) (args, env []string) {
		_, env = opencode().launch(w, dir, url)
		w.home.Write(".config/opencode/opencode.json", encode(object{"agent": object{"careful": object{"mode": "primary", "prompt": role}}}))
		return []string{"serve", "--hostname", "127.0.0.1"}, env
	}
	w := newWorld(t, c)
	w.withScript()
	w.dibs("init", "--all")
	s := w.spawn(w.repo)
	var url string
	s.idleUntil("the server listens", func() bool {
		url = regexp.MustCompile(`http://127\.0\.0\.1:\d+\s`).FindString(s.output())
		return url != ""
	})
	url = strings.TrimSpace(url) + "/session"
	var created struct{ ID string }
	w.post(url, object{}, &created)
	url += "/" + created.ID

	// Each turn edits claimed.txt, whose claim lasts for as long as the turn does.
	begin := func(from, to string) (told string) {
		w.post(url+"/prompt_async", object{
			"agent": "careful", "model": object{"providerID": "mock", "modelID": "m"},
			"parts": []object{{"type": "text", "text": prompt}},
		}, nil)
		before := s.waiting.request
		s.await()
		told = inserted(before, s.waiting.request)
		s.edit("claimed.txt", from, to)
		w.holder("claimed.txt")
		return told
	}
	ended := func() bool { return !strings.Contains(w.dibs("list", "--json"), "claimed.txt") }

	begin("one", "two")
	w.wantNoNotice(s.shell("sh format.sh free.txt"))
	w.wantIn(s.do(call{}), "free.txt:1 "+notice)
	w.wantIn(s.waiting.request, role)
	w.wantNoNotice(s.shell("sh format.sh held.txt"))
	s.answer(call{})
	s.idleUntil("the turn ends", ended)

	w.wantIn(begin("two", "three"), "held.txt:1 "+notice)
	w.wantNoNotice(s.shell("sh format.sh third.txt"))
	w.post(url+"/abort", object{}, nil)
	s.idleUntil("the interrupted turn ends", ended)
	w.wantIn(begin("three", "four"), "third.txt:1 "+notice)
}

// idleUntil waits for something to happen, before which the model must not be asked.
func (s *session) idleUntil(what string, happened func() bool) {
	s.t.Helper()
	for giveUp := time.After(patience); !happened(); {
		select {
		case e := <-s.model.exchanges:
			s.t.Fatalf("the client was kept from stopping: %s", inserted(s.waiting.request, e.request))
		case <-giveUp:
			s.t.Fatalf("gave up waiting until %s\n%s", what, s.output())
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func (w *world) post(url string, body object, reply any) {
	w.t.Helper()
	client := http.Client{Timeout: patience}
	response, err := client.Post(url, "application/json", strings.NewReader(encode(body)))
	rig.Check(w.t, err)
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		w.t.Fatalf("%s: %s", url, response.Status)
	}
	if reply != nil {
		rig.Check(w.t, json.NewDecoder(response.Body).Decode(reply))
	}
}
