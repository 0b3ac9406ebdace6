#!/bin/sh
# Adds and removes Debian packages for the gateway, as root. image.sh starts it.
#
# Each line of its input is `<id> install|remove <package>`. What apt says goes to <id>.log in the
# folder $1, and its exit status then to <id>.status. Only root can write there.
set -u
export LC_ALL=C DEBIAN_FRONTEND=noninteractive
folder=$1
# Otherwise apt would take a name that it does not know, such as `lib.+z`, for a pattern.
literal=APT::Cmd::Pattern-Only=true

matches() {
  printf '%s\n' "$1" | grep -Eqx "$2"
}

apt_get() {
  apt-get -y -q -o "$literal" -o Dpkg::Use-Pty=0 -o Dpkg::Options::=--force-confold "$@"
}

add() {
  apt_get update --error-on=any || return
  if ! apt-cache -o "$literal" show -- "$1" 2>/dev/null | grep -Fqx "Package: $1"; then
    echo "E: Debian has no package called $1."
    return 1
  fi
  apt_get install --no-install-recommends --no-remove --no-upgrade -- "$1"
}

# A package stays for as long as another needs it, and the image's own always do.
remove() {
  ! grep -Fqx -- "$1" /opt/postern/image-packages || return 0
  dpkg-query -W -- "$1" >/dev/null 2>&1 || return 0
  apt-mark -o "$literal" auto -- "$1" && apt_get autoremove --purge
}

obey() {
  # To apt, a - at the end means removal. A +, as in g++, passes only as part of an exact name.
  matches "$2" '[a-z0-9][a-z0-9+.-]{0,99}[a-z0-9+]' || { echo 'E: That is no package name.'; return 1; }
  # The sandbox may have been stopped in the middle of the last order.
  dpkg --configure --pending
  case $1 in
    install) add "$2" ;;
    remove) remove "$2" ;;
    *) return 1 ;;
  esac
}

while read -r id verb package; do
  matches "$id" '[a-z0-9]{1,40}' || continue
  rm -f "$folder"/*.log "$folder"/*.status
  install -m 0644 /dev/null "$folder/$id.log"
  obey "$verb" "$package" </dev/null >"$folder/$id.log" 2>&1
  echo $? >"$folder/draft"
  chmod 0644 "$folder/draft"
  mv "$folder/draft" "$folder/$id.status"
done
