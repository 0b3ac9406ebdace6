import { existsSync, rmdirSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf, Refusal } from '../errors.ts'
import { newId } from '../ids.ts'
import type { Database } from '../store/database.ts'
import type { StateFolder } from '../store/state-folder.ts'
import { shorten } from '../text.ts'
import { ownFolders, type Site } from './confine/confinement.ts'
import { ConfinedWorkspace } from './confined.ts'
import type { Workspace } from './contract.ts'
import { copyProject } from './copy.ts'
import { shell } from './programs.ts'
import type { Projects } from './project.ts'
import { succeeded, type Spawner } from './spawner.ts'

// Within the 65,536 ids that a container with a user namespace has.
const FIRST_GID = 20_000
const CHECKS = 'checks'
const COPY_TRIES = 3

const EMPTY = 'chmod -R u+rwX "$@" 2>/dev/null || true; find "$@" -mindepth 1 -delete'

interface Row {
  id: string
  gid: number
  project: string | null
}

export function siteAt(state: StateFolder, { id, gid }: Pick<Row, 'id' | 'gid'>): Site {
  const gate = join(state.workspaces, id)
  const [folder, home, tmp] = [join(gate, 'work'), join(gate, 'home'), join(gate, 'tmp')]
  return { id, gid, gate, folder, home, tmp }
}

/** An empty workspace of no chat, for asking a program about itself. */
export function checksSite(state: StateFolder): Site {
  return siteAt(state, { id: CHECKS, gid: FIRST_GID })
}

/** Makes, finds and removes workspaces. */
export class Workspaces {
  readonly checks: Workspace

  constructor(
    private readonly db: Database,
    private readonly state: StateFolder,
    private readonly spawner: Spawner,
    private readonly projects: Projects,
  ) {
    spawner.confinement.makeFolders(checksSite(state))
    this.checks = new ConfinedWorkspace(checksSite(state), spawner)
  }

  get(id: string): ConfinedWorkspace {
    return new ConfinedWorkspace(siteAt(this.state, this.row(id)), this.spawner)
  }

  projectOf(id: string): string | undefined {
    return this.row(id).project ?? undefined
  }

  /** A copy of the project as it is now. */
  async create(project: string | undefined): Promise<Workspace> {
    if (project) await this.probeGate(project)
    // A file that is saved or deleted while it is being copied fails the copy.
    for (let tries = 1; ; tries++) {
      const snapshot = await this.projects.snapshot(project)
      const workspace = this.add(project)
      try {
        await copyProject(this.projects, snapshot, workspace)
        return workspace
      } catch (error) {
        await this.remove(workspace.id)
        if (tries < COPY_TRIES) continue
        const cause = shorten(messageOf(error), 500)
        throw new Refusal('unavailable', `The project could not be copied: ${cause}`)
      }
    }
  }

  /** Only for a workspace that no chat has had: it holds no work. */
  async remove(id: string): Promise<void> {
    const workspace = this.get(id)
    const { site } = workspace
    if (existsSync(site.gate)) {
      this.spawner.confinement.makeFolders(site)
      await this.spawner.killStrays([site])
      succeeded(await workspace.run(shell(EMPTY, ...ownFolders(site)), { timeoutMs: 600_000 }))
      for (const folder of [...ownFolders(site), site.gate]) rmdirSync(folder)
    }
    this.db.run('DELETE FROM workspaces WHERE id = ?', id)
  }

  /** Ends the processes that an earlier gateway left behind. */
  async killStrays(): Promise<void> {
    const sites = this.db.all<Row>('SELECT * FROM workspaces').map((row) => siteAt(this.state, row))
    await this.spawner.killStrays([checksSite(this.state), ...sites])
  }

  unclaimed(): string[] {
    const sql = `SELECT id FROM workspaces
      WHERE NOT EXISTS (SELECT 1 FROM chats WHERE workspace = workspaces.id)`
    return this.db.all<{ id: string }>(sql).map((row) => row.id)
  }

  /** Under `groups` a workspace has the uid that owns the project, so only a gate keeps it out. */
  private async probeGate(project: string): Promise<void> {
    if (this.spawner.confinement.name !== 'groups') return
    const { code } = await this.checks.run(shell('[ -w "$1" ] || [ -O "$1" ]', project))
    if (code !== 0) return
    const cure = 'Mount it under /home/agent, or in a folder of its own such as /projects/app.'
    throw new Refusal('unavailable', `Every chat could change the project ${project}. ${cure}`)
  }

  private add(project: string | undefined): Workspace {
    const id = newId()
    const sql = 'INSERT INTO workspaces SELECT ?, coalesce(max(gid), ?) + 1, ? FROM workspaces'
    this.db.run(sql, id, FIRST_GID, project ?? null)
    const workspace = this.get(id)
    this.spawner.confinement.makeFolders(workspace.site)
    return workspace
  }

  private row(id: string): Row {
    return this.db.one<Row>('SELECT * FROM workspaces WHERE id = ?', id)
  }
}
