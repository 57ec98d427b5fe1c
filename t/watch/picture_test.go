package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// TestPageAnswersTheFourQuestions also takes the manual's picture, under DIBS_TEST_UPDATE.
func TestPageAnswersTheFourQuestions(t *testing.T) {
	need(t, "chromium")
	b := openBrowser(t, serve(t, storefront(t)))
	b.shows("#agents", `billing working Retry failed card payments .* conflict with checkout 1 file, ↑0 ↓1`)
	b.shows("#attention", `conflict billing and checkout, in src/cart/file0.go.* waiting search, behind auth for src/auth/file1.go`)
	b.shows("#attention", `ready docs; land with .git dibs land docs. landed deps; delete`)
	if os.Getenv("DIBS_TEST_UPDATE") != "" {
		b.do(chromedp.EmulateViewport(1280, 860))
		time.Sleep(time.Second) // for the next frame
		picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		rig.Check(t, err)
		rig.Check(t, os.WriteFile(filepath.Join(rig.Root(), "docs", "web.png"), picture, 0o666))
	}
}

// storefront plays the last twenty minutes of six agents.
func storefront(t *testing.T) *rig.Repo {
	first := rig.New(t)
	for i, folder := range strings.Fields("src/auth src/billing src/cart src/search web/pages db/migrations docs test") {
		for n := range 6 + i*7%20 {
			first.Write(fmt.Sprintf("%s/file%d.go", folder, n), "one\n")
		}
	}
	first.Commit("files")
	dir := filepath.Join(t.TempDir(), "storefront")
	first.Git("clone", "--quiet", ".", dir)
	r, in := first.At(dir), map[string]*rig.Repo{}
	for name := range strings.FieldsSeq("auth billing checkout deps docs search") {
		in[name] = r.Worktree(name)
	}
	at := func(minutesAgo time.Duration, name string) *board.Board {
		now := func() time.Time { return time.Now().Add(-minutesAgo * time.Minute) }
		b, err := board.Open(t.Context(), board.Options{Dir: in[name].Dir, Env: r.Env, Now: now})
		rig.Check(t, err)
		return b
	}
	claim := func(b *board.Board, reason string, patterns ...string) {
		_, err := b.Claim(t.Context(), board.ClaimRequest{Patterns: patterns, Reason: reason})
		rig.Check(t, err)
	}
	finish := func(b *board.Board, name, file string) {
		in[name].Write(file, name+"\n")
		in[name].Commit(name)
		_, err := b.Release(t.Context(), board.ReleaseRequest{})
		rig.Check(t, err)
	}
	claim(at(19, "deps"), "Update the test helpers", "test")
	claim(at(18, "auth"), "Rotate session keys", "src/auth")
	claim(at(16, "docs"), "Describe the refund flow", "docs")
	claim(at(14, "billing"), "Retry failed card payments", "src/billing", "db/migrations")
	finish(at(11, "deps"), "deps", "test/file0.go")
	claim(at(9, "checkout"), "Show delivery dates", "web/pages", "db/migrations/file1.go")
	claim(at(8, "checkout"), "Show delivery dates", "web/pages")
	finish(at(4, "docs"), "docs", "docs/file0.go")
	r.Git("merge", "--quiet", "deps")
	in["auth"].Write("src/auth/file0.go", "auth\n")
	in["billing"].Write("src/cart/file0.go", "billing\n")
	in["checkout"].Write("src/cart/file0.go", "checkout\n")
	background(t, in["search"].Dibs("claim", "src/auth/file1.go", "--wait", "-m", "Search only what the user may see"))
	return r
}
