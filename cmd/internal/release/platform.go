package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A platform is named as Go names it.
type platform struct{ os, arch string }

func (p platform) String() string { return p.os + "/" + p.arch }

func platformNames() []string {
	return []string{"darwin/amd64", "darwin/arm64", "linux/amd64", "linux/arm64", "windows/amd64", "windows/arm64"}
}

func parsePlatforms(names []string) (platforms []platform, _ error) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if !slices.Contains(platformNames(), name) {
			return nil, fmt.Errorf("unknown platform %q: want some of %s", name, strings.Join(platformNames(), ", "))
		}
		system, arch, _ := strings.Cut(name, "/")
		platforms = append(platforms, platform{system, arch})
	}
	if platforms == nil {
		return nil, errors.New("--platforms is empty")
	}
	return platforms, nil
}

// program is the binary's name in every package. Hooks put its folder on PATH
// and run it by this name, and so skip npm's launcher.
func (p platform) program() string {
	if p.os == "windows" {
		return "git-dibs.exe"
	}
	return "git-dibs"
}

// compile returns a static binary that holds nothing of the machine that built it.
func (p platform) compile(version string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "git-dibs-release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, p.program())
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false",
		"-gcflags=all=-dwarf=false", // the linker would only strip it
		"-ldflags=-s -w -buildid= -X github.com/git-dibs/git-dibs/cmd/internal/cli.release="+version,
		"-o", binary, "./cmd/git-dibs")
	// An empty GOFLAGS would give way to one that "go env -w" has stored.
	cmd.Env = append(os.Environ(), "GOOS="+p.os, "GOARCH="+p.arch, "CGO_ENABLED=0",
		"GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-mod=readonly", "GOWORK=off")
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("compiling for %s: %w\n%s", p, err, out)
	}
	return os.ReadFile(binary)
}
