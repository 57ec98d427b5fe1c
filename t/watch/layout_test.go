package watch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// overflowing lists the parts of the page whose content is wider than they are.
const overflowing = `[...document.querySelectorAll('html, header, section, section > div, li')]
	.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.closest('[id]')?.id ?? e.tagName)`

func TestPageFitsAPhone(t *testing.T) {
	need(t, "chromium")
	r := fleet(t)
	crowd(t, r, 100)
	long := strings.Repeat("long", 15)
	for _, name := range []string{"alice", "bob"} {
		for i := range 10 {
			r.At("../"+name).Write(fmt.Sprint("docs/", long, i), name)
		}
	}
	r.Must(0, "claim", long+"/"+long, "--agent", long, "-m", long+long)
	r.Must(2, "claim", long+"/"+long, "--agent", long+"2")
	r.Must(0, "note", long+long, "--agent", long, "--to", long+"2")
	background(t, r.Dibs("claim", long+"/"+long, "src", "--wait", "--agent", long+"3"))
	b := openBrowser(t, serve(t, r))
	b.shows("#totals", "4 stuck 11 conflicts")
	for _, width := range []int64{280, 320, 390, 700} {
		b.do(chromedp.EmulateViewport(width, 740))
		b.want("innerWidth", fmt.Sprint(width))
		b.want(overflowing, "")
	}
}

func TestPageGivesTextItsOwnDirection(t *testing.T) {
	need(t, "chromium")
	const hebrew = "תיקון הכניסה!"
	r := rig.New(t)
	r.Git("branch", "-m", "ענף")
	r.Must(0, "claim", "מסמך", "--agent", "alice", "-m", hebrew)
	r.Must(0, "note", hebrew+"\nand in English", "--agent", "alice")
	b := openBrowser(t, serve(t, r))
	b.shows("#notes", hebrew)

	// These are the parts in which text that starts in Hebrew runs in a direction.
	parts := func(direction string) string {
		return `[...new Set([...document.querySelectorAll('main *')]
			.filter(e => /^\p{sc=Hebrew}/u.test(e.firstChild?.data ?? '') && getComputedStyle(e).direction === '` + direction + `')
			.map(e => e.closest('section').id))].sort()`
	}
	b.want(parts("ltr"), "")
	b.matches(parts("rtl"), "^agents,claims,events,folders,notes")
	b.want(`getComputedStyle(document.querySelector('#claims .who')).direction`, "ltr")
	b.filter(hebrew)
	b.want(`getComputedStyle(document.querySelector('#filter')).direction`, "rtl")
}
