#!/bin/sh
# Installs and builds, each only if it is out of date.
set -eu
cd "$(dirname "$0")/.."

installed=node_modules/.postern-installed
if [ "$(cat "$installed" 2>/dev/null)" != "$(cksum <package-lock.json)" ]; then
  echo 'Installing dependencies...' >&2
  npm ci --include=dev --include=optional --ignore-scripts --loglevel=error >&2
  cksum <package-lock.json >"$installed"
fi

built=dist/.built
sources='bin gateway plugins policy web/src web/static web/*.ts rolldown.config.js package.json'
# shellcheck disable=SC2086 # The list is meant to be split.
if [ ! -f "$built" ] || [ -n "$(find $sources "$installed" -newer "$built" | head -n 1)" ]; then
  echo 'Building...' >&2
  npm run --silent build >&2
  touch "$built"
fi
