package cli

import (
	"context"
	"runtime/debug"

	"github.com/spf13/pflag"
)

// release is set by the linker in a release build.
var release string

func versionCommand() command {
	return command{
		name: "version", json: true,
		summary: "Print the version",
		define: func(a *app, _ *pflag.FlagSet) action {
			return func(context.Context, []string) error {
				return show(a, map[string]string{"version": version()}, func() { a.printf("git-dibs %s\n", version()) })
			}
		},
	}
}

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
