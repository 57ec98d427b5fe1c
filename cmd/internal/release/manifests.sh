#!/bin/sh
# Writes the manifests that a release needs for npm and the MCP registry into dist.
# GoReleaser runs it after each build, with the version and the platform as Go names it.
set -eu
version=$1 goos=$2 goarch=$3
here=$(dirname "$0")

# Node has other names for these two.
case $goos in windows) os=win32 ;; *) os=$goos ;; esac
case $goarch in amd64) cpu=x64 ;; *) cpu=$goarch ;; esac

fill() {
	mkdir -p "$(dirname "$2")"
	sed -e "s/0\.0\.0-dev/$version/" -e "s/@OS@/$os/" -e "s/@CPU@/$cpu/" "$here/$1" >"$2"
}

fill npm/platform.json "dist/npm/${goos}_$goarch/package.json"
# These are the same for every platform, but no hook runs just once after dist is made.
fill npm/package.json dist/npm/package.json
fill server.json dist/server.json
