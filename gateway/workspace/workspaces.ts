import { existsSync, rmdirSync } from 'node:fs'
import { join } from 'node:path'
import { isWithin } from '../../policy/within.ts'
import { Refusal } from '../errors.ts'
import { newId } from '../ids.ts'
import type { Ports } from '../ports/contract.ts'
import { WorkspacePorts } from '../ports/ports.ts'
import type { Database } from '../store/database.ts'
import type { StateFolder } from '../store/state-folder.ts'
import type { Site } from './confine/confinement.ts'
import { ConfinedWorkspace } from './confined.ts'
import type { Workspace } from './contract.ts'
import { grantable } from './grantable.ts'
import { Locks } from './locks.ts'
import { listProcesses } from './processes.ts'
import { shell } from './programs.ts'
import { runScript } from './script.ts'
import type { Spawner } from './spawner.ts'
import { DIRECT_FOLDERS, WaryFolders } from './wary.ts'

// Within the 65,536 ids that a container with a user namespace has.
const FIRST_GID = 20_000
// Above it are the groups of the workspaces' keepers.
const LAST_GID = 42_000
const CHECKS = 'checks'
const WARY = { id: 'projects', gid: FIRST_GID - 2 }
const BACKSTAGE = { id: 'backstage', gid: FIRST_GID - 3 }
const GRANTED = { id: 'granted', gid: FIRST_GID - 4 }
const INSTALLER = { id: 'installer', gid: FIRST_GID - 5 }

const EMPTY = 'chmod -R u+rwX "$@" 2>/dev/null || true; find "$@" -mindepth 1 -delete'
const MOUNT_ELSEWHERE =
  'Mount it under /projects; with sbx, move it to a folder such as ~/code on the host.'

/** What a workspace was made from. */
export interface Origin {
  name: string
  source: string
  /** Whether it is the project's own folder, and no copy. */
  direct: boolean
  /** With the commit that each began at. None for a plain folder. */
  repositories: { prefix: string; submodule: boolean; head: string }[]
}

/** Whether the set-up command is due. Policy decides once the files may be an agent's work. */
export const SETUP = { done: 0, due: 1, byPolicy: 2 }

/** What changes about a workspace. */
interface Notes {
  /** One of SETUP. */
  needsSetup: number
  /** What its chat has yet to be told. */
  warning: string | null
  bytes: number | null
  measuredAt: number
  reclaimedAt: number
}

export interface Facts extends Notes {
  id: string
  gid: number
  origin?: Origin
}

type Row = Omit<Facts, 'origin'> & { origin: string | null }

function siteAt(
  state: StateFolder,
  { id, gid, origin }: Pick<Facts, 'id' | 'gid' | 'origin'>,
): Site {
  const gate = join(state.workspaces, id)
  const [work, home, tmp] = [join(gate, 'work'), join(gate, 'home'), join(gate, 'tmp')]
  if (!origin?.direct) return { id, gid, gate, home, tmp, folder: work, own: [work, home, tmp] }
  return { id, gid, gate, home, tmp, folder: origin.source, own: [home, tmp] }
}

/** Where a workspace's repositories are. One with no project has one, at its top. */
export function prefixesOf(origin?: Origin): string[] {
  return origin?.repositories.map(({ prefix }) => prefix) ?? ['']
}

/** The same workspace for the keeper of its checkpoints, who takes nothing from the agent's home. */
function keeperSite(site: Site): Site & { keep: string } {
  const keep = join(site.gate, 'checkpoints')
  const store = join(keep, 'git')
  return { ...site, keep, home: store, tmp: store, own: [...site.own, store] }
}

/** An empty workspace of no chat, for asking a program about itself. */
export function checksSite(state: StateFolder): Site {
  return siteAt(state, { id: CHECKS, gid: FIRST_GID })
}

function installerSite(state: StateFolder): Site {
  const site = siteAt(state, INSTALLER)
  // Many programs work only at the path where they were installed, so they are not moved afterwards.
  const folder = join(state.tools, 'installed')
  return { ...site, folder, own: [folder, site.home, site.tmp], installs: true }
}

/** Keeps track of workspaces and their folders. */
export class Workspaces {
  readonly checks: Workspace
  readonly stateFolder: string
  /** Held while a workspace's checkpoints are copied or pruned: pruning would spoil a copy. */
  readonly checkpointLocks = new Locks()
  readonly wary: WaryFolders

  constructor(
    private readonly db: Database,
    private readonly state: StateFolder,
    private readonly spawner: Spawner,
  ) {
    this.stateFolder = state.path
    this.wary = new WaryFolders(db, state.wary)
    this.checks = this.open(checksSite(state))
  }

  get(id: string): ConfinedWorkspace {
    return this.open(siteAt(this.state, this.facts(id)))
  }

  ports(id: string): Ports {
    const workspace = id === CHECKS ? this.open(checksSite(this.state)) : this.get(id)
    return new WorkspacePorts(workspace, this.spawner)
  }

  /** While it has one, its files may change at any time, and no turn or command tells of it. */
  hasTerminal(id: string): boolean {
    return this.spawner.hasTerminal(siteAt(this.state, this.facts(id)))
  }

  /** For plugins' programs that hold a secret. Unlike `checks`, it never runs an agent. */
  backstage(): Workspace {
    return this.open(siteAt(this.state, BACKSTAGE))
  }

  /** For other people's installers. It alone can write its folder, which every workspace can read. */
  installer(): Workspace {
    return this.open(installerSite(this.state))
  }

  /** A folder that an owner has granted. Programs run there with no more than a chat's rights. */
  granted(folder: string): Workspace {
    const direct = this.db.all<{ source: string }>(DIRECT_FOLDERS).map(({ source }) => source)
    const source = grantable(folder, this.state, direct)
    const origin = { name: '', source, direct: true, repositories: [] }
    return this.open(siteAt(this.state, { ...GRANTED, origin }))
  }

  /** The workspace with its checkpoints in reach, as `home`. Only the gateway's own programs run so. */
  keeper(id: string): ConfinedWorkspace {
    return this.open(keeperSite(siteAt(this.state, this.facts(id))))
  }

  facts(id: string): Facts {
    return fromRow(this.db.one<Row>('SELECT * FROM workspaces WHERE id = ?', id))
  }

  note(id: string, notes: Partial<Notes>): void {
    this.db.update('workspaces', notes, 'id = ?', id)
  }

  /** Its files may now be an agent's work, so policy decides on a set-up command that is still due. */
  distrustSetup(id: string): void {
    if (this.facts(id).needsSetup) this.note(id, { needsSetup: SETUP.byPolicy })
  }

  /** An empty one. The user's own folder needs no setting up. */
  add(origin?: Origin): Workspace {
    if (this.db.get('SELECT 1 FROM workspaces WHERE gid >= ?', LAST_GID)) {
      const message = `A state folder holds ${LAST_GID - FIRST_GID} workspaces at most. Start a new one.`
      throw new Refusal('too_many', message)
    }
    const id = newId()
    const sql = `INSERT INTO workspaces (id, gid, origin, needsSetup)
      SELECT ?, coalesce(max(gid), ?) + 1, ?, ? FROM workspaces`
    this.db.run(sql, id, FIRST_GID, origin ? JSON.stringify(origin) : null, Number(!origin?.direct))
    return this.get(id)
  }

  /** For one whose chat is being deleted. What it may have planted in a project stays there. */
  stayWaryOf(id: string): void {
    const { origin } = this.facts(id)
    if (origin?.direct) this.wary.add(origin.source)
  }

  /** Only for a workspace that no chat has. */
  async remove(id: string): Promise<void> {
    const site = keeperSite(siteAt(this.state, this.facts(id)))
    if (existsSync(site.gate)) {
      await this.spawner.stopAllIn(site)
      await runScript(this.open({ ...site, folder: site.tmp }), EMPTY, site.own)
      for (const folder of [...site.own, site.keep, site.gate]) rmdirSync(folder)
    }
    this.db.run('DELETE FROM workspaces WHERE id = ?', id)
  }

  /**
   * A chat that has worked directly in a project may have planted git settings there, which name
   * programs. From then on the project is looked at from this site, with no more rights than that.
   */
  warySite(folder: string): Site | undefined {
    if (isWithin(folder, this.state.path)) return undefined
    if (!this.wary.all().some((each) => isWithin(each, folder) || isWithin(folder, each)))
      return undefined
    const origin = { name: '', source: folder, direct: true, repositories: [] }
    return this.open(siteAt(this.state, { ...WARY, origin })).site
  }

  /** Ends the processes that an earlier gateway left behind. */
  async killStrays(): Promise<void> {
    // Mostly there are none, and there may be thousands of workspaces.
    if (!listProcesses().some((entry) => this.spawner.confinement.isMarked(entry))) return
    const rows = this.db.all<Pick<Row, 'id' | 'gid'>>('SELECT id, gid FROM workspaces')
    const sites = [...rows, BACKSTAGE, GRANTED].map((row) => siteAt(this.state, row))
    await this.spawner.killStrays([checksSite(this.state), installerSite(this.state), ...sites])
  }

  claimed(): string[] {
    const sql = 'SELECT workspace FROM chats WHERE workspace IS NOT NULL'
    return this.db.all<{ workspace: string }>(sql).map((row) => row.workspace)
  }

  unclaimed(): string[] {
    const sql = `SELECT id FROM workspaces
      WHERE NOT EXISTS (SELECT 1 FROM chats WHERE workspace = workspaces.id)`
    return this.db.all<{ id: string }>(sql).map((row) => row.id)
  }

  /** Under `groups` a workspace has the uid that owns the project, so only a gate keeps it out. */
  async probeGate(folder: string): Promise<void> {
    if (this.spawner.confinement.name !== 'groups') return
    const { code } = await this.checks.run(shell('[ -w "$1" ] || [ -O "$1" ]', folder))
    if (code !== 0) return
    const message = `Every chat could change the project ${folder}. ${MOUNT_ELSEWHERE}`
    throw new Refusal('unavailable', message)
  }

  async probeDirect(workspace: Workspace): Promise<void> {
    if ((await workspace.run(shell('[ -w . ]; [ ! -e .git ] || git rev-parse'))).code === 0) return
    const cure =
      this.spawner.confinement.name === 'groups'
        ? MOUNT_ELSEWHERE
        : 'It must be writable, and hold its own .git if it has one.'
    throw new Refusal('unavailable', `A chat cannot work directly in ${workspace.folder}. ${cure}`)
  }

  private open(site: Site): ConfinedWorkspace {
    this.spawner.confinement.makeFolders(site)
    return new ConfinedWorkspace(site, this.spawner)
  }
}

function fromRow(row: Row): Facts {
  return { ...row, origin: row.origin === null ? undefined : (JSON.parse(row.origin) as Origin) }
}
