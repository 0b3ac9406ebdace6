import { posix } from 'node:path'
import { isWithin } from '../../policy/within.ts'
import { TooMuch, type Files, type Listing, type RealPath } from '../../policy/index.ts'
import { settlesWithin } from '../deadline.ts'
import type { Child, Workspace } from '../workspace/contract.ts'

const ANSWER_MS = 10_000
const MAX_ENTRIES = 200_000
const MAX_BYTES = 32 * 1024 * 1024
const MAX_ROUNDS = 40
/** A path as far as its first `..`. */
const UP_TO_PARENT = /^.*?\/\.\.(?=\/|$)/s
const KINDS: Record<string, RealPath['kind'] | undefined> = { d: 'folder', f: 'file', m: 'missing' }

// `real` and `matches` use only what is built into the shell, unless a path ends in a link.
const FUNCTIONS = `
exec 2>/dev/null
real() {
  for path do
    case $path in '~' | '~/'*) path=$HOME\${path#?} ;; esac
    cd /
    kind=m rest= links=0
    if [ -d "$path" ]; then kind=d; elif [ -e "$path" ]; then kind=f; fi
    until cd -P "\${path:-/}"; do
      if [ -L "$path" ] && [ $((links += 1)) -le 40 ]; then
        target=$(readlink "$path" && echo .)
        target=\${target%??}
        case $target in /*) path=$target ;; *) path=\${path%/*}/$target ;; esac
      else
        rest=/\${path##*/}$rest path=\${path%/*}
      fi
    done
    printf '%s\\0' "$kind$PWD$rest"
  done
}
matches() {
  for path do
    if [ -e "$path" ] || [ -L "$path" ]; then printf '%s\\0' "$path"; fi
  done
}
`

/** Looks at a workspace's files from the confined side, through one shell that is kept running. */
export class RealPaths implements Files {
  readonly folder: string
  private shell?: Promise<KeptShell>
  private queue: Promise<unknown> = Promise.resolve()

  constructor(private readonly workspace: Workspace) {
    this.folder = workspace.folder
  }

  async resolve(paths: string[]): Promise<RealPath[]> {
    if (!paths.length) return []
    const unique = [...new Set(paths)]
    let found = await this.follow(unique)
    // `missing/../link` reaches the link once the folder has been made.
    for (let round = 0; found.some(({ path }) => UP_TO_PARENT.test(path)); round++) {
      if (round === MAX_ROUNDS) throw new TooMuch('it names a path that winds too much to follow')
      const next = found.map(({ path }) => path.replace(UP_TO_PARENT, (up) => posix.resolve(up)))
      found = await this.follow(next)
    }
    const byPath = new Map(unique.map((path, at) => [path, found[at]]))
    return paths.flatMap((path) => {
      const real = byPath.get(path)
      return real ? { ...real, path: posix.resolve(real.path) } : []
    })
  }

  async expand(folder: string, pieces: string[]): Promise<string[]> {
    const pattern = pieces.map(quote).join('*')
    // Whether the `~` was quoted is not known here.
    const atHome = pattern.startsWith("'~/") ? `~/'${pattern.slice(3)}` : ''
    const { entries } = await this.ask(`cd -P ${quote(folder)} && matches ${pattern} ${atHome}`)
    return legible(entries)
  }

  list(folder: string, program: string[]): Promise<Listing> {
    return this.ask(`cd -P ${quote(folder)} && ${program.map(quote).join(' ')} </dev/null`)
  }

  /** Ends the shell, once it has answered. A later question starts another. */
  async close(): Promise<void> {
    await this.queue
    const shell = await this.shell?.catch(() => undefined)
    await shell?.end()
  }

  private async follow(paths: string[]): Promise<RealPath[]> {
    const { entries } = await this.ask(`real ${[this.folder, ...paths].map(quote).join(' ')}`)
    const [root = '', ...found] = legible(entries).map((entry) => entry.replace(/^(.)\/+/, '$1/'))
    if (found.length !== paths.length) throw new Error('the workspace gave a broken answer')
    // The way to the workspace may itself pass through a link.
    const top = root.slice(1)
    return found.map((entry) => {
      const path = entry.slice(1)
      const kind = KINDS[entry.charAt(0)] ?? 'missing'
      return { path: isWithin(path, top) ? this.folder + path.slice(top.length) : path, kind }
    })
  }

  private ask(line: string): Promise<Listing> {
    const attempt = async (): Promise<Listing | undefined> => {
      const kept = await this.shell?.catch(() => undefined)
      if (kept?.isAlive) return kept.run(line)
      this.shell = this.workspace
        .spawn({ command: '/bin/sh' })
        .then((child) => new KeptShell(child))
      return (await this.shell).run(line)
    }
    const answer = this.queue.then(async () => {
      // The shell may have died a moment ago, unnoticed.
      const listing = (await attempt()) ?? (await attempt())
      if (!listing) throw new Error('no shell will run in the workspace')
      return listing
    })
    this.queue = answer.catch(() => undefined)
    return answer
  }
}

class KeptShell {
  isAlive = true
  /** Ends each answer. No file's name can imitate it, because no workspace knows it. */
  private readonly mark = crypto.randomUUID()
  private hear?: (chunk: Buffer | undefined) => void

  constructor(private readonly child: Child) {
    child.stdout.on('data', (chunk: Buffer) => this.hear?.(chunk))
    void child.exited.then(() => {
      this.isAlive = false
      this.hear?.(undefined)
    })
    child.stdin.write(FUNCTIONS)
  }

  /** Gives nothing if the shell dies first. */
  async run(line: string): Promise<Listing | undefined> {
    const { promise, resolve, reject } = Promise.withResolvers<Listing | undefined>()
    const chunks: Buffer[] = []
    let bytes = 0
    let tail = ''
    this.hear = (chunk) => {
      if (!chunk) return resolve(undefined)
      bytes += chunk.length
      if (bytes > MAX_BYTES) return reject(tooMany())
      chunks.push(chunk)
      tail = (tail + chunk.toString('latin1', Math.max(0, chunk.length - 64))).slice(-64)
      if (!tail.endsWith(this.mark)) return
      const entries = Buffer.concat(chunks).toString().split('\0').filter(Boolean)
      const code = Number.parseInt(entries.pop() ?? '')
      if (entries.length > MAX_ENTRIES) reject(tooMany())
      else resolve({ code, entries })
    }
    this.child.stdin.write(`${line}; printf '\\0%s' "$? ${this.mark}"\n`)
    try {
      if (await settlesWithin(promise, ANSWER_MS)) return await promise
      throw new TooMuch(`its files could not be listed within ${ANSWER_MS / 1000} s`)
    } catch (error) {
      this.isAlive = false
      await this.child.stop(true)
      throw error
    } finally {
      this.hear = undefined
    }
  }

  /** Stopping it would also kill whatever the agent has left running in the background. */
  async end(): Promise<void> {
    this.isAlive = false
    this.child.stdin.end()
    if (!(await settlesWithin(this.child.exited, ANSWER_MS))) await this.child.stop(true)
  }
}

function tooMany(): TooMuch {
  return new TooMuch('it reaches too many files to check')
}

/** A name that is not UTF-8 would not lead to the same file when it is passed back. */
function legible(names: string[]): string[] {
  if (!names.some((name) => name.includes('\uFFFD'))) return names
  throw new TooMuch('it reaches a file whose name is not text')
}

function quote(text: string): string {
  if (text.includes('\0')) throw new Error('a path holds a NUL character')
  return `'${text.replaceAll("'", "'\\''")}'`
}
