#!/bin/sh
# Publishes a version's packages from dist on npm.
set -eu
version=$1
case $version in *-*) tag=next ;; *) tag=latest ;; esac

# The launcher goes last, so that it never names a package that is not there.
for package in dist/git-dibs-*-*-"$version".tgz "dist/git-dibs-$version.tgz"; do
	npm publish "./$package" --tag "$tag" --access public
done
