//go:build linux

package clients

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const (
	clientsVariable = "DIBS_TEST_CLIENTS"
	// binaryVariable names the built git-dibs, and is set inside the namespace only.
	binaryVariable = "DIBS_TEST_CLIENTS_BINARY"
)

// TestMain runs the tests in a copy of itself that has no network but its own
// loopback, so that no client can reach its vendor.
func TestMain(m *testing.M) {
	var err error
	switch {
	case os.Getenv(clientsVariable) == "":
		os.Exit(m.Run())
	case os.Getenv(binaryVariable) == "":
		err = runIsolated()
	default:
		if err = raiseLoopback(); err == nil {
			os.Exit(m.Run())
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runIsolated() error {
	dir, err := os.MkdirTemp("", "dibs-clients")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "git-dibs")
	if out, err := exec.Command("go", "build", "-o", binary, "../../cmd/git-dibs").CombinedOutput(); err != nil {
		return fmt.Errorf("building git-dibs: %w\n%s", err, out)
	}

	cmd := exec.Command(os.Args[0], os.Args[1:]...)
	cmd.Env = append(os.Environ(), binaryVariable+"="+binary)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if uid := os.Getuid(); uid != 0 {
		cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: uid, Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
	}
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("running the tests in a network namespace: %w", err)
	}
	return nil
}

func raiseLoopback() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 {
			return errors.New("not in a new network namespace: unset " + binaryVariable)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
