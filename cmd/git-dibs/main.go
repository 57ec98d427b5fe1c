// Git-dibs lets many coding agents work on one repository without colliding.
// Run "git dibs help" for its commands.
package main

import (
	"context"
	"os"
	"time"

	"github.com/git-dibs/git-dibs/cmd/internal/cli"
)

func main() {
	os.Exit(cli.Main(context.Background(), cli.Process{
		Args:   os.Args[1:],
		Env:    os.Environ(),
		Stdin:  os.Stdin,
		Stdout: os.Stdout,
		Stderr: os.Stderr,
		Now:    time.Now,
	}))
}
