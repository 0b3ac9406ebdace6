import { relative } from 'node:path'
import { messageOf, Refusal } from '../errors.ts'
import { digest } from '../ids.ts'
import { oneLine } from '../text.ts'
import { fromBytes, toBytes, type Operator } from './operator.ts'

/** The project's repository, or one inside it. */
export interface Repository {
  /** From the project's top, which is ''. Otherwise it ends in a slash. */
  prefix: string
  /** Whether the repository around it tracks it. */
  submodule: boolean
  format: string
  /** Empty if there is no commit yet. */
  head: string
  refs: string
  shallow: string
  /** A key and its value on each line. */
  settings: string
  /** The patterns that it ignores without a .gitignore saying so. */
  excludes: string
  /** The files, as bytes, whose changes git has been told to overlook, as in a sparse checkout. */
  overlooked: string[]
}

/** A folder as it stood at one moment. */
export interface Snapshot {
  /** Changes whenever a copy made now would differ. */
  stamp: string
  /** As bytes: see `Operator.run`. A function, since a new chat waits for the stamp alone. */
  files: () => string[]
  /** The outer before the inner. */
  repositories: Repository[]
  identity: { name: string; email: string }
  excludes: string
}

/** Settings that run nothing, and without which a clean checkout would look changed. */
const CARRIED = '^core\\.(autocrlf|eol|filemode|symlinks)$'

/** Prints the patterns that git ignores without a .gitignore saying so, and then a NUL. */
export const PRINT_EXCLUDES = `
  own=$(git config --path core.excludesFile || echo "$HOME/.config/git/ignore")
  for file in "$own" "$(git rev-parse --git-path info/exclude 2>/dev/null)"; do
    [ ! -f "$file" ] || { cat "$file"; echo; }
  done; printf '\\0'`

// Its input is a folder, and then further patterns to ignore. Its arguments match ignored files that
// are wanted too. It prints eight fields and then the entries, each behind git's tag for it. A folder
// that no repository tracks has only untracked files.
const LIST = `
  IFS= read -r folder; cd "./$folder"
  git config user.name || true; printf '\\0'
  git config user.email || true; printf '\\0'
  more=$(cat); printf '%s\\n' "$more"
  ${PRINT_EXCLUDES}
  if [ -e .git ]; then
    git rev-parse --show-object-format; printf '\\0'
    git rev-parse -q --verify HEAD || true; printf '\\0'
    git for-each-ref --format='update %(refname) %(objectname)' refs/heads refs/tags refs/remotes
    printf '\\0'
    shallow=$(git rev-parse --git-path shallow); [ ! -f "$shallow" ] || cat "$shallow"; printf '\\0'
    git config --get-regexp '${CARRIED}' || true; printf '\\0'
  else
    printf '\\0\\0\\0\\0\\0'
    [ "$PWD" != / ] || exit 0
    if [ -n "$folder" ] || [ -z "$(git ls-files 2>/dev/null | head -n 1)" ]; then
      exec find . -name .git -prune -o \\( -type f -o -type l -o -type d -empty \\) ! -name . -print0
    fi
  fi
  list() {
    [ -n "$more" ] || { git ls-files -z -v --exclude-standard "$@"; return; }
    file=$(mktemp); printf '%s\\n' "$more" >"$file"
    git ls-files -z -v -X "$file" --exclude-standard "$@"; rm "$file"
  }
  [ $# = 0 ] || list -o -i -- "$@"
  list --stage -c -m -d -o`

const EXISTING = `xargs -0 sh -c 'for f; do if [ -e "$f" ] || [ -L "$f" ]; then printf "%s\\0" "$f"; fi; done' sh`
const STAT_FORMAT = process.platform === 'darwin' ? "-f '%N %z %Fc'" : "-c '%n %s %z'"
const STAT = `xargs -0 stat ${STAT_FORMAT} -- 2>/dev/null || true`

/** What the index says of a file that is no submodule. If it has changed, it has a second line. */
const TRACKED_FILE = /^H (?!160000)/

interface Entry {
  line: string
  tag: string
  path: string
  nested: boolean
}

/** Looks at a project's folder, and never writes to it. */
export class Reader {
  constructor(
    private readonly operator: Operator,
    private readonly stateFolder: string,
  ) {}

  /** The files that are not ignored, and the ignored ones that `wanted` matches. */
  async snapshot(folder: string | undefined, wanted: string[] = []): Promise<Snapshot> {
    try {
      // With no project there are no files, but there is the user's git identity.
      if (!folder || !this.operator.isWary(folder))
        return await this.list(folder ?? '/', '', wanted, false)
      const user = await this.list('/', '', [], false)
      const snapshot = await this.list(folder, '', wanted, false, user.excludes)
      return snapshot.identity.name ? snapshot : { ...snapshot, identity: user.identity }
    } catch (error) {
      const cause = /ENOENT|can't cd|No such file/.test(messageOf(error))
        ? 'there is no such folder'
        : oneLine(messageOf(error), 300)
      throw new Refusal('unavailable', `The project ${folder} cannot be read (${cause}).`)
    }
  }

  private async list(
    folder: string,
    prefix: string,
    wanted: string[],
    submodule: boolean,
    ignored = '',
  ): Promise<Snapshot> {
    const output = await this.operator.run(folder, LIST, {
      input: `${prefix}\n${toBytes(ignored)}`,
      args: wanted,
    })
    const lines = output.split('\0')
    const header = lines.splice(0, 8).map(fromBytes)
    const [
      name = '',
      email = '',
      excludes = '',
      format = '',
      head = '',
      refs = '',
      shallow = '',
      settings = '',
    ] = header
    const state = toBytes(`${relative(folder, this.stateFolder)}/`)
    const parse = (some: string[]): Entry[] =>
      some
        .flatMap((line) => (line ? [parseEntry(line, prefix)] : []))
        .filter(({ path }) => !`${path}/`.startsWith(state))
    const { tracked = [], others = [] } = Object.groupBy(lines, (line) =>
      TRACKED_FILE.test(line) ? 'tracked' : 'others',
    )
    const entries = parse(others)
    const tagged = (tags: RegExp): string[] =>
      entries.filter(({ tag }) => tags.test(tag)).map(({ path }) => path)
    const overlooked = tagged(/[Ssh]/)
    const absent = new Set([...tagged(/R/i), ...overlooked])
    for (const path of (await this.each(folder, EXISTING, overlooked)).split('\0'))
      absent.delete(path)
    const isPresent = ({ path }: Entry): boolean => !absent.has(path)
    const present = entries.filter(isPresent)

    // Git's index vouches for the clean files, so only the others need a look.
    const unsure = present.filter(({ nested }) => !nested)
    const times = await this.each(
      folder,
      STAT,
      unsure.map(({ path }) => path),
    )
    const own = { prefix: fromBytes(prefix), submodule, format: format.trim(), head: head.trim() }
    const snapshot: Snapshot = {
      stamp: digest([...header, times, ...tracked, ...entries.map(({ line }) => line)].join('\0')),
      files: () => [
        ...new Set(
          parse(lines)
            .filter(isPresent)
            .map(({ path }) => path),
        ),
      ],
      repositories: format
        ? [
            {
              ...own,
              refs,
              shallow,
              settings,
              excludes,
              overlooked: overlooked.map((path) => path.slice(prefix.length)),
            },
          ]
        : [],
      excludes,
      identity: { name: name.trim(), email: email.trim() },
    }
    const nested = new Map(
      present.filter((each) => each.nested).map(({ path, tag }) => [path, tag]),
    )
    for (const [path, tag] of nested) {
      const inner = await this.list(folder, `${path}/`, [], tag !== '?', ignored)
      snapshot.stamp = digest(snapshot.stamp + inner.stamp)
      const outer = snapshot.files
      snapshot.files = () => outer().concat(inner.files())
      snapshot.repositories.push(...inner.repositories)
    }
    return snapshot
  }

  private async each(folder: string, script: string, paths: string[]): Promise<string> {
    const input = paths.map((path) => `${path}\0`).join('')
    return input && this.operator.run(folder, script, { input })
  }
}

function parseEntry(line: string, prefix: string): Entry {
  const tag = line.startsWith('./') ? '?' : line.charAt(0)
  const name = line.slice(tag === '?' ? 2 : line.indexOf('\t') + 1)
  const nested = tag === '?' ? name.endsWith('/') : line.startsWith('160000', 2)
  return { line, tag, nested, path: prefix + name.replace(/\/$/, '') }
}
