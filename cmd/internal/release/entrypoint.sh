#!/bin/sh
# Runs git-dibs as the owner of the mounted repository. As root it would leave
# files in .git that the owner could not change.
set -eu

if [ "$(id -u)" = 0 ] && [ "$(stat -c %u .)" != 0 ]; then
	# Git fails if it may not look in HOME, and root's is closed.
	HOME=/nonexistent exec setpriv --reuid="$(stat -c %u .)" --regid="$(stat -c %g .)" --clear-groups git-dibs "$@"
fi
exec git-dibs "$@"
