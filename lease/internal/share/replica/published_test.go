package replica

import (
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/ledger/ledgertest"
	"github.com/git-dibs/git-dibs/lease/internal/lines"
)

// endTurn publishes a change to one line of a file, a second after the last step.
func (w *world) endTurn(m *machine, line int, sessionEnded bool) {
	w.now = w.now.Add(time.Second)
	work := ledger.Work{Paths: []string{"a"}, Traces: map[string]ledger.Trace{"a": {Base: "1", Blob: "2", Lines: lines.Hunks{{At: line, Added: 1}}}}}
	w.update(m, func(l *ledger.Ledger, now time.Time) bool {
		l.Publish(ledger.Actor{Name: "alice"}, work, func(string) bool { return true }, time.Hour, now)
		l.OfferWork(sessionEnded, now)
		return true
	})
}

func (w *world) wantLine(m *machine, line int) {
	w.Helper()
	all := w.fetch(m).PublishedByOthers(nil)
	if len(all) != 1 || len(all[0].Work.Traces["a"].Lines) != 1 || all[0].Work.Traces["a"].Lines[0].At != line {
		w.Fatalf("want one publication, of line %d: %s", line, ledger.Marshal(&all))
	}
}

func TestNewWorkIsPushedEveryFiveMinutesAndAtTheEnd(t *testing.T) {
	w := newWorld(t, 0, 0)
	writer, reader := w.clones[0], w.clones[1]
	for i, step := range []struct {
		after        time.Duration
		line         int
		sessionEnded bool
		pushes       bool
	}{
		{line: 1, pushes: true},
		{after: 4 * time.Minute, line: 2},
		{after: time.Minute, line: 2, pushes: true},
		{after: 10 * time.Minute, line: 2},
		{line: 3, pushes: true},
		{line: 4},
		{line: 4, sessionEnded: true, pushes: true},
		{line: 4, sessionEnded: true},
	} {
		w.now = w.now.Add(step.after)
		w.endTurn(writer, step.line, step.sessionEnded)
		w.sync(reader) // so that the writer has to fetch first
		if got := w.fetch(writer).Unpushed(); got != step.pushes {
			t.Fatalf("step %d: a push is due: %t", i, got)
		}
		if step.pushes {
			if w.sync(writer).Unpushed() {
				t.Fatalf("step %d: another push is due", i)
			}
			w.wantLine(reader, step.line)
		}
	}
}

func TestLinesOutliveAPushThatDropsThem(t *testing.T) {
	w := newWorld(t, 0, 0)
	writer, reader := w.clones[0], w.clones[1]
	w.endTurn(writer, 7, false)
	w.sync(writer)
	w.wantLine(reader, 7)

	older := ledgertest.MustDecode(t, w.versions[w.head]["leases"])
	older.Published.All()[0].Work.Traces["a"] = ledger.Trace{Base: "1", Blob: "2"}
	w.versions, w.head = append(w.versions, shelf{"leases": older.Encode()}), len(w.versions)
	w.wantLine(reader, 7)
	if w.fetch(writer).Unpushed() {
		t.Error("the writer would push after each push of an older release")
	}
}
