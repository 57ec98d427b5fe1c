package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"

	"golang.org/x/sync/errgroup"
)

// A release is one version, for some platforms.
type release struct {
	version   string
	platforms []platform
	source    fs.FS // the module
}

// A file has a slash-separated name.
type file struct {
	name    string
	data    []byte
	program bool
}

// sources are what a release takes from the module as it is.
type sources struct {
	licence, manual, bash, zsh, fish []byte
	launcher, readme, server         []byte
}

func readSources(module fs.FS) (s sources, err error) {
	for name, data := range map[string]*[]byte{
		"LICENSE":                              &s.licence,
		"docs/git-dibs.1":                      &s.manual,
		"cmd/internal/cli/completion.bash":     &s.bash,
		"cmd/internal/cli/completion.zsh":      &s.zsh,
		"cmd/internal/cli/completion.fish":     &s.fish,
		"cmd/internal/release/npm/git-dibs.js": &s.launcher,
		"cmd/internal/release/npm/README.md":   &s.readme,
		"cmd/internal/release/server.json":     &s.server,
	} {
		if *data, err = fs.ReadFile(module, name); err != nil {
			return s, fmt.Errorf("run this in the module's root: %w", err)
		}
		// A checkout made with core.autocrlf would otherwise break the scripts.
		*data = bytes.ReplaceAll(*data, []byte("\r\n"), []byte("\n"))
	}
	return s, nil
}

// build returns every file of the release, with the checksums last.
func (r release) build(compile func(platform) ([]byte, error)) ([]file, error) {
	s, err := readSources(r.source)
	if err != nil {
		return nil, err
	}
	launcher, err := r.npmLauncher(s)
	if err != nil {
		return nil, err
	}
	files := []file{launcher, {name: "server.json", data: bytes.ReplaceAll(s.server, []byte(unreleased), []byte(r.version))}}
	archives, natives := make([]file, len(r.platforms)), make([]file, len(r.platforms))
	var group errgroup.Group
	group.SetLimit(2) // one compiles while the other links or compresses, which takes one core
	for i, p := range r.platforms {
		group.Go(func() error {
			binary, err := compile(p)
			if err != nil {
				return err
			}
			if archives[i], err = r.archive(p, binary, s); err != nil {
				return err
			}
			natives[i], err = r.npmNative(p, binary, s)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	files = slices.Concat(files, archives, natives)
	return append(files, checksums(files)), nil
}

// archive is laid out as a prefix such as ~/.local is, because man and the
// shells look there without being told.
func (r release) archive(p platform, binary []byte, s sources) (file, error) {
	name := fmt.Sprintf("git-dibs_%s_%s_%s", r.version, p.os, p.arch)
	contents := []file{
		{name: "bin/" + p.program(), data: binary, program: true},
		{name: "share/bash-completion/completions/git-dibs", data: s.bash},
		{name: "share/doc/git-dibs/LICENSE", data: s.licence},
		{name: "share/fish/vendor_conf.d/git-dibs.fish", data: s.fish}, // it extends git's completion, so fish must load it at start-up
		{name: "share/man/man1/git-dibs.1", data: s.manual},
		{name: "share/zsh/site-functions/_git-dibs", data: s.zsh},
	}
	if p.os == "windows" {
		return packZip(name+".zip", name, contents)
	}
	return packTar(name+".tar.gz", name, contents)
}
