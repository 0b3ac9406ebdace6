#!/bin/sh
# npm's `prepare` hook, which is the only one that runs both for `npm pack` and for an install from
# git. It also runs after a bare `npm install`, which packs nothing, and does not set this variable.
set -eu
[ -n "${npm_package_resolved:-}" ] || exit 0

# These flags were meant for the npm that has called this.
export npm_config_global=false npm_config_dry_run=false
exec "$(dirname "$0")/prepare.sh"
