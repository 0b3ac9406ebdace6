import { relative } from 'node:path'
import { messageOf, Refusal } from '../errors.ts'
import { digest } from '../ids.ts'
import type { Child, Program } from './contract.ts'
import { shell } from './programs.ts'
import { finish, succeeded, type Spawner } from './spawner.ts'

/** A project as it stood at one moment. */
export interface Snapshot {
  folder?: string
  /** Changes whenever a copy made now would differ. */
  stamp: string
  /** Names are bytes, held as latin1 so that none is altered on its way to tar. */
  files: string[]
  identity: { name: string; email: string }
  git?: { format: string; head: string; refs: string; shallow: string }
}

// The project's own hooks and file monitor never run on our account.
const GIT_SETTINGS = {
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'safe.directory': '*',
}
const GIT_ENV = Object.fromEntries([
  ['GIT_OPTIONAL_LOCKS', '0'],
  ['GIT_CONFIG_COUNT', String(Object.keys(GIT_SETTINGS).length)],
  ...Object.entries(GIT_SETTINGS).flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]),
]) as Record<string, string>

const DESCRIBE = `
  git config user.name || true; printf '\\0'
  git config user.email || true; printf '\\0'
  [ -e .git ] || exit 0
  git rev-parse --show-object-format; printf '\\0'
  git rev-parse -q --verify HEAD || true; printf '\\0'
  git for-each-ref --format='update %(refname) %(objectname)' refs/heads refs/tags; printf '\\0'
  shallow=$(git rev-parse --git-path shallow); [ ! -f "$shallow" ] || cat "$shallow"`

// Each entry starts with git's tag for it. A folder that is no repository has only untracked files.
const LIST = `
  IFS= read -r folder; cd "./$folder"
  if [ -e .git ]; then exec git ls-files -z -v --stage -c -m -d -o --exclude-standard; fi
  exec find . -name .git -prune -o \\( -type f -o -type l -o -type d -empty \\) ! -name . -print0`

const STAT_FORMAT = process.platform === 'darwin' ? "-f '%N %z %Fc'" : "-c '%n %s %z'"
const STAT = `xargs -0 stat ${STAT_FORMAT} -- 2>/dev/null || true`

/** Reads a project with its owner's rights, and never writes to it. */
export class Projects {
  constructor(
    private readonly spawner: Spawner,
    private readonly stateFolder: string,
  ) {}

  async snapshot(folder: string | undefined): Promise<Snapshot> {
    try {
      const [described, listing] = await Promise.all([
        this.output(folder ?? '/', DESCRIBE),
        folder === undefined ? { files: [], stamp: '' } : this.list(folder, ''),
      ])
      const fields = Buffer.from(described, 'latin1').toString().split('\0')
      const [name = '', email = '', format, head = '', refs = '', shallow = ''] = fields
      return {
        folder,
        stamp: digest([folder, described, listing.stamp].join('\0')),
        files: listing.files,
        identity: { name: name.trim(), email: email.trim() },
        git: format ? { format: format.trim(), head: head.trim(), refs, shallow } : undefined,
      }
    } catch (error) {
      const cause = messageOf(error).replace(/^spawn .* ENOENT$/, 'there is no such folder')
      const message = `The project ${folder} cannot be read (${cause}). Check POSTERN_PROJECT.`
      throw new Refusal('unavailable', message)
    }
  }

  spawn(folder: string, program: Program): Child {
    return this.spawner.asOperator(folder, { ...program, env: GIT_ENV })
  }

  /** The files that are not ignored, those of submodules and nested repositories included. */
  private async list(folder: string, prefix: string): Promise<{ files: string[]; stamp: string }> {
    const listing = await this.output(folder, LIST, `${prefix}\n`)
    const state = Buffer.from(`${relative(folder, this.stateFolder)}/`).toString('latin1')
    const entries = listing
      .split('\0')
      .flatMap((line) => (line ? [parseEntry(line, prefix)] : []))
      .filter(({ path }) => !`${path}/`.startsWith(state))
    const absent = new Set(entries.filter(({ tag }) => /[RS]/i.test(tag)).map(({ path }) => path))
    const present = entries.filter(({ path }) => !absent.has(path))

    // Git's index vouches for the clean files, so only the others need a look.
    const unsure = present.filter(({ tag, nested }) => tag !== 'H' && !nested)
    const times = unsure.length
      ? await this.output(folder, STAT, unsure.map(({ path }) => `${path}\0`).join(''))
      : ''
    const stamps = [entries.map(({ line }) => line).join('\0'), times]
    let files = [...new Set(present.map(({ path }) => path))]
    for (const path of new Set(present.filter((each) => each.nested).map((each) => each.path))) {
      const inner = await this.list(folder, `${path}/`)
      files = files.concat(inner.files)
      stamps.push(inner.stamp)
    }
    return { files, stamp: digest(stamps.join('\0')) }
  }

  private async output(folder: string, script: string, input = ''): Promise<string> {
    const child = this.spawn(folder, shell(script))
    return succeeded(await finish(child, { input: Buffer.from(input, 'latin1') }, 'latin1')).stdout
  }
}

interface Entry {
  line: string
  tag: string
  path: string
  nested: boolean
}

function parseEntry(line: string, prefix: string): Entry {
  const tag = line.startsWith('./') ? '?' : line.charAt(0)
  const name = line.slice(tag === '?' ? 2 : line.indexOf('\t') + 1)
  const nested = tag === '?' ? name.endsWith('/') : line.startsWith('160000', 2)
  return { line, tag, nested, path: prefix + name.replace(/\/$/, '') }
}
