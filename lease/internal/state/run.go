package state

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/identity"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/tether"
)

// runs has a memo for each run, by which others can tell whether it is over even if dibs
// was killed. The memo names our process and the command's. It is also locked, and the
// command inherits the lock: that answers until they are named, and where they cannot be seen.
const runs memo.Kind = "runs"

// A Run shows other processes that a command is running, or is about to.
type Run struct {
	ID   string
	file *os.File
}

// NewRun begins a run, which lasts until Close, or until this process and its command have ended.
func (s *Store) NewRun() (*Run, error) {
	s.Memos.RemoveIf(runs, func(f memo.File) bool {
		if time.Since(f.Time()) < lease.MaxTTL {
			return false
		}
		running, _ := runningBy(f)
		return !running
	})
	r := &Run{ID: ledger.NewID()}
	f := s.Memos.File(runs, r.ID)
	err := f.WriteBytes(nil)
	if err == nil {
		r.file, err = tether.Lock(string(f))
	}
	return r, err
}

// Start starts the run's command.
func (r *Run) Start(cmd *exec.Cmd) error {
	if err := tether.StartHolding(cmd, r.file); err != nil {
		return err
	}
	processes := []identity.Process{identity.Lookup(os.Getpid()), identity.Lookup(cmd.Process.Pid)}
	memo.File(r.file.Name()).Write(string(ledger.Marshal(&processes)))
	return nil
}

// Close ends a run whose lease has been released.
func (r *Run) Close() {
	_ = r.file.Close()
	memo.File(r.file.Name()).Remove()
}

func (s *Store) running(run string) (running, known bool) { return runningBy(s.Memos.File(runs, run)) }

func runningBy(f memo.File) (running, known bool) {
	var processes []identity.Process
	space := identity.Lookup(os.Getpid()).Space
	hidden := func(p identity.Process) bool { return p.PID == 0 || p.Space != space }
	if json.Unmarshal(f.Bytes(), &processes) != nil || slices.ContainsFunc(processes, hidden) {
		return tether.Locked(string(f))
	}
	return slices.ContainsFunc(processes, func(p identity.Process) bool { return !p.Gone() }), true
}
