// The tools' files. Each install has a folder of its own, so one that fails spoils no other.
import { join } from 'node:path'
import { asObject, newId, shell, type Workspace } from '../../gateway/api.ts'
import type { Job } from './job.ts'
import type { Mise } from './mise.ts'
import type { Install } from './store.ts'

const SLOW_MS = 10 * 60_000
/** Other plugins may use the installer too. */
const PREFIX = 'mise-'
/** A workspace could not write where these lead, and has defaults for them in its home. */
const LEFT_OUT = /^(PATH|GOBIN|GOPATH|CARGO_HOME|_*MISE_.*)$/

// It is opened last, since an archive may hold folders that anyone can write.
const OPEN = `
  find "$1" -mindepth 1 ! -type l -exec chmod u+rwX,u-s,go=rX {} +
  chmod 0755 "$1"
  sync -f "$1" 2>/dev/null || true
  shift
  for folder; do
    for path in "$folder"/*; do
      if [ -f "$path" ] && [ -x "$path" ]; then printf '%s\\0' "$path"; fi
    done
  done`
const SWEEP = `
  for path in "$1/order" "$TMPDIR"/* ${PREFIX}*; do
    case " $2 " in *" $path "*) echo "$path"; continue ;; esac
    chmod -R u+rwX "$path" 2>/dev/null || true
    rm -rf "$path" || true
  done`

export class Shelf {
  constructor(
    private readonly installer: Workspace,
    private readonly mise: Mise,
  ) {}

  async install(name: string, version: string, job: Job): Promise<Install> {
    const [tool, folder] = [`${name}@${version}`, PREFIX + newId()]
    const path = join(this.installer.folder, folder)
    await this.run('mkdir -m 0700 "$1"', path)
    await this.mise.install(tool, job, path)
    const folders = (await this.mise.ask(['bin-paths', tool], job, path)).split('\n')
    const given = asObject(JSON.parse(await this.mise.ask(['env', '--json', tool], job, path)))
    const env = Object.entries(given)
      .filter(([variable]) => /^[A-Za-z_]\w*$/.test(variable) && !LEFT_OUT.test(variable))
      .map(([variable, value]) => [variable, String(value)] as const)
    // Reversed, because of two commands with one name the later is used.
    const programs = (await this.run(OPEN, path, ...folders.toReversed())).split('\0').slice(0, -1)
    if (!programs.length) throw new Error(`${tool} has no commands.`)
    return { version, folder, programs, env: Object.fromEntries(env) }
  }

  /** Deletes all but these installs, and returns the folders of those that are there. */
  async keepOnly(installs: Install[]): Promise<string[]> {
    const folders = installs.flatMap(({ folder }) => folder ?? [])
    return (await this.run(SWEEP, this.installer.home, folders.join(' '))).split('\n')
  }

  private async run(script: string, ...args: string[]): Promise<string> {
    const result = await this.installer.run(shell(script, ...args), { timeoutMs: SLOW_MS })
    if (result.code !== 0) throw new Error(result.stderr.trim() || 'The installer was stopped.')
    return result.stdout
  }
}
