#!/bin/sh
# Builds the image with buildah, and no Docker engine, as localhost/postern-test.
# The base is made here by debootstrap, in the shape of Node's own image, so no registry is needed.
set -eu
cd "$(dirname "$0")/../.."

[ "$(id -u)" = 0 ] || { echo 'The image test must run as root.' >&2; exit 1; }
for tool in buildah debootstrap; do
  command -v $tool >/dev/null || { echo "The image test needs $tool." >&2; exit 1; }
done

base=localhost/postern-base:$(cksum <test/image/build.sh | cut -d ' ' -f 1)-$(node --version)
if ! buildah inspect --type image "$base" >/dev/null 2>&1; then
  tree=$(mktemp -d)
  trap 'rm -rf --one-file-system "$tree"' EXIT
  chmod 0755 "$tree"
  # In a mount namespace of its own, so that nothing stays mounted in the tree.
  unshare --mount debootstrap --variant=minbase --include=ca-certificates,libstdc++6,libatomic1 \
    trixie "$tree" >/dev/null
  rm -f "$tree"/var/cache/apt/archives/*.deb
  install "$(node -p process.execPath)" "$tree/usr/local/bin/node"
  mkdir -p "$tree/usr/local/lib/node_modules"
  cp -R "$(dirname "$(realpath "$(command -v npm)")")/.." "$tree/usr/local/lib/node_modules/npm"
  ln -s ../lib/node_modules/npm/bin/npm-cli.js "$tree/usr/local/bin/npm"
  chroot "$tree" useradd -u 1000 -m node
  # For networks that inspect TLS.
  cp -R /usr/local/share/ca-certificates "$tree/usr/local/share/"
  chroot "$tree" update-ca-certificates >/dev/null

  container=$(buildah from scratch)
  buildah add --quiet "$container" "$tree" / >/dev/null
  buildah config --env NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt \
    --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
  buildah commit --quiet --rm --format docker "$container" "$base" >/dev/null
fi

# cloudflared's stand-in, served on loopback under the name of the real download.
stand_in=test/stand-ins/tunnel/program
sum=$(sha256sum <$stand_in | cut -d ' ' -f 1)
pipe=$(mktemp -u)
mkfifo "$pipe"
node test/image/cloudflared-download.js $stand_in >"$pipe" &
server=$!
trap 'kill "$server"; rm -rf --one-file-system "$pipe" "${tree:-}"' EXIT
read -r download <"$pipe"

buildah rmi localhost/postern-test >/dev/null 2>&1 || true
buildah build --quiet --pull-never --format docker --build-arg BASE_IMAGE="$base" \
  --build-arg CLOUDFLARED_URL="$download" \
  --build-arg CLOUDFLARED_SHA256_AMD64="$sum" --build-arg CLOUDFLARED_SHA256_ARM64="$sum" \
  -t localhost/postern-test .
