// Package cli is the git dibs command. Each family of commands is a file. A command
// turns flags into one call of the board, and its answer into text or JSON.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/git-dibs/git-dibs/hooks/install"
	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/refstore"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Process is what a command is given by the operating system.
type Process struct {
	Args           []string // without the program's name
	Env            []string
	Dir            string // "" for the current folder
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Now            func() time.Time
}

// An app is one run of a command.
type app struct {
	Process
	agent   string // --agent
	json    bool   // --json
	repairs bool   // as in command

	board *board.Board // once it has been opened

	mu      sync.Mutex // the MCP server warns from many goroutines
	warned  []string
	drafted int // how many lines of a draft are on the screen
}

// An exitCode is an error that prints nothing, and only sets the exit code.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// errDenied ends a command whose answer is no.
const errDenied exitCode = 2

// A usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, a ...any) error { return usageError{fmt.Errorf(format, a...)} }

// Main runs the command that p.Args name, and returns its exit code: 0 for done
// or free, 1 for an error, and 2 for denied.
func Main(ctx context.Context, p Process) (code int) {
	a := &app{Process: p}
	defer func() {
		// Go exits 2 on a panic, which would read as a denial.
		if r := recover(); r != nil {
			fmt.Fprintf(a.Stderr, "error: git-dibs has a bug: %v\n%s", r, debug.Stack())
			code = 1
		}
	}()
	cmd, args, err := find(p.Args)
	if err == nil {
		err = a.run(ctx, cmd, args)
	}
	return a.report(cmd, err)
}

func (a *app) run(ctx context.Context, cmd command, args []string) error {
	a.repairs = cmd.repairs
	flags, act := a.flags(cmd)
	switch err := flags.parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		a.printf("%s", usage(cmd))
		return nil
	case err != nil:
		return usageError{err}
	case cmd.args == "" && flags.NArg() > 0:
		return usagef("unexpected argument %q", flags.Arg(0))
	}
	err := act(ctx, flags.Args())
	a.tellNotices(ctx)
	return err
}

// report explains an error, and returns the exit code for it.
func (a *app) report(cmd command, err error) int {
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	label, hint, code := "error", "", 1
	if _, ok := errors.AsType[usageError](err); ok {
		hint = fmt.Sprintf("see '%s'", strings.TrimSpace("git dibs help "+cmd.name))
	} else if held, ok := errors.AsType[*lease.HeldError](err); ok {
		label, code = "denied", 2
		hint = "ask with '" + noteCommandLine(held.Holder) + "', or add --force"
	} else if _, ok := errors.AsType[*lease.CycleError](err); ok {
		label, hint, code = "denied", "release what the others wait for, then claim all that you need at once", 2
	} else if errors.Is(err, refstore.ErrReadOnly) {
		hint = "in a sandbox, use the dibs MCP tools (dibs_claim, dibs_release, dibs_note), which run outside it"
	}
	a.say(a.Stderr, label, prose.Block(err.Error()))
	if hint != "" {
		a.say(a.Stderr, "hint", hint)
	}
	return code
}

// boardOptions returns how every command opens the board.
func (a *app) boardOptions() board.Options {
	installer := sync.OnceValues(func() (*install.Installer, error) {
		_, in, err := a.installer()
		return in, err
	})
	return board.Options{
		Dir: a.Dir, Env: a.Env, Agent: a.agent, Now: a.Now, Repair: a.repairs,
		Warn: a.warn,
		Ours: func(path string) bool {
			in, err := installer()
			return err == nil && in.Owns(path)
		},
		Observe:   a.queueWebhooks,
		SyncLater: func(b *board.Board) { a.warn(a.detach(b, "sync", "--quiet", "--background")) },
	}
}

// open opens the board for a command. When the command ends, its agent's notices
// are printed, and so count as delivered.
func (a *app) open(ctx context.Context) (_ *board.Board, err error) {
	opts := a.boardOptions()
	opts.Interactive = a.interactive()
	a.board, err = board.Open(ctx, opts)
	return a.board, err
}

// withBoard makes the action of a command that takes no arguments, and has
// nothing to check before it opens the board.
func (a *app) withBoard(act func(context.Context, *board.Board) error) action {
	return func(ctx context.Context, _ []string) error {
		b, err := a.open(ctx)
		if err != nil {
			return err
		}
		return act(ctx, b)
	}
}

func (a *app) tellNotices(ctx context.Context) {
	if a.board == nil {
		return
	}
	news, _ := a.board.Notices(ctx) // the command has reported any trouble
	for _, loss := range news.Losses {
		a.say(a.Stderr, "notice", prose.Person.Loss(loss))
	}
	for _, waiter := range news.Waiters {
		a.say(a.Stderr, "notice", prose.Person.Waiter(waiter))
	}
}

func (a *app) getenv(key string) string { return gitrepo.Getenv(a.Env, key) }

// interruptible returns a context that ends at Ctrl-C. Only commands that run
// for long ask for one: the others are safe to kill, and start sooner without.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, stopSignals()...)
}

// stopSignals returns the signals that ask a command to stop, except those that
// it was started with orders to ignore, as by nohup. Catching one of those would
// undo the order, for the programs that it starts too.
func stopSignals() []os.Signal {
	return append(slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored), syscall.SIGTERM)
}
