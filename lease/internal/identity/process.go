package identity

import "os"

// A Process names one run of a program, even after its id has been reused.
type Process struct {
	PID   int    `json:"pid"`
	Start uint64 `json:"start"`
	Space string `json:"space"` // the boot and namespace in which PID has its meaning
}

// status is what the system says of a running process.
type status struct {
	parent int
	start  uint64
	zombie bool
}

// Lookup returns the process with that id, or the zero Process.
func Lookup(pid int) Process {
	if pid <= 0 {
		return Process{}
	}
	s, ok := stat(pid)
	if !ok || pidSpace() == "" {
		return Process{}
	}
	return Process{PID: pid, Start: s.start, Space: pidSpace()}
}

// Ancestors returns the processes that started this one, nearest first.
func Ancestors() []Process {
	var chain []Process
	for pid := os.Getppid(); pid > 0 && len(chain) < 32; {
		s, ok := stat(pid)
		if !ok {
			break
		}
		chain = append(chain, Process{PID: pid, Start: s.start, Space: pidSpace()})
		pid = s.parent
	}
	return chain
}

// Runs reports whether p can be seen to be running.
func (p Process) Runs() bool { return p.PID != 0 && Lookup(p.PID) == p }

// Gone reports whether p has ended for certain. A process that cannot be seen
// from here, such as one outside a sandbox, is not gone.
func (p Process) Gone() bool {
	if p.PID <= 0 || p.Space != pidSpace() {
		return false
	}
	if s, ok := stat(p.PID); ok {
		return s.zombie || s.start != p.Start
	}
	return noSuchProcess(p.PID)
}
