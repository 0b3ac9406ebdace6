#!/bin/sh
# How Postern starts inside its image. start.sh hands over to this.
#
#   prepare     as root: ready the volume, and gate the project   (kit.yaml's hooks)
#   background  as root: run the gateway, logging to a file       (kit.yaml's last hook)
#   restore     as root: unpack a backup from stdin, for the next start
#   (nothing)   as root: both, in the foreground                  (docker run --user 0)
#               as anyone else: wait, print a link, open a shell  (sbx's terminal)
#   anything else goes to the `postern` command
set -eu

# This runs as root, so nothing is looked up where another user could have put it.
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
# A hook is given none of the image's ENV.
export POSTERN_HOME="${POSTERN_HOME:-/var/lib/postern}" POSTERN_HOST="${POSTERN_HOST:-0.0.0.0}"
export LANG="${LANG:-C.UTF-8}"
launcher=/opt/postern/bin/postern.js
log=/var/log/postern.log
packages=/run/postern-packages
lock=/run/postern.lock
unpacked=$POSTERN_HOME/restored
# The group of chats that an owner has told to work directly in a project.
direct_group=19999
capabilities=-all,+setuid,+setgid,+kill,+chown
as_gateway="setpriv --reuid=postern --regid=postern --clear-groups --no-new-privs
  --bounding-set=$capabilities --inh-caps=$capabilities --ambient-caps=$capabilities"
needs='The container needs the capabilities CHOWN, DAC_OVERRIDE, FOWNER, KILL, SETGID, SETPCAP and SETUID.'

fail() {
  echo "postern: $*" >&2
  exit 2
}

need_root() {
  [ "$(id -u)" = 0 ] || fail 'Keeping chats apart takes a start as root. Run the image with --user 0.'
}

# Workspaces share the uid that owns a mounted folder, so what keeps them out is the folder above
# it. The mount itself is the user's, and is never changed.
gate() {
  top=$(realpath "$1")
  while [ "$(stat -c %m "$(dirname "$top")")" != / ]; do top=$(dirname "$top"); done
  parent=$(dirname "$top")
  case $parent in
    # Gated already, or needed by everyone. The gateway refuses a project that is left open.
    /home/agent | /home/agent/* | / | /home | /opt | /tmp | /var | /var/lib | /var/tmp) return ;;
    /etc | /etc/* | /run | /run/* | /usr | /usr/* | /dev | /dev/* | /opt/postern*) return ;;
  esac
  case $POSTERN_HOME/ in "$parent"/*) return ;; esac
  close "$parent"
}

close() {
  chown root:agent "$1"
  chmod 0750 "$1"
  # Without this, all that is lost is working directly in a project, and the gateway says so.
  setfacl -m "group:$direct_group:x" "$1" 2>/dev/null || true
}

# Nothing stops the gateway in a sandbox, so a backup waits beside the state until the next start.
restore() {
  need_root
  [ ! -t 0 ] || fail 'Give the backup on standard input: postern restore <postern.tar.gz'
  part=$unpacked.part
  rm -rf "$part"
  trap 'rm -rf "$part"' EXIT
  trap 'exit 2' HUP INT TERM
  install -d -m 0700 "$part"
  tar -xzp --numeric-owner -C "$part" ||
    fail 'The backup cannot be unpacked, and nothing was changed. Was exec given -i?'
  [ -f "$part/data/postern.db" ] || fail 'That is no backup of Postern, and nothing was changed.'
  # Even if it has none: today's have groups that the restored database would give out again.
  mkdir -p "$part/workspaces"
  # A backup from outside the image has another owner.
  for own in "$part"/workspaces/*/work "$part"/workspaces/*/home "$part"/workspaces/*/checkpoints/git; do
    [ ! -e "$own" ] || chown -hR agent "$own"
  done
  sync -f "$part"
  # By renaming alone, so that no start finds half of an earlier one.
  [ ! -e "$unpacked" ] || mv "$unpacked" "$part/earlier"
  mv "$part" "$unpacked"
  rm -rf "$unpacked/earlier"
  echo "The backup takes effect at the next start. To call that off: rm -r $unpacked"
  echo 'It brings back the sign-ins that were revoked since. To end them all: postern reset-token'
}

# A part at a time, so that a start which is cut short leaves the rest to the next.
put_backup_in_place() {
  aside=$POSTERN_HOME/replaced-$(date -u +%Y%m%dT%H%M%S)
  install -d -m 0700 "$aside"
  for name in config.json policy.cedar data workspaces; do
    [ -e "$unpacked/$name" ] || continue
    [ ! -e "$POSTERN_HOME/$name" ] || mv "$POSTERN_HOME/$name" "$aside"
    mv "$unpacked/$name" "$POSTERN_HOME"
  done
  rm -rf "$unpacked"
  echo "A backup has been restored. What it has replaced is in $aside."
}

prepare() {
  need_root
  # Only the top: the workspaces below keep their own owners and groups.
  install -d -o postern -g postern -m 0711 "$POSTERN_HOME" 2>/dev/null ||
    fail "The state folder $POSTERN_HOME cannot be set up. Mount a writable volume there. $needs"
  trap 'fail "The folders cannot be set up. $needs"' EXIT
  install -d -o postern -g agent -m 0750 "$POSTERN_HOME/run"
  if [ -d "$unpacked" ] && flock -n "$lock" true; then put_backup_in_place; fi
  # What root has put there, by editing config.json or unpacking a backup.
  find "$POSTERN_HOME" -maxdepth 1 -type f -exec chown postern:postern {} +
  [ ! -d "$POSTERN_HOME/data" ] || chown -hR postern:postern "$POSTERN_HOME/data"
  # An unpacked gate is open to all. The gateway lets its group through when it is next used.
  [ ! -d "$POSTERN_HOME/workspaces" ] ||
    find "$POSTERN_HOME/workspaces" -maxdepth 2 -type d -user root ! -name work ! -name home \
      -exec chmod 0700 {} + -exec chown postern {} +

  # What the operator's shell reads and runs. sbx may have set their owners since the build.
  chown root:agent /home/agent /etc/sandbox-persistent.sh
  chmod 0770 /home/agent
  chmod 0660 /etc/sandbox-persistent.sh

  close /projects
  project=${POSTERN_PROJECT:-${WORKSPACE_DIR:-}}
  if [ -d "$project" ]; then gate "$project"; fi
  # sbx mounts any further folders that it was given in the same way.
  findmnt -ln -t virtiofs -o TARGET | while IFS= read -r mounted; do
    if [ -d "$mounted" ]; then gate "$mounted"; fi
  done
  trap - EXIT
}

# The gateway's one way to root: a pipe that only it can reach, on which it names Debian packages.
take_package_orders() {
  rm -rf "$packages"
  install -d -o root -g postern -m 0750 "$packages"
  mkfifo -m 0620 "$packages/orders"
  chgrp postern "$packages/orders"
  # Packages run scripts of their own, which have no need of the gateway's tokens.
  env -i PATH="$PATH" http_proxy="${http_proxy:-${HTTP_PROXY:-}}" \
    https_proxy="${https_proxy:-${HTTPS_PROXY:-}}" no_proxy="${no_proxy:-${NO_PROXY:-}}" \
    /opt/postern/scripts/packages.sh "$packages" <>"$packages/orders" 9>&- &
  taker=$!
  trap 'kill "$taker" 2>/dev/null || true' EXIT
}

# Runs the gateway until this is told to stop, and again whenever it dies.
supervise() {
  exec 9>"$lock"
  flock -n 9 || fail 'The gateway is running already.'
  # Never unconfined unless that was asked for by name.
  case ${POSTERN_CONFINE:-auto} in auto) export POSTERN_CONFINE=groups ;; esac
  cd /
  $as_gateway true || fail "$needs"
  take_package_orders
  child='' stopping=''
  trap 'stopping=1; [ -z "$child" ] || kill "$child" 2>/dev/null' TERM INT
  while [ -z "$stopping" ]; do
    HOME=/nonexistent $as_gateway node "$launcher" serve "$@" 9>&- &
    child=$! status=0
    wait "$child" || status=$?
    # Each signal ends a wait early.
    while [ -n "$stopping" ]; do
      wait "$child" && status=0 || status=$?
      kill -0 "$child" 2>/dev/null || exit "$status"
    done
    # Status 2 is a wrong setting. In the foreground, whoever started the container must see it.
    [ "$status" != 2 ] || [ -n "${in_background:-}" ] || exit 2
    echo "postern: The gateway ended with status $status, and is being started again." >&2
    sleep "$([ "$status" = 2 ] && echo 10 || echo 1)" 9>&- &
    child=$!
    wait "$child" || true
  done
}

background() {
  need_root
  if [ -f "$log" ] && [ "$(stat -c %s "$log")" -gt 10000000 ]; then mv "$log" "$log.1"; fi
  [ -f "$log" ] || install -o root -g agent -m 0640 /dev/null "$log"
  exec </dev/null >>"$log" 2>&1
  # So that nobody takes the end of the last boot's log for news.
  printf '\n\n'
  trap '' HUP
  in_background=1
  supervise
}

greet() {
  # Outside sbx no hook has started anything, so there is nothing to wait for.
  [ -n "${SANDBOX_NAME:-}${SANDBOX_ID:-}${IS_SANDBOX:-}" ] || [ -f "$log" ] || need_root
  waited=0
  until node "$launcher" greet 2>/dev/null; do
    waited=$((waited + 1))
    cause=$(tail -n 2 "$log" 2>/dev/null | grep '^postern: ' || true)
    case $waited,$cause in
      60,* | [5-9],*'with status 2,'* | ??,*'with status 2,'*)
        printf '%s\n' "The gateway has not started. See $log and /var/log/sbx-kit-startup.log." "$cause" >&2
        [ -t 0 ] || exit 2
        exec bash
        ;;
    esac
    sleep 0.5
  done
  echo 'Leaving this shell does not stop Postern. If something is wrong, run: postern doctor'
  if [ -t 0 ]; then exec bash; fi
}

case ${1:-} in
  prepare) prepare ;;
  background) background ;;
  restore) restore ;;
  '') if [ "$(id -u)" = 0 ]; then prepare; supervise; else greet; fi ;;
  serve | --demo)
    [ "$1" = --demo ] || shift
    prepare
    supervise "$@"
    ;;
  *) exec node "$launcher" "$@" ;;
esac
