package watch

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// A browser is a Chromium of the test's own, with the page open.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func openBrowser(t *testing.T, url string) *browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(need(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// Chromium looks up its maker's hosts at every start. It is to reach only loopback.
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, cancel := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := &browser{t, ctx}
	b.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate(url))
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	rig.Check(b.t, chromedp.Do(b.ctx, steps...))
}

func (b *browser) eval(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	rig.Check(b.t, err)
	return value
}

// shows waits until the visible text of an element matches an expression.
func (b *browser) shows(selector, expression string) {
	b.t.Helper()
	want := regexp.MustCompile(expression)
	eventually(b.t, selector+" to show "+expression, func() (string, bool) {
		text := b.eval(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.innerText)`, selector))
		text = strings.Join(strings.Fields(text), " ")
		return text, want.MatchString(text)
	})
}

func (b *browser) want(expression, want string) {
	b.t.Helper()
	eventually(b.t, expression+" to be "+want, func() (string, bool) {
		got := b.eval(expression)
		return got, got == want
	})
}

// matches waits until the value of a script matches an expression.
func (b *browser) matches(script, expression string) {
	b.t.Helper()
	want := regexp.MustCompile(expression)
	eventually(b.t, script+" to match "+expression, func() (string, bool) {
		got := b.eval(script)
		return got, want.MatchString(got)
	})
}

const fitsItsWidth = `document.documentElement.scrollWidth <= innerWidth`

func TestPageShowsTheFleet(t *testing.T) {
	need(t, "chromium")
	url := serve(t, fleet(t), "DIBS_WEB_TOKEN=sesame")
	b := openBrowser(t, url)
	b.shows("#totals", `3 agents 1 claim 2 stuck 1 conflict`)
	b.shows("#agents", `carol main denied alice holds src/a.go.* alice fix-login working refactor auth \d+[sm] ago conflict with bob`)
	b.shows("#claims", `alice src/\*\* refactor auth \d+m left`)
	b.shows("#waiting", `bob behind alice \d+[sm] src/a.go`)
	b.shows("#conflicts", `docs/guide.md content alice × bob`)
	b.shows("#notes", `alice to everyone .* tests are red on main`)
	b.shows("#events", `deny carol src/a.go, held by alice`)
	b.shows("#contested", `src/a.go 2`)
	b.shows(".tile.held", `^src/ 1 alice$`)
	b.want(`[...document.querySelectorAll('.lane > *')].map(e => e.title.split(' ', 1))`, "held,deny:,waited")
	b.want(fmt.Sprintf(`performance.getEntriesByType('resource').filter(r => !r.name.startsWith(%q)).length`, url), "0")

	for scheme, ground := range map[string]string{"light": "rgb(244, 245, 247)", "dark": "rgb(14, 17, 22)"} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		rig.Check(t, err)
		b.want(`getComputedStyle(document.body).backgroundColor`, ground)
	}
	b.do(chromedp.EmulateViewport(360, 740))
	b.want(fitsItsWidth, "true")
}

func TestPageFollowsClaimsAndShowsTextAsText(t *testing.T) {
	need(t, "chromium")
	r := rig.New(t)
	b := openBrowser(t, serve(t, r))
	b.shows("#welcome", "No one has called dibs yet .* git dibs claim")
	b.eval(`window.trouble = [], ['error', 'securitypolicyviolation'].forEach(kind => addEventListener(kind, e => trouble.push(kind), true))`)

	r.Must(0, "claim", markup+"/a.go", "--agent", "alice", "-m", markup)
	r.Must(0, "note", markup, "--agent", "alice")
	r.Must(2, "claim", markup+"/a.go", "--agent", "bob")
	for _, part := range []string{"#claims .reason", "#claims .paths", "#agents", "#notes", "#events", "#folders", "#contested"} {
		b.shows(part, regexp.QuoteMeta(markup))
	}
	b.shows("#welcome", "^$")
	b.want(`document.querySelectorAll('main img').length`, "0")

	r.Must(0, "claim", strings.Repeat("long", 50)+".go", "--agent", strings.Repeat("name", 15), "-m", strings.Repeat("word", 200))
	b.shows("#claims", "wordword")
	b.do(chromedp.EmulateViewport(360, 740))
	b.want(fitsItsWidth, "true")

	b.shows("#totals", "1 stuck")
	r.Must(0, "reset", "--yes")
	b.shows("#totals", "0 claims$")
	b.shows("#claims", "Nothing is claimed")
	b.want(`trouble`, "")
}

func TestPageCopesWithAThousandLeases(t *testing.T) {
	need(t, "chromium")
	r := rig.New(t)
	crowd(t, r, 1000)
	b := openBrowser(t, serve(t, r))
	b.shows("#totals", "10 agents 1,000 claims")
	b.do(chromedp.Click("#claims button"))
	b.want(`document.querySelectorAll('#claims li').length`, "115")
	b.do(chromedp.SendKeys("#filter", "FILE777"))
	b.shows("#claims li", `^agent-7 pkg7/file777.go \d+m left$`)
}

func TestPageSaysWhenItIsOutOfDate(t *testing.T) {
	need(t, "chromium")
	r := rig.New(t)
	r.Must(0, "claim", "a.go")
	server := r.Dibs("web", "--listen", "0")
	url := start(t, server)
	b := openBrowser(t, url)
	b.shows("#link", "live")

	good := r.Git("rev-parse", "refs/dibs/leases")
	r.Write("junk", "not JSON")
	r.Git("update-ref", "refs/dibs/leases", r.Git("hash-object", "-w", "junk"))
	b.shows("#problems", "out of date: cannot read refs/dibs/leases")
	b.shows("#link", "^out of date$")
	b.shows("#claims", "a.go")
	r.Git("update-ref", "refs/dibs/leases", good)
	b.shows("#link", "^live$")
	b.shows("#problems", "^$")

	rig.Check(t, server.Process.Signal(os.Interrupt))
	rig.Check(t, server.Wait())
	b.shows("#link", "offline")
	r.Must(0, "claim", "b.go")
	start(t, r.Dibs("web", "--listen", strings.Trim(strings.TrimPrefix(url, "http://"), "/")))
	b.shows("#claims", "b.go")
}
