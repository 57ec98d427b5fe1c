package memo

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

func answer(t *testing.T, f Folder, found string) string {
	t.Helper()
	got, err := f.Answer([]string{"question"}, func() (string, error) { return found, nil })
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestOnlyAWholeAnswerIsReused(t *testing.T) {
	f, failure := At(t.TempDir()), errors.New("no")
	if _, err := f.Answer([]string{"question"}, func() (string, error) { return "part", failure }); !errors.Is(err, failure) {
		t.Errorf("got %v, want find's error", err)
	}
	answer(t, f, "one\ntwo")
	if got := answer(t, f, "afresh"); got != "one\ntwo" {
		t.Errorf("got %q, want the cached answer", got)
	}
	file := f.File(answers, "question")
	whole := file.Read()
	for n := range len(whole) {
		file.Write(whole[:n])
		if got := answer(t, f, "afresh"); got != "afresh" {
			t.Errorf("a file cut to %d bytes answered %q", n, got)
		}
	}
}

// A file in the folder's place stops even root from writing.
func TestAFolderThatCannotBeWrittenReadsAsEmpty(t *testing.T) {
	f := At(t.TempDir())
	if err := os.WriteFile(string(f), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	told := f.File(Told, "key")
	if told.WriteBytes([]byte("text")) == nil || told.Read() != "" || told.Exists() {
		t.Error("a write seems to have succeeded")
	}
	for range 2 {
		if !told.First() {
			t.Error("something that could not be recorded counts as told")
		}
	}
	if got := answer(t, f, "found"); got != "found" {
		t.Errorf("got the answer %q", got)
	}
}

func TestOnlyOneCallerIsFirst(t *testing.T) {
	told, firsts := At(t.TempDir()).File(Told, "key"), make(chan bool)
	for range 8 {
		go func() { firsts <- told.First() }()
	}
	n := 0
	for range 8 {
		if <-firsts {
			n++
		}
	}
	if n != 1 {
		t.Errorf("%d callers were first", n)
	}
}

func TestWithinDistrustsATimeInTheFuture(t *testing.T) {
	file, at := At(t.TempDir()).File(When, "key"), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	file.Touch(at)
	for age, want := range map[time.Duration]bool{-time.Second: false, 0: true, time.Second: true, time.Minute: false} {
		if got := file.Within(time.Minute, at.Add(age)); got != want {
			t.Errorf("at the age of %v: got %v", age, got)
		}
	}
}

func TestTidyRemovesOldMemosOnceADay(t *testing.T) {
	f, longAgo := At(t.TempDir()), time.Now().AddDate(0, 0, -8)
	old, recent, named := f.File(Told, "old"), f.File(Told, "recent"), f.Named("only")
	old.Touch(longAgo)
	named.Touch(longAgo)
	recent.Touch(longAgo.AddDate(0, 0, 2))
	if f.Tidy(); old.Exists() || !recent.Exists() || !named.Exists() {
		t.Errorf("kept the old: %v, the recent: %v, the named: %v", old.Exists(), recent.Exists(), named.Exists())
	}
	old.Touch(longAgo)
	if f.Tidy(); !old.Exists() {
		t.Error("it tidied twice in a day")
	}
}

func TestOnlyALockedTicketIsWaiting(t *testing.T) {
	f := At(t.TempDir())
	unlock, err := f.LockTicket("ticket")
	if err != nil || !f.Waiting("ticket") {
		t.Fatalf("a locked ticket is not waiting: %v", err)
	}
	if unlock(); f.Waiting("ticket") {
		t.Error("an unlocked ticket is waiting")
	}
	if f.File(tickets, "ticket").First(); f.Waiting("ticket") {
		t.Error("the file that a dead waiter left is waiting")
	}
}

func TestAPauseEndsOnTimeOrAtResume(t *testing.T) {
	w, now := gitrepo.Worktree{GitDir: filepath.Join(t.TempDir(), ".git")}, time.Now()
	if err := Pause(w, time.Hour, now); err != nil || !Paused(w, now) || Paused(w, now.Add(time.Hour)) {
		t.Errorf("a pause of an hour lasts otherwise: %v", err)
	}
	if err := Pause(w, 0, now); err != nil || !Paused(w, now.AddDate(1, 0, 0)) {
		t.Errorf("a pause without an end has ended: %v", err)
	}
	if err := errors.Join(Resume(w), Resume(w)); err != nil || Paused(w, now) {
		t.Errorf("Resume failed: %v", err)
	}
}

func TestTrimKeepsTheNewestAndThoseInUse(t *testing.T) {
	f, start := At(t.TempDir()), time.Now().Add(-time.Hour)
	var all []File
	for i := range 400 {
		all = append(all, f.File(Session, strconv.Itoa(i)))
		all[i].Touch(start.Add(time.Duration(i) * time.Second))
	}
	f.Trim(all[:1])
	if left := len(f.Files(Session)); left > 300 || !all[0].Exists() || all[1].Exists() || !all[200].Exists() {
		t.Errorf("%d are left; the one in use: %v, an old one: %v, a newer one: %v", left, all[0].Exists(), all[1].Exists(), all[200].Exists())
	}
}
