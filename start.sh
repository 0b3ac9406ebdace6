#!/bin/sh
# Installs and builds if needed, then runs the `postern` command with the given arguments.
# The image is built already, and has a start of its own.
set -eu
here=$(dirname "$(realpath "$0")")

if [ -f "$here/in-image" ]; then
  exec "$here/scripts/image.sh" "$@"
fi

command -v npm >/dev/null || {
  echo 'postern: Node.js 20 or later is needed, with npm. Install it, then run this again.' >&2
  exit 2
}
"$here/scripts/prepare.sh"
# The Node that comes with the dependencies, where there is one for this platform.
node=$here/node_modules/.bin/node
[ -x "$node" ] || node=node
exec "$node" "$here/bin/postern.js" "$@"
