#!/bin/sh
# Installs and builds if needed, then runs the `postern` command with the given arguments.
# The image is built already, and has a start of its own.
set -eu
here=$(dirname "$(realpath "$0")")

if [ -f "$here/in-image" ]; then
  exec "$here/scripts/image.sh" "$@"
fi

if ! command -v npm >/dev/null || [ "$(node -p 'parseInt(process.versions.node)')" -lt 26 ]; then
  echo 'postern: Node.js 26 or later is needed, with npm. Install it, then run this again.' >&2
  exit 2
fi
# A new build takes files from under a running gateway, so only what starts one asks for it.
case "$*" in
  '' | --demo* | serve*) node "$here/bin/postern.js" status >/dev/null 2>&1 || "$here/scripts/prepare.sh" ;;
  'service install') "$here/scripts/prepare.sh" ;;
  *) [ -f "$here/dist/.built" ] || "$here/scripts/prepare.sh" ;;
esac
exec node "$here/bin/postern.js" "$@"
