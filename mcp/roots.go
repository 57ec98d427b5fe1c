package mcp

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// rootsTimeout is how long a client gets to list its roots.
const rootsTimeout = 3 * time.Second

// roots remembers a client's folders until the client says that they changed.
type roots struct {
	dirs atomic.Pointer[[]string]
}

func (r *roots) forget() { r.dirs.Store(nil) }

// folder returns the first root that is in a repository, else the server's folder.
func (r *roots) folder(ctx context.Context, req *sdk.CallToolRequest, opts board.Options) string {
	dirs := r.dirs.Load()
	if dirs == nil {
		dirs = new(listRoots(ctx, req))
		if ctx.Err() == nil {
			r.dirs.Store(dirs)
		}
	}
	// Of several roots, the one that the client started us in is its main one.
	if !slices.Contains(*dirs, opts.Dir) {
		for _, root := range *dirs {
			if _, err := gitrepo.Find(root, opts.Env); err == nil {
				return root
			}
		}
	}
	return opts.Dir
}

// listRoots returns a client's local folders, or none if it will not say.
//
//nolint:staticcheck // roots are deprecated, yet they are all that some clients tell of their folder
func listRoots(ctx context.Context, req *sdk.CallToolRequest) (dirs []string) {
	if !hasRoots(req.ClientCapabilities()) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
	defer cancel()
	list, err := req.Session.ListRoots(ctx, nil)
	if err != nil {
		return nil
	}
	for _, root := range list.Roots {
		u, err := url.Parse(root.URI)
		if err != nil || u.Scheme != "file" {
			continue
		}
		if drive := strings.TrimPrefix(u.Path, "/"); filepath.IsAbs(drive) {
			u.Path = drive // as in file:///C:/src
		}
		dirs = append(dirs, filepath.Clean(u.Path))
	}
	return dirs
}

func hasRoots(c *sdk.ClientCapabilities) bool {
	return c != nil && c.RootsV2 != nil //nolint:staticcheck // see listRoots
}

// preferHandshake refuses server/discover to a client that has roots, so that it
// falls back to initialize. Only after initialize can a server ask for the roots,
// and be told when they change.
func preferHandshake(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		if probe, ok := req.(*sdk.ServerRequest[*sdk.DiscoverParams]); ok && hasRoots(probe.ClientCapabilities()) {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "use initialize, so that the server can ask for your roots"}
		}
		return next(ctx, method, req)
	}
}
