package identity

import (
	"errors"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

var pidSpace = sync.OnceValue(func() string {
	boot, _ := unix.Sysctl("kern.bootsessionuuid")
	return boot
})

func stat(pid int) (status, bool) {
	const zombie = 5 // SZOMB
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return status{}, false
	}
	return status{
		parent: int(info.Eproc.Ppid),
		start:  uint64(info.Proc.P_starttime.Nano()),
		zombie: info.Proc.P_stat == zombie,
	}, true
}

func arguments(pid int) []string {
	// The reply is a 4-byte count, the program's path, padding, then argv.
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return nil
	}
	_, args, _ := strings.Cut(string(data[4:]), "\x00")
	return strings.Split(strings.TrimLeft(args, "\x00"), "\x00")
}

func noSuchProcess(pid int) bool {
	return errors.Is(unix.Kill(pid, 0), unix.ESRCH)
}
