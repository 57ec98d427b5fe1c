package board_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/git-dibs/git-dibs/lease/board"
)

func Example() {
	ctx, dir := context.Background(), newRepository()
	defer os.RemoveAll(dir)
	open := func(agent string) *board.Board {
		b, err := board.Open(ctx, board.Options{Dir: dir, Agent: agent, Env: cleanEnv()})
		if err != nil {
			log.Panic(err)
		}
		return b
	}
	alice, bob := open("alice"), open("bob")

	grant, err := alice.Claim(ctx, board.ClaimRequest{Patterns: []string{"src/auth/"}, Reason: "refactor auth"})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(grant.Granted, grant.Lease.Patterns)

	report, err := bob.Check(ctx, "src/**/token.go", "docs/")
	if err != nil {
		log.Panic(err)
	}
	for _, c := range report.Conflicts {
		fmt.Println(c.Holder.Agent, "holds", c.Example)
	}

	if _, err := alice.Release(ctx, board.ReleaseRequest{}); err != nil {
		log.Panic(err)
	}
	if report, err = bob.Check(ctx, "src/**/token.go"); err != nil {
		log.Panic(err)
	}
	fmt.Println(report.Free)
	// Output:
	// true [src/auth/**]
	// alice holds src/auth/token.go
	// true
}

func newRepository() string {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Panic(err)
	}
	cmd := exec.Command("git", "init", dir)
	cmd.Env = cleanEnv()
	if err := cmd.Run(); err != nil {
		log.Panic(err)
	}
	return dir
}

func cleanEnv() []string { return []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"} }
