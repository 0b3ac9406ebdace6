// What runs inside a folder's confinement. Each path begins with "./", so none is taken for a flag.
import { Refusal, shell, type Exit, type Program } from '../../gateway/api.ts'

const REFUSALS = {
  missing: ['not_found', 'There is no such file or folder.'],
  outside: ['forbidden', 'That is a link which leads out of the folder.'],
  special: ['invalid', 'That is a pipe, a socket or a device, and cannot be opened.'],
  taken: ['conflict', 'Something of that name is there already.'],
  changed: ['conflict', 'The file has changed since you opened it, so it was not saved.'],
  readOnly: ['forbidden', 'The file is read-only.'],
  cut: ['invalid', 'The file did not arrive whole, so nothing was changed.'],
} as const
const FIRST_CODE = 70

const fail = (name: keyof typeof REFUSALS): string =>
  `exit ${FIRST_CODE + Object.keys(REFUSALS).indexOf(name)}`

export function refusalOf({ code, stderr }: Exit): Refusal {
  const known = Object.values(REFUSALS)[(code ?? 0) - FIRST_CODE]
  if (known) return new Refusal(known[0], known[1])
  // The system's own words come last, as in "mkdir: ./a: Not a directory".
  const cause = stderr.trim().split(': ').at(-1) || 'the program was stopped'
  return new Refusal('invalid', `That did not work: ${cause}.`)
}

// The dot after a real path keeps a line end that closes its name.
const HELPERS = `
  root=$(pwd -P)
  exists() { [ -e "$1" ] || [ -L "$1" ]; }
  inside() {
    [ -e "$1" ] || ${fail('missing')}
    real=$(realpath "$1" && echo .); real=\${real%?.}
    case "$real/" in "$root"/*) ;; *) ${fail('outside')} ;; esac
  }
  vacant() { ! exists "$1" || ${fail('taken')}; }
  makeParent() {
    up=\${1%/*}
    until exists "$up"; do up=\${up%/*}; done
    inside "$up"
    mkdir -p "\${1%/*}"
  }
  draftAt() { draft=$1; trap 'rm -f "$draft"' EXIT; }
  receive() {
    head -c $(($1 + 1)) >"$draft"
    [ $(wc -c <"$draft") -eq "$1" ] || ${fail('cut')}
  }`

function script(body: string): (...args: string[]) => Program {
  return (...args) => shell(`${HELPERS}\n${body}`, ...args)
}

/** The most entries to print, and a folder. Prints how many it has, then folders first. */
export const list = script(`
  left=$1; inside "$2"; cd "$real"
  show() { printf '%s%s\\0' "$1" "$2"; left=$((left - 1)); [ $left -gt 0 ] || exit 0; }
  set -- *; exists "./$1" || shift
  set -- .[!.]* "$@"; exists "./$1" || shift
  set -- ..?* "$@"; exists "./$1" || shift
  printf '%s\\0' $#
  for name in .[!.]*/ ..?*/ */; do [ ! -d "./$name" ] || show d "\${name%/}"; done
  for name; do [ -d "./$name" ] || show f "$name"; done`)

/** The most bytes to print, and a path. Prints a line with the size, and then a file that fits. */
export const open = script(`
  inside "$2"
  [ ! -d "$real" ] || { echo folder; exit; }
  [ -f "$real" ] || ${fail('special')}
  bytes=$(wc -c <"$real"); echo $bytes
  [ $bytes -gt "$1" ] || head -c $(($1 + 1)) "$real"`)

/** The most bytes to print, and a path. Unlike `git show`, this runs no filter. */
export const committed = script(`
  inside "$2"; cd "\${real%/*}"
  GIT_NO_LAZY_FETCH=1 git cat-file blob "HEAD:./\${real##*/}" 2>/dev/null | head -c $(($1 + 1))`)

/** A path, the size of the input, and a name for the draft. */
export const create = script(`
  vacant "$1"; makeParent "$1"
  draftAt "\${1%/*}/$3"; receive "$2"
  vacant "$1"; mv "$draft" "$1"`)

/** The same, and the hash that the file must still have. It is compared at the last moment. */
export const replace = script(`
  [ -f "$1" ] || ${fail('changed')}
  inside "$1"
  [ -w "$real" ] || ${fail('readOnly')}
  draftAt "\${real%/*}/$3"; cp -p "$real" "$draft"; receive "$2"
  hash=$({ sha256sum 2>/dev/null || shasum -a 256; } <"$real")
  [ "\${hash%% *}" = "$4" ] || ${fail('changed')}
  mv -f "$draft" "$real"`)

export const makeFolder = script('vacant "$1"; makeParent "$1"; mkdir "$1"')

// These two act on a link itself, wherever it leads.
export const move = script(`
  inside "\${1%/*}"; exists "$1" || ${fail('missing')}
  vacant "$2"; makeParent "$2"; mv "$1" "$2"`)
export const remove = script(`
  inside "\${1%/*}"; exists "$1" || ${fail('missing')}
  rm -rf "$1"`)
