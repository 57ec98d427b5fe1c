package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func runCommand() command {
	return command{
		name: "run", args: "<pattern>... -- <command>...", complete: offerPathsThenCommand,
		summary: "Hold a lease while a command runs",
		about: `The lease is renewed for as long as the command runs, and released when it ends.
Signals are passed on, and the exit code is the command's, or 2 if the claim is
denied. Only the command writes to standard output.

Two runs of one resource exclude each other, even under one name, but a run inside
another inherits its resources. The command finds its member of a pool in a
variable, such as DIBS_PORT for the pool called port.`,
		define: func(a *app, f *flagSet) action {
			req := board.ClaimRequest{Separate: true}
			claimFlags(f, &req)
			return func(ctx context.Context, args []string) error {
				dash := f.ArgsLenAtDash()
				if dash < 0 || dash == len(args) {
					return usagef("give the command after --")
				}
				req.Patterns = args[:dash]
				req.Reason = cmp.Or(req.Reason, "running "+filepath.Base(args[dash]))
				cmd := exec.Command(args[dash], args[dash+1:]...)
				if cmd.Err != nil {
					return cmd.Err
				}
				return a.runUnderLease(ctx, req, cmd)
			}
		},
	}
}

func (a *app) runUnderLease(ctx context.Context, req board.ClaimRequest, cmd *exec.Cmd) error {
	cmd.Dir, cmd.Env = a.Dir, a.Env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = a.Stdin, a.Stdout, a.Stderr
	if a.agent != "" {
		cmd.Env = append(cmd.Env, "DIBS_AGENT="+a.agent) // so that its own commits pass
	}
	a.Stdout = a.Stderr

	// Catch signals before claiming, or one could end us with the lease unreleased.
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, slices.Concat(stopSignals(), userSignals(), []os.Signal{syscall.SIGQUIT})...)
	defer signal.Stop(signals)

	if len(req.Resources) > 0 {
		b, err := a.open(ctx)
		if err == nil {
			req.Run, err = b.NewRun(ctx)
		}
		if err != nil {
			return err
		}
		defer req.Run.Close()
	}
	g, err := a.claim(ctx, req)
	if err != nil {
		return err
	}
	if !g.Granted {
		a.printDenial(g, req)
		return errDenied
	}
	sayEach(a, "warning", g.Unmerged, prose.Person.Unmerged)
	current := *g.Lease
	defer func() {
		if !g.Inherited {
			_, err := a.board.Release(ctx, board.ReleaseRequest{Targets: []string{current.ID}, Force: true})
			a.warn(err)
		}
	}()
	if req.Run != nil {
		req.Resources, err = names(g.Resources), req.Run.Start(cmd, g.Resources) // to claim the same members again
	} else {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()

	tick := time.NewTicker(max(cmp.Or(req.TTL, a.board.Settings().TTL)/3, 10*time.Millisecond))
	defer tick.Stop()
	for {
		select {
		case err := <-done:
			return exitOf(err)
		case s := <-signals:
			// A terminal sends Ctrl-C and Ctrl-\ to the command as well as to us.
			if !a.interactive() || s != os.Interrupt && s != syscall.SIGQUIT {
				_ = cmd.Process.Signal(s)
			}
		case <-tick.C:
			if g.Inherited || !a.keepAlive(ctx, &current, req) {
				tick.Stop()
			}
		}
	}
}

func names(resources []lease.Resource) (names []string) {
	for _, r := range resources {
		names = append(names, r.String())
	}
	return names
}

// keepAlive renews a command's lease, and reports whether there still is one. A
// lease that expired while this process was suspended is claimed again, if it is free.
func (a *app) keepAlive(ctx context.Context, current *lease.Lease, req board.ClaimRequest) bool {
	r, err := a.board.Renew(ctx, board.RenewRequest{ID: current.ID, TTL: req.TTL})
	switch {
	case err != nil:
		a.warn(err)
		return true
	case len(r.Renewed) > 0:
		*current = r.Renewed[0]
		return true
	case len(r.Losses) > 0 || a.Now().Before(current.ExpiresAt): // taken, or given up on purpose
		sayEach(a, "lost", r.Losses, prose.Person.Loss)
		return false
	}
	req.Wait = 0
	g, err := a.board.Claim(ctx, req)
	a.warn(err)
	a.printConflicts("lost", g.Conflicts)
	if g.Granted {
		*current = *g.Lease
	}
	return g.Granted || err != nil
}

// exitOf returns the exit code that a shell would report for a command's error.
func exitOf(err error) error {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exitCode(128 + status.Signal())
	}
	return exitCode(exit.ExitCode())
}
