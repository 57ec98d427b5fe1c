package saved

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/memo"
)

type fixture struct {
	Store
	t    *testing.T
	root string
	at   time.Time
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{t: t, root: t.TempDir(), at: time.Now()}
	f.Store = In(memo.At(t.TempDir()), func() time.Time { return f.at })
	return f
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) draft(cause Cause) *Draft {
	return f.Begin(Copy{Checkout: "main", Worktree: f.root, Cause: cause})
}

// save writes a file, saves it a second after the last, and removes it.
func (f *fixture) save(path string, content []byte) {
	f.t.Helper()
	f.at = f.at.Add(time.Second)
	f.check(os.WriteFile(filepath.Join(f.root, path), content, 0o666))
	d := f.draft(Edit)
	d.Add(Read(f.root, Path(path)))
	f.check(d.Finish())
	f.check(os.Remove(filepath.Join(f.root, path)))
}

func (f *fixture) size() (total int64) {
	f.check(filepath.Walk(f.dir, func(_ string, info fs.FileInfo, err error) error {
		total += info.Size()
		return err
	}))
	return total
}

func TestCopiesLastAWeek(t *testing.T) {
	f := newFixture(t)
	f.save("old", bytes.Repeat([]byte("old"), 1<<20))
	f.save("again", []byte("same"))
	f.at = f.at.Add(6 * 24 * time.Hour)
	f.save("again", []byte("same"))
	f.at = f.at.Add(2 * 24 * time.Hour)
	if _, err := f.Newest("main", f.root, []string{"old"}); err == nil {
		t.Error("a copy of eight days ago is still offered")
	}
	if f.save("new", nil); f.size() > 1<<20 {
		t.Error("it is still on the disk")
	}
	if changes, err := f.Newest("main", f.root, []string{"again"}); len(changes) != 1 {
		t.Errorf("a content that a newer copy shares has gone: %v", err)
	}
}

func TestTheOldestMakeRoom(t *testing.T) {
	f := newFixture(t)
	content := make([]byte, maxFileSize)
	for i := range 28 {
		content[0] = byte(i)
		if f.save(fmt.Sprint("f", i), content); f.size() > maxTotal {
			t.Fatalf("%d bytes after %d copies", f.size(), i+1)
		}
	}
	kept := slices.Collect(f.All())
	if len(kept) < 20 || kept[0].Files[0].Path != "f27" || kept[len(kept)-1].Files[0].Path == "f0" {
		t.Errorf("%d copies are left", len(kept))
	}
	for _, c := range kept {
		_, err := f.From(c.ID, f.root, nil)
		f.check(err)
	}
}

func TestANameThatIsNotUTF8ComesBack(t *testing.T) {
	f := newFixture(t)
	const name = "caf\xe9\n"
	if os.WriteFile(filepath.Join(f.root, name), nil, 0o666) != nil {
		t.Skip("this file system has no such names")
	}
	f.save(name, []byte("text"))
	changes, err := f.Newest("main", f.root, []string{""})
	f.check(err)
	f.check(f.Restore(changes, f.draft(BeforeRecover)))
	if got, _ := os.ReadFile(filepath.Join(f.root, name)); string(got) != "text" {
		t.Errorf("the file has %q", got)
	}
}

func TestDamageIsNotPutBack(t *testing.T) {
	f := newFixture(t)
	f.save("a", []byte("whole"))
	f.check(os.WriteFile(f.path(contents, hash([]byte("whole"))), []byte("wh"), 0o600))
	if _, err := f.Newest("main", f.root, []string{"a"}); err == nil {
		t.Error("a content that was cut short is offered")
	}
}

func TestNothingIsWrittenOutsideTheWorktree(t *testing.T) {
	f, outside := newFixture(t), t.TempDir()
	f.check(os.Mkdir(filepath.Join(f.root, "dir"), 0o777))
	f.save("dir/a", []byte("text"))
	f.check(os.Remove(filepath.Join(f.root, "dir")))
	f.check(os.Symlink(outside, filepath.Join(f.root, "dir")))
	changes, err := f.Newest("main", f.root, []string{"dir"})
	f.check(err)
	err = f.Restore(changes, f.draft(BeforeRecover))
	if written, _ := os.ReadDir(outside); err == nil || len(written) > 0 {
		t.Errorf("wrote %v, with the error %v", written, err)
	}
}
