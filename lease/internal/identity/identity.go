// Package identity finds out which client session, and which process, a call
// comes from. The ledger turns that into an agent's name.
package identity

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Session is one conversation of a coding client.
type Session struct {
	Client, ID string
}

// FromEnv returns the sessions that clients have named in the environment.
// There are several when one client was started from another's shell.
func FromEnv(getenv func(string) string) []Session {
	var found []Session
	if id := getenv("DIBS_SESSION"); id != "" { // set by our plugin, or by a client that uses the generic hook
		found = append(found, Session{"opencode", id})
	}
	for _, c := range clients {
		if c.variable == "" {
			continue
		}
		if id := getenv(c.variable); id != "" {
			found = append(found, Session{c.name, id})
		}
	}
	return found
}

// ClientProcess returns the process whose death ends a session of client, or
// the zero Process if that is not known for certain.
func ClientProcess(client string, getenv func(string) string) Process {
	switch c := ClientNamed(client); {
	case c.pid != "":
		pid, _ := strconv.Atoi(getenv(c.pid))
		return Lookup(pid)
	case c.runsHooks:
		for _, p := range Ancestors() {
			if runs(arguments(p.PID), client) {
				return p
			}
		}
	}
	return Process{}
}

// runs reports whether a command line is that of client, either as a program of
// its own or as a script run by Node. The shell that runs a hook names the
// client too, but only as an argument.
func runs(args []string, client string) bool {
	if len(args) == 0 {
		return false
	}
	program := args[0]
	if base := filepath.Base(program); base == "node" || base == "bun" {
		i := slices.IndexFunc(args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
		if i < 0 {
			return false
		}
		program = args[1+i]
		if _, pkg, ok := strings.Cut(program, "node_modules/"); ok {
			return strings.Contains(pkg, client)
		}
	}
	return strings.Contains(filepath.Base(program), client)
}
