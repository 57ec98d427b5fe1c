package mcp

import (
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

func TestRootsChooseAFolder(t *testing.T) {
	t.Parallel()
	started, other, plain := gittest.New(t), gittest.New(t).Dir, t.TempDir()
	opts := board.Options{Dir: started.Dir, Env: started.Env}
	for _, tt := range []struct {
		name  string
		roots []string
		want  string
	}{
		{"no roots", nil, started.Dir},
		{"none in a repository", []string{plain}, started.Dir},
		{"the first in a repository", []string{plain, other}, other},
		{"the one that the server started in", []string{other, started.Dir}, started.Dir},
	} {
		var r roots
		r.dirs.Store(&tt.roots)
		if got := r.folder(t.Context(), nil, opts); got != tt.want {
			t.Errorf("%s: got %s, want %s", tt.name, got, tt.want)
		}
	}
}

func TestForgottenRootsAreNotUsed(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	var r roots
	r.dirs.Store(&[]string{repo.Dir})
	r.forget()
	req := &sdk.CallToolRequest{Params: new(sdk.CallToolParamsRaw)}
	if got := r.folder(t.Context(), req, board.Options{Dir: "elsewhere", Env: repo.Env}); got != "elsewhere" {
		t.Errorf("got %s", got)
	}
}
