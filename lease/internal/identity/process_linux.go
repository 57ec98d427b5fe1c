package identity

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

var pidSpace = sync.OnceValue(func() string {
	boot, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if err != nil {
		return ""
	}
	// A sandbox can have its own process ids and still show the host's /proc.
	if self, _ := os.Readlink("/proc/self"); self != strconv.Itoa(os.Getpid()) {
		return ""
	}
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	return strings.TrimSpace(string(boot)) + " " + namespace
})

func stat(pid int) (status, bool) {
	data, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return status{}, false
	}
	// The program's name comes first, in brackets, and may hold anything.
	line := string(data)
	fields := strings.Fields(line[strings.LastIndexByte(line, ')')+1:])
	if len(fields) < 20 {
		return status{}, false
	}
	parent, _ := strconv.Atoi(fields[1])
	start, _ := strconv.ParseUint(fields[19], 10, 64)
	return status{parent: parent, start: start, zombie: fields[0] == "Z"}, true
}

func arguments(pid int) []string {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	return strings.Split(string(data), "\x00")
}

// noSuchProcess asks the kernel, since /proc can be mounted to hide others' processes.
func noSuchProcess(pid int) bool {
	return errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
