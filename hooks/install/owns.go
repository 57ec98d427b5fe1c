package install

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

// Owns reports whether the file at an absolute path, in one of the worktrees, holds only
// what personal set-up writes there. One to which the user has added anything is theirs.
func (in *Installer) Owns(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	additions := in.personalAdditions(path)
	if additions == nil {
		return false
	}
	content, err := readFile(path)
	return err == nil && holdsOnly(content, additions)
}

func holdsOnly(content []byte, additions []addition) bool {
	var err error
	for _, a := range additions {
		if s, ok := a.(adjustable); err != nil || ok && a.in(content) && s.adjusted(content) {
			return false
		}
		content, err = a.remove(content)
	}
	return err == nil && content == nil
}

// personalAdditions returns all that set-up may have put in a worktree's file.
func (in *Installer) personalAdditions(path string) (all []addition) {
	root, rel, ok := in.inWorktree(path)
	if !ok {
		return nil
	}
	all = in.clientAdditions(rel)
	switch name := filepath.Base(path); name {
	case preCommit, postCommit, postCheckout, postMerge:
		if dir, err := in.hooksDir(root); err == nil && (path == filepath.Join(dir, name) || path == scriptFor(dir, name)) {
			all = append(all, gitHook{name: name})
		}
	}
	return all
}

func (in *Installer) clientAdditions(file string) (all []addition) {
	for _, c := range clients() {
		if file == c.serverFile {
			all = append(all, c.server(in.bin))
		}
		if file == c.personalFile {
			all = append(all, c.hooks(in.bin, Personal))
		}
	}
	return all
}

// An adjustable addition is one inside which users keep settings of their own, such as
// the MCP server's environment. Where the program lies is not one of those.
type adjustable interface {
	adjusted(content []byte) bool
}

func (s serverSettings) adjusted(content []byte) bool {
	d, _ := parseJSON(content) // in has just parsed it
	entry := member(member(&d.root, s.section), serverName)
	for v := range entry.All() {
		if filepath.Base(stringOf(v)) == program {
			v.Value = hujson.Literal(compactJSON(s.command))
		}
	}
	entry.Minimize()
	return !bytes.Equal(entry.Pack(), s.entry)
}

func (codexServer) adjusted(content []byte) bool {
	var config struct {
		Servers map[string]struct {
			Command string   `toml:"command"`
			Args    []string `toml:"args"`
		} `toml:"mcp_servers"`
	}
	_, text := cutByteOrderMark(content)
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&config)
	server := config.Servers[serverName]
	return err != nil || filepath.Base(server.Command) != program || !slices.Equal(server.Args, []string{"mcp"})
}
