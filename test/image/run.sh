#!/bin/sh
# npm run test:image
set -eu
cd "$(dirname "$0")/../.."

# A store of its own, with settings that need neither overlayfs nor a container runtime.
store=${XDG_CACHE_HOME:-$HOME/.cache}/postern-image
mkdir -p "$store"
printf '[storage]\ndriver = "vfs"\ngraphroot = "%s/graph"\nrunroot = "%s/run"\n' "$store" "$store" \
  >"$store/storage.conf"
export CONTAINERS_STORAGE_CONF="$store/storage.conf" BUILDAH_ISOLATION=chroot

scripts/prepare.sh
[ -n "${SKIP_IMAGE_BUILD:-}" ] || test/image/build.sh
exec vitest run --config test/image/vitest.config.js "$@"
