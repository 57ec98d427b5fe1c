// Release builds everything that a release of git-dibs publishes: an archive
// and an npm package for each platform, the npm launcher, server.json for the
// MCP registry, and their checksums. Run it in the module's root:
//
//	go run ./cmd/internal/release --version 1.2.3
//
// The same source, version and Go toolchain give the same bytes.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/pflag"
)

// unreleased is the default version, and the one in the committed server.json.
const unreleased = "0.0.0-dev"

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(args []string, log io.Writer) error {
	flags := pflag.NewFlagSet("release", pflag.ContinueOnError)
	version := flags.String("version", unreleased, "the `VERSION`, such as 1.2.3 or v1.2.3-rc.1")
	out := flags.String("out", "dist", "write into `DIR`, in place of any earlier release there")
	names := flags.StringSlice("platforms", platformNames(), "build only for these `OS/ARCH` pairs")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	r := release{version: strings.TrimPrefix(*version, "v"), source: os.DirFS(".")}
	if !regexp.MustCompile(`^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?$`).MatchString(r.version) {
		return fmt.Errorf("bad version %q: want one such as 1.2.3 or v1.2.3-rc.1", *version)
	}
	var err error
	if r.platforms, err = parsePlatforms(*names); err != nil {
		return err
	}
	earlier, err := earlierRelease(*out)
	if err != nil {
		return err
	}
	files, err := r.build(func(p platform) ([]byte, error) {
		fmt.Fprintln(log, "compiling for", p)
		return p.compile(r.version)
	})
	if err != nil {
		return err
	}
	if err := replace(*out, earlier, files); err != nil {
		return err
	}
	fmt.Fprintf(log, "wrote %d files to %s\n", len(files), *out)
	return nil
}
