//go:build unix

package watch

import (
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestPageSaysWhyItIsOffline(t *testing.T) {
	need(t, "chromium")
	r := rig.New(t)
	r.Must(0, "claim", "a.go")
	server := r.Dibs("web", "--listen", "0")
	url := start(t, server)
	b := openBrowser(t, url)
	b.shows("#link", "^live$")
	b.shows("#conflicts", "merge cleanly")

	t.Cleanup(func() { _ = server.Process.Signal(syscall.SIGCONT) })
	rig.Check(t, server.Process.Signal(syscall.SIGSTOP))
	b.shows("#link", "^offline$")
	b.shows("#problems", `server is not answering.* from \d+s ago`)
	b.shows("#conflicts", "the forecast is out of date")
	rig.Check(t, server.Process.Signal(syscall.SIGCONT))
	b.shows("#link", "^live$")
	b.shows("#problems", "^$")

	rig.Check(t, server.Process.Signal(os.Interrupt))
	rig.Check(t, server.Wait())
	b.shows("#problems", `cannot reach the server.* from \d+s ago`)

	server = r.Dibs("web", "--listen", strings.Trim(strings.TrimPrefix(url, "http://"), "/"))
	server.Env = append(server.Env, "DIBS_WEB_TOKEN=sesame")
	start(t, server)
	b.shows("#problems", "this page needs its token")
	b.shows("#claims", "a.go")
}

func TestPageSaysThatTooManyAreOpen(t *testing.T) {
	need(t, "chromium")
	url := serve(t, rig.New(t))
	var last *http.Response
	for range 16 {
		resp, err := http.Get(url + "events")
		rig.Check(t, err)
		defer resp.Body.Close()
		last = resp
	}
	b := openBrowser(t, url)
	b.shows("#problems", "16 pages are open already")
	rig.Check(t, last.Body.Close())
	b.shows("#link", "^live$")
}
