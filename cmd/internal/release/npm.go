package main

import (
	"cmp"
	"encoding/json"
	"fmt"
)

// A manifest is a package.json. It has no scripts, since many installs run none.
type manifest struct {
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	Description string            `json:"description"`
	License     string            `json:"license"`
	Repository  map[string]string `json:"repository"`

	MCPName              string            `json:"mcpName,omitempty"` // proves to the MCP registry whose package it is
	Bin                  map[string]string `json:"bin,omitempty"`
	Man                  []string          `json:"man,omitempty"`
	OptionalDependencies map[string]string `json:"optionalDependencies,omitempty"`

	OS              []string `json:"os,omitempty"`
	CPU             []string `json:"cpu,omitempty"`
	PreferUnplugged bool     `json:"preferUnplugged,omitempty"` // Yarn must not leave a program in a zip
}

// inNode returns the platform as Node names it.
func (p platform) inNode() (system, cpu string) {
	differs := map[string]string{"windows": "win32", "amd64": "x64"}
	return cmp.Or(differs[p.os], p.os), cmp.Or(differs[p.arch], p.arch)
}

// npmName is the package that git-dibs.js looks for on the platform.
func (p platform) npmName() string {
	system, cpu := p.inNode()
	return "git-dibs-" + system + "-" + cpu
}

// npmLauncher depends on every platform's package, and npm installs the one that fits.
func (r release) npmLauncher(s sources) (file, error) {
	var server struct{ Name, Description string }
	if err := json.Unmarshal(s.server, &server); err != nil {
		return file{}, fmt.Errorf("server.json: %w", err)
	}
	m := manifest{
		Name: "git-dibs", Description: server.Description, MCPName: server.Name,
		Bin: map[string]string{"git-dibs": "git-dibs.js"}, Man: []string{"git-dibs.1"},
		OptionalDependencies: map[string]string{},
	}
	for _, p := range r.platforms {
		m.OptionalDependencies[p.npmName()] = r.version
	}
	return r.npmPack(m,
		file{name: "git-dibs.js", data: s.launcher, program: true},
		file{name: "git-dibs.1", data: s.manual},
		file{name: "README.md", data: s.readme},
		file{name: "LICENSE", data: s.licence})
}

func (r release) npmNative(p platform, binary []byte, s sources) (file, error) {
	system, cpu := p.inNode()
	m := manifest{
		Name: p.npmName(), Description: "The git-dibs program for " + p.String(),
		OS: []string{system}, CPU: []string{cpu}, PreferUnplugged: true,
	}
	return r.npmPack(m, file{name: "bin/" + p.program(), data: binary, program: true}, file{name: "LICENSE", data: s.licence})
}

// npmPack makes the tarball that "npm pack" would, so that building needs no Node.
func (r release) npmPack(m manifest, contents ...file) (file, error) {
	m.Version, m.License = r.version, "MIT"
	m.Repository = map[string]string{"type": "git", "url": "git+https://github.com/git-dibs/git-dibs.git"}
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return file{}, err
	}
	contents = append([]file{{name: "package.json", data: append(data, '\n')}}, contents...)
	return packTar(m.Name+"-"+r.version+".tgz", "package", contents)
}
