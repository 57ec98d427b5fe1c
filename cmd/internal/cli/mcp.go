package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"path/filepath"

	"github.com/git-dibs/git-dibs/mcp"
)

func mcpCommand() command {
	return command{
		name:    "mcp",
		summary: "Serve the tools for coding agents over MCP",
		about: `Speaks the Model Context Protocol on standard input and output, for a client
that starts it. It works in the repository that --repo names, else in the
client's first root that is in one, else in the current folder.

With --http it serves agents in containers instead, each connection as an agent
of its own, and prints its URL. Requests need the bearer token in
DIBS_MCP_TOKEN; without that variable, one is made up and printed too.`,
		define: func(a *app, f *flagSet) action {
			var repo, addr string
			var hosts []string
			tools := string(mcp.Dibs)
			f.stringVar(&repo, "repo", "work in the repository at `DIR`", offerFiles)
			f.stringVar(&tools, "tools", "serve the tools called `SET`: dibs or agnt-lock", offerWords(string(mcp.Dibs), string(mcp.AgntLock)))
			f.nonEmptyVar(&addr, "http", "serve HTTP at `ADDR`: a port on loopback, or host:port", nil)
			f.listVar(&hosts, "allow-host", "with --http, also answer to the host `NAME`", nil)
			allowRun := f.Bool("allow-land", false, "with --http, also serve dibs_verify and dibs_land, which run agents' code here")
			return func(ctx context.Context, _ []string) error {
				switch {
				case addr != "" && a.agent != "":
					return usagef("--agent cannot go with --http, where each connection is its own agent")
				case addr == "" && len(hosts) > 0:
					return usagef("--allow-host needs --http")
				case addr == "" && *allowRun:
					return usagef("--allow-land needs --http")
				}
				opts := a.boardOptions()
				if opts.Dir = filepath.Join(a.Dir, repo); filepath.IsAbs(repo) {
					opts.Dir = repo
				}
				server, err := mcp.NewServer(mcp.Options{
					Board: opts, IgnoreRoots: repo != "", Tools: mcp.Toolset(tools), Version: version(), LandOverHTTP: *allowRun,
				})
				if err != nil {
					return usageError{err}
				}
				ctx, stop := interruptible(ctx)
				defer stop()
				if addr != "" {
					return a.serveMCP(ctx, server, addr, hosts)
				}
				return server.ServeStdio(ctx, a.Stdin, a.Stdout)
			}
		},
	}
}

func (a *app) serveMCP(ctx context.Context, server *mcp.Server, addr string, hosts []string) error {
	l, host, err := listen(ctx, addr)
	if err != nil {
		return err
	}
	defer l.Close()
	chosen := a.getenv("DIBS_MCP_TOKEN")
	access := mcp.Access{Token: cmp.Or(chosen, rand.Text()), Hosts: append(hosts, host)}
	if err := access.Check(); err != nil {
		return usagef("DIBS_MCP_TOKEN: %w", err)
	}
	a.printf("http://%s/mcp\n", l.Addr())
	if chosen == "" {
		a.printf("Authorization: Bearer %s\n", access.Token)
	}
	return server.ServeStreamable(ctx, l, access)
}
