package memo

import (
	"os"
	"path/filepath"
	"strings"
)

// Temporary notes a temporary folder, whose name has a prefix, until forget is called.
// It first removes those that killed processes have left.
func (f Folder) Temporary(dir, prefix string) (forget func()) {
	f.RemoveIf(temporary, func(note File) bool {
		left := note.Read()
		dead := left != "" && !f.Waiting(left)
		if dead && filepath.IsAbs(left) && strings.HasPrefix(filepath.Base(left), prefix) {
			_ = os.RemoveAll(left)
			f.File(tickets, left).Remove()
		}
		return dead
	})
	unlock, err := f.LockTicket(dir)
	note := f.File(temporary, dir)
	if err == nil {
		note.Write(dir)
	}
	return func() {
		note.Remove()
		unlock()
	}
}
