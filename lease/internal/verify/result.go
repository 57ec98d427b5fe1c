package verify

import (
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
)

// A Result is what the command made of a tree.
type Result struct {
	Passed   bool
	Failures int // how often it has failed
	TimedOut bool

	log memo.File
	ran bool // in this call
}

// Fault returns the given fault, unless the run timed out.
func (r Result) Fault(otherwise lease.Fault) lease.Fault {
	if r.TimedOut {
		return lease.FaultTimeout
	}
	return otherwise
}

// Evidence returns the log of a failure.
func (r Result) Evidence() lease.Evidence {
	return lease.Evidence{Log: string(r.log), Output: lastLines(string(r.log)), Remembered: !r.ran}
}

// lastLines returns the end of a log.
func lastLines(name string) string {
	const mostLines, mostBytes = 10, 1500
	f, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer f.Close()
	_, _ = f.Seek(-mostBytes, io.SeekEnd) // a shorter log is read from its start
	end, _ := io.ReadAll(f)
	lines := strings.Split(strings.TrimSpace(ansi.Strip(strings.ToValidUTF8(string(end), ""))), "\n")
	return strings.ReplaceAll(strings.Join(lines[max(0, len(lines)-mostLines):], "\n"), "\r", "")
}
