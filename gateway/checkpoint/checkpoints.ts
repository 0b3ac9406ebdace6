import { relative } from 'node:path'
import { PassThrough } from 'node:stream'
import type { FileChange, FileDiff } from '../chat/events.ts'
import { messageOf, Refusal } from '../errors.ts'
import { moveAside } from '../project/aside.ts'
import { fromBytes, toBytes } from '../project/operator.ts'
import { oneLine } from '../text.ts'
import type { Patch, Versions } from '../work/contract.ts'
import type { Workspace } from '../workspace/contract.ts'
import { Locks } from '../workspace/locks.ts'
import { shell } from '../workspace/programs.ts'
import { REBUILDABLE } from '../workspace/rebuildable.ts'
import type { Workspaces } from '../workspace/workspaces.ts'
import { readHeads, revertHeads, type Heads, type HeadsReverted } from './heads.ts'
import { Keepers, restoreIn } from './jobs.ts'
import type { Action, Step } from './keeper/plan.ts'
import type { Limits } from './keeper/scan.ts'
import type { TakeRequest } from './keeper/take.ts'
import { readSeed } from './seed.ts'

export const LIMITS: Limits = {
  files: 500_000,
  bytes: 10e9,
  fileBytes: 500e6,
  hiddenFiles: 1000,
  hiddenBytes: 100e6,
  checkpoints: 1000,
  historyBytes: 1e9,
}

const IS_SEEDED = '[ -e "$HOME/notes/tracked" ]'
const SEND_BLOBS = 'cd; git --git-dir=. cat-file --batch --buffer'

export interface Reverted {
  /** Checkpoints around the revert. Reverting from one to the other undoes it. */
  before: string
  after: string
  /** The files that were left as they are, because something that came since would be lost. */
  kept: string[]
  heads: HeadsReverted
}

/** The states that workspaces' files have been in, and the way back to them. */
export class Checkpoints {
  private readonly jobs = new Locks()
  private readonly keepers: Keepers
  private readonly seeded = new Set<string>()
  private readonly pinned = new Set<string>()

  constructor(
    private readonly workspaces: Workspaces,
    private readonly limits = LIMITS,
    keeperStayMs = 30_000,
  ) {
    // Its user may put another folder in a project's place, which a confined keeper would not see.
    this.keepers = new Keepers((id) => (workspaces.facts(id).origin?.direct ? 0 : keeperStayMs))
  }

  /**
   * An id for the present state of the files that are not ignored, and of the repositories' heads.
   * The same state has the same id.
   */
  take(ws: string): Promise<string> {
    return this.inTurn(ws, 'No checkpoint can be taken', async (keeper) => {
      const heads = this.heads(ws)
      const request = await this.takeRequest(keeper)
      const { id, needsPruning } = await this.keepers.run(keeper, 'take', request)
      if (needsPruning) await this.prune(keeper)
      return idOf(id, await heads)
    })
  }

  /** Spares a workspace's one checkpoint from pruning. */
  async pin(ws: string, id: string): Promise<void> {
    if (this.pinned.has(ws)) return
    await this.inTurn(ws, 'The checkpoint cannot be kept', (keeper) =>
      this.keepers.run(keeper, 'pin', { id: partsOf(id).files }),
    )
    this.pinned.add(ws)
  }

  async changes(ws: string, from: string, to: string): Promise<FileChange[]> {
    const span = filesOf({ from, to })
    if (span.from === span.to) return []
    return this.inTurn(ws, 'The changes cannot be listed', (keeper) =>
      this.keepers.run(keeper, 'changes', span),
    )
  }

  /** The changes, each with what `patch` takes. */
  async versions(ws: string, from: string, to: string): Promise<(FileChange & Versions)[]> {
    return this.inTurn(ws, 'The changes cannot be listed', (keeper) =>
      this.keepers.run(keeper, 'versions', filesOf({ from, to })),
    )
  }

  async patch(ws: string, { before, after }: Versions): Promise<Patch> {
    if (![before, after].every((blob) => /^([\da-f]{40})?$/.test(blob)))
      throw new Refusal('invalid', 'That is not the id of a file’s content.')
    return this.inTurn(ws, 'The change cannot be shown', (keeper) =>
      this.keepers.run(keeper, 'patch', { before, after }),
    )
  }

  /** Paths and patches come to `maxChars` at most. A binary file, or a mere rename, has an empty patch. */
  async diffs(
    ws: string,
    from: string,
    to: string,
    maxChars: number,
  ): Promise<{ diffs: FileDiff[]; cut: boolean }> {
    const span = filesOf({ from, to })
    return this.inTurn(ws, 'The changes cannot be shown', (keeper) =>
      this.keepers.run(keeper, 'diffs', { ...span, maxChars }),
    )
  }

  /** Takes back each step's change, in the given order, and keeps what has been edited since. */
  async revert(ws: string, steps: Step[]): Promise<Reverted> {
    const inFiles = steps.map(filesOf)
    return this.inTurn(ws, 'The files cannot be put back', async (keeper) => {
      const headsBefore = await this.heads(ws)
      const plan = await this.keepers.run(keeper, 'plan', {
        ...(await this.takeRequest(keeper)),
        steps: inFiles,
      })
      const { before, actions, released } = plan
      const left = actions.length ? await this.restore(keeper, actions) : []
      const restored = actions.flatMap(({ path, wanted }) => (wanted ? [path] : []))
      const request = { ...(await this.takeRequest(keeper)), restored, released }
      const { id: after } = await this.keepers.run(keeper, 'take', request)
      const heads = await revertHeads(
        this.workspaces.get(ws),
        this.workspaces.facts(ws).origin,
        steps.map(({ from, to }) => ({ from: partsOf(from).heads, to: partsOf(to).heads })),
      )
      return {
        before: idOf(before, headsBefore),
        after: idOf(after, heads.moved ? await this.heads(ws) : headsBefore),
        kept: [...new Set([...plan.kept, ...left])].map(fromBytes).sort(),
        heads,
      }
    })
  }

  /** Takes paths out of a copy of a project. Neither git nor a checkpoint sees a deletion. */
  async setAside(ws: string, paths: string[]): Promise<void> {
    if (this.workspaces.facts(ws).origin?.direct)
      throw new Refusal('conflict', "Nothing is set aside in the project's own folder.")
    return this.inTurn(ws, 'The files cannot be set aside', async (keeper) => {
      const moved = await moveAside(this.workspaces.get(ws), paths)
      await this.keepers.run(keeper, 'noteAside', { paths: moved.map(toBytes) })
    })
  }

  private heads(ws: string): Promise<Heads> {
    return readHeads(this.workspaces.get(ws), this.workspaces.facts(ws).origin)
  }

  private async takeRequest(keeper: Workspace): Promise<TakeRequest> {
    const { workspaces, limits, seeded } = this
    const { id, folder } = keeper
    const apart = toBytes(relative(folder, workspaces.stateFolder))
    const request = { limits, apart, rebuildable: [...REBUILDABLE] }
    if (!seeded.has(id) && (await keeper.run(shell(IS_SEEDED))).code !== 0)
      return { ...request, seed: await readSeed(workspaces.get(id), workspaces.facts(id).origin) }
    seeded.add(id)
    return request
  }

  /** If it cannot be done now, the checkpoint is still good, and the next one tries again. */
  private async prune(keeper: Workspace): Promise<void> {
    const { checkpointLocks } = this.workspaces
    if (checkpointLocks.isHeld(keeper.id)) return
    await checkpointLocks
      .run(keeper.id, () => this.keepers.run(keeper, 'prune', this.limits))
      .catch(() => undefined)
  }

  private async restore(keeper: Workspace, actions: Action[]): Promise<string[]> {
    const sender = await keeper.spawn(shell(SEND_BLOBS))
    sender.stdin.end(actions.map(({ wanted }) => (wanted?.blob ? `${wanted.blob}\n` : '')).join(''))
    // Read at once, because Node drops the unread output of a child that has ended.
    const blobs = sender.stdout.pipe(new PassThrough())
    try {
      return await restoreIn(this.workspaces.get(keeper.id), { actions }, blobs)
    } finally {
      sender.stdout.destroy()
    }
  }

  private async inTurn<Result>(
    ws: string,
    failure: string,
    work: (keeper: Workspace) => Promise<Result>,
  ): Promise<Result> {
    try {
      return await this.jobs.run(ws, () => work(this.workspaces.keeper(ws)))
    } catch (error) {
      if (error instanceof Refusal) throw error
      throw new Refusal('unavailable', `${failure}: ${oneLine(messageOf(error), 300)}`)
    }
  }
}

function idOf(files: string, heads: Heads): string {
  return [files, ...heads].join(' ')
}

function partsOf(id: string): { files: string; heads: Heads } {
  const [files = '', ...heads] = id.split(' ')
  if (/^[\da-f]{40}$/.test(files)) return { files, heads }
  throw new Refusal('invalid', 'That is not the id of a checkpoint.')
}

/** The keeper knows only of files. */
function filesOf(step: Step): Step {
  return { ...step, from: partsOf(step.from).files, to: partsOf(step.to).files }
}
