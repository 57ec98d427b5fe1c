package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func runCommand() command {
	return command{
		name: "run", args: "<pattern>... -- <command>...",
		summary: "Hold a lease while a command runs",
		about: `The lease is renewed for as long as the command runs, and released when it ends.
Signals are passed on, and the exit code is the command's, or 2 if the claim is
denied. Only the command writes to standard output.`,
		define: func(a *app, f *pflag.FlagSet) action {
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
				return a.runHolding(ctx, req, cmd)
			}
		},
	}
}

func (a *app) runHolding(ctx context.Context, req board.ClaimRequest, cmd *exec.Cmd) error {
	cmd.Dir, cmd.Env = a.Dir, a.Env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = a.Stdin, a.Stdout, a.Stderr
	if a.agent != "" {
		cmd.Env = append(cmd.Env, "DIBS_AGENT="+a.agent) // so that its own commits pass
	}
	a.Stdout = a.Stderr

	// From before the claim, so that no signal can strand the lease.
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)

	g, err := a.claim(ctx, req)
	if err != nil {
		return err
	}
	if !g.Granted {
		a.printDenial(g, req)
		return errDenied
	}
	sayEach(a, "warning", g.Unmerged, prose.Person.Unmerged)
	defer func() {
		_, err := a.board.Release(ctx, board.ReleaseRequest{Targets: []string{g.Lease.ID}, Force: true})
		a.warn(err)
	}()
	if err := cmd.Start(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()

	renewal := board.RenewRequest{ID: g.Lease.ID, TTL: req.TTL}
	tick := time.NewTicker(max(cmp.Or(req.TTL, a.board.Settings().TTL)/3, 10*time.Millisecond))
	defer tick.Stop()
	for {
		select {
		case err := <-done:
			return exitOf(err)
		case s := <-signals:
			// A terminal sends its keys' signals to the command itself.
			if !a.interactive() || s != os.Interrupt && s != syscall.SIGQUIT {
				_ = cmd.Process.Signal(s)
			}
		case <-tick.C:
			r, err := a.board.Renew(ctx, renewal)
			a.warn(err)
			sayEach(a, "lost", r.Losses, prose.Person.Loss)
		}
	}
}

// exitOf turns the end of a command into our own, as a shell would report it.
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
