import { once } from 'node:events'
import { join } from 'node:path'
import { PassThrough, type Readable } from 'node:stream'
import { Refusal } from '../errors.ts'
import type { Site } from './confine/confinement.ts'
import type { Child, Program, RunOptions, RunResult, Workspace } from './contract.ts'
import { shell } from './programs.ts'
import { finish, succeeded, type Spawner } from './spawner.ts'

const LINK_SIGN_IN = `
  [ "$(readlink "$2")" = "$1" ] && exit
  mkdir -p "$(dirname "$2")"
  rm -rf "$2"
  ln -s "$1" "$2"`

const [NOT_A_FILE, OUTSIDE] = [44, 45]
const READ_FILE = `
  [ -f "$1" ] || exit ${NOT_A_FILE}
  case "$(realpath "$1")" in "$(pwd -P)"/*) ;; *) exit ${OUTSIDE} ;; esac
  exec cat "$1"`

/** A workspace on this machine. */
export class ConfinedWorkspace implements Workspace {
  readonly id: string
  readonly folder: string
  readonly home: string
  readonly direct: boolean
  private readonly linked = new Set<string>()

  constructor(
    readonly site: Site,
    private readonly spawner: Spawner,
  ) {
    ;({ id: this.id, folder: this.folder, home: this.home } = site)
    this.direct = !site.own.includes(site.folder)
  }

  async spawn(program: Program): Promise<Child> {
    if (program.signIn) await this.linkSignIn(program.signIn)
    return this.spawner.inWorkspace(this.site, program)
  }

  async run(program: Program, options?: RunOptions): Promise<RunResult> {
    return finish(await this.spawn(program), options)
  }

  async read(path: string): Promise<Readable> {
    const relative = path.startsWith(`${this.folder}/`) ? path.slice(this.folder.length + 1) : path
    const outside = new Refusal('forbidden', 'That path leads out of the workspace.')
    if (relative.includes('\0') || /^\/|(^|\/)\.\.(\/|$)/.test(relative)) throw outside

    const child = await this.spawn(shell(READ_FILE, `./${relative}`))
    child.stdin.end()
    // The script prints nothing until its checks have passed.
    const began = once(child.stdout, 'data').then(() => undefined)
    const bytes = child.stdout.pipe(new PassThrough())
    bytes.once('close', () => child.stdout.destroy())
    const exit = await Promise.race([began, child.exited])
    if (exit?.code === OUTSIDE) throw outside
    if (exit && exit.code !== 0) throw new Refusal('not_found', 'The workspace has no such file.')
    return bytes
  }

  /** A link and never a copy, because an agent's refresh token may work only once. */
  private async linkSignIn(relative: string): Promise<void> {
    const { confinement } = this.spawner
    if (confinement.name === 'none' || this.linked.has(relative)) return
    const shared = confinement.signInFolder(relative)
    succeeded(await this.run(shell(LINK_SIGN_IN, shared, join(this.home, relative))))
    this.linked.add(relative)
  }
}
