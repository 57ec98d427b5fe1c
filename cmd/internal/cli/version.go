package cli

import (
	"context"
	"runtime/debug"
)

// release is set by the linker in a release build.
var release string

type versionReport struct {
	Version string `json:"version"`
}

func versionCommand() command {
	return command{
		name: "version", json: jsonOf[versionReport](),
		summary: "Print the version",
		define: func(a *app, _ *flagSet) action {
			return func(context.Context, []string) error {
				return show(a, versionReport{version()}, func() { a.printf("git-dibs %s\n", version()) })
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
