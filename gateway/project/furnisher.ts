import { messageOf, Refusal } from '../errors.ts'
import { digest } from '../ids.ts'
import { isGitUrl } from '../settings/core.ts'
import { shorten } from '../text.ts'
import type { Workspace } from '../workspace/contract.ts'
import { SETUP, type Origin, type Workspaces } from '../workspace/workspaces.ts'
import type { Clones } from './clones.ts'
import { runProjectCommand } from './commands.ts'
import { carryExcludes, copyProject, setIdentity } from './copy.ts'
import { copyWorkspace } from './fork.ts'
import type { Operator } from './operator.ts'
import type { Project, Projects } from './projects.ts'
import type { Reader, Snapshot } from './reader.ts'

const COPY_TRIES = 3

export interface FurnisherParts {
  workspaces: Workspaces
  projects: Projects
  clones: Clones
  reader: Reader
  operator: Operator
}

/** Makes workspaces from projects. */
export class Furnisher {
  constructor(private readonly parts: FurnisherParts) {}

  /** Changes whenever a workspace made now would differ. */
  async stamp(project: Project | undefined): Promise<string> {
    const { reader } = this.parts
    const { stamp } = await this.read(project, (folder) => reader.snapshot(folder, project?.copy))
    return digest(JSON.stringify([project, stamp]))
  }

  /** Throws unless workspaces could be made from the project. */
  async verify(project: Project): Promise<void> {
    await this.stamp(project)
    await this.probeGates([project])
  }

  /** Why no chat could start on the default project, as far as can be told without fetching it. */
  async problem(): Promise<string | undefined> {
    const all = this.parts.projects.all()
    const folder = all[0] && !isGitUrl(all[0].source) ? all[0].source : '/'
    try {
      await this.parts.operator.run(folder, 'true').catch(() => this.parts.reader.snapshot(folder))
      await this.probeGates(all)
      return undefined
    } catch (error) {
      return messageOf(error)
    }
  }

  /** A copy of the project as it is now or, if `direct`, a workspace in its very folder. */
  async create(project: Project | undefined, direct = false): Promise<Workspace> {
    // One that is left open could be changed from any chat, whatever its own project.
    await this.probeGates(this.parts.projects.all())
    return this.read(project, async (folder) => {
      // A file that is saved or deleted while it is being copied fails the copy.
      for (let tries = 1; ; tries++) {
        const snapshot = await this.parts.reader.snapshot(folder, project?.copy)
        try {
          return await this.fill(project, folder, snapshot, direct)
        } catch (error) {
          if (error instanceof Refusal) throw error
          if (tries < COPY_TRIES) continue
          const cause = shorten(messageOf(error), 500)
          throw new Refusal('unavailable', `The project could not be copied: ${cause}`)
        }
      }
    })
  }

  /** A workspace that begins as another is now, with the same checkpoints and a branch of its own. */
  async fork(id: string): Promise<Workspace> {
    const { workspaces } = this.parts
    const { origin, needsSetup } = workspaces.facts(id)
    if (origin?.direct) {
      const message = "A chat that works in the project's own folder cannot be forked."
      throw new Refusal('conflict', `${message} /new starts one with a copy of the files.`)
    }
    const fork = workspaces.add(origin)
    try {
      await copyWorkspace(workspaces, id, fork.id)
      workspaces.note(fork.id, { needsSetup })
      return fork
    } catch (error) {
      await workspaces.remove(fork.id)
      const cause = shorten(messageOf(error), 500)
      throw new Refusal('unavailable', `The workspace could not be copied: ${cause}`)
    }
  }

  /** The project's set-up command, if this workspace has yet to run it. */
  pendingSetup(workspace: Workspace): string | undefined {
    const { needsSetup, origin } = this.parts.workspaces.facts(workspace.id)
    return needsSetup && origin ? this.projectOf(workspace)?.setup : undefined
  }

  /** Whether a direct chat may have edited it. Under `groups`, one can reach any project here. */
  mayBeEdited({ source }: Project): boolean {
    const isHere = !isGitUrl(source) || source.startsWith('file:')
    return isHere && this.parts.workspaces.wary.all().length > 0
  }

  /** A failure is kept for the chat to show, and does not stop it: the agent may well mend it. */
  async setUp(workspace: Workspace, signal: AbortSignal): Promise<void> {
    const command = this.pendingSetup(workspace)
    const result = command
      ? await runProjectCommand(workspace, 'set-up', command, signal)
      : undefined
    const warning = result && !result.passed && { warning: result.report }
    this.parts.workspaces.note(workspace.id, { needsSetup: SETUP.done, ...warning })
  }

  /** The settings, as they are now, of the project that a workspace was made from. */
  projectOf(workspace: Workspace): Project | undefined {
    const { origin } = this.parts.workspaces.facts(workspace.id)
    const same = this.parts.projects.all().filter(({ source }) => source === origin?.source)
    return same.find(({ name }) => name === origin?.name) ?? same[0]
  }

  /** The same, even once the project has been taken out of the settings. */
  sourceOf(workspace: Workspace, { name, source }: Origin): Project {
    return this.projectOf(workspace) ?? { name, source, copy: [] }
  }

  private async probeGates(projects: Project[]): Promise<void> {
    for (const { source } of projects)
      if (!isGitUrl(source)) await this.parts.workspaces.probeGate(source)
  }

  private read<Result>(
    project: Project | undefined,
    work: (folder?: string) => Promise<Result>,
  ): Promise<Result> {
    return project ? this.parts.clones.read(project, work) : work()
  }

  private async fill(
    project: Project | undefined,
    folder: string | undefined,
    snapshot: Snapshot,
    direct: boolean,
  ): Promise<Workspace> {
    const { workspaces, operator } = this.parts
    const repositories = snapshot.repositories.map(({ prefix, submodule, head }) => ({
      prefix,
      submodule,
      head,
    }))
    const workspace = workspaces.add(
      project && { name: project.name, source: project.source, direct, repositories },
    )
    try {
      if (direct) {
        await workspaces.probeDirect(workspace)
        workspaces.wary.add(workspace.folder)
        await carryExcludes(workspace, snapshot)
      } else await copyProject(operator, folder, snapshot, workspace)
      // Asked after the copy, as a direct chat may have begun during it.
      if (project && this.mayBeEdited(project)) workspaces.distrustSetup(workspace.id)
      await setIdentity(workspace, `${workspace.home}/.gitconfig`, snapshot.identity)
      return workspace
    } catch (error) {
      await workspaces.remove(workspace.id)
      throw error
    }
  }
}
