import { requireReviewed, type SettledParts } from '../chat/commands/settled.ts'
import type { Journal } from '../chat/journal.ts'
import type { Queue } from '../chat/queue.ts'
import type { Runners } from '../chat/runners.ts'
import type { Turns } from '../chat/turns.ts'
import type { Checkpoints } from '../checkpoint/checkpoints.ts'
import { messageOf, Refusal } from '../errors.ts'
import type { Crossing } from '../project/application.ts'
import type { Clones } from '../project/clones.ts'
import { fetchBranches, pushBranch } from '../project/exchange.ts'
import type { Furnisher } from '../project/furnisher.ts'
import type { Operator } from '../project/operator.ts'
import { oneLine } from '../text.ts'
import type { Receipts } from '../undo/receipts.ts'
import { spanOf } from '../undo/span.ts'
import type { Workspace } from '../workspace/contract.ts'
import type { Origin } from '../workspace/workspaces.ts'
import { askForWords } from './ask.ts'
import type { Source, WorkDesk } from './contract.ts'

const LISTED_TURNS = 200

const NO_WAY: Record<Exclude<Source, 'copy'>, string> = {
  none: 'This chat began with no project to pull from or push to.',
  folder: 'This chat’s project is a plain folder, with no history. /apply brings the work there.',
  direct: 'This chat works directly in the project, so there is nothing to pull or push.',
}

export interface WorkParts extends SettledParts {
  checkpoints: Checkpoints
  clones: Clones
  furnisher: Furnisher
  journal: Journal
  operator: Operator
  queue: Queue
  receipts: Receipts
  runners: Runners
  turns: Turns
}

export function workDesk(parts: WorkParts): WorkDesk {
  const { chats, checkpoints, runners, turns, workspaces } = parts
  const workspaceOf = (chat: string): Promise<Workspace> =>
    runners.of(chats.get(chat).id).seat.workspace()

  function requireRest(chat: string): void {
    if (chats.get(chat).inTurn)
      throw new Refusal('conflict', 'A turn is running. Try again once it has ended.')
    requireReviewed(parts, chat)
  }

  async function cross<Result>(
    chat: string,
    work: (crossing: Crossing) => Promise<Result>,
  ): Promise<Result> {
    const { workspace, origin } = await copyOf(parts, chat)
    const project = parts.furnisher.sourceOf(workspace, origin)
    return parts.clones.read(project, (folder) =>
      work({ operator: parts.operator, workspace, origin, project, folder }),
    )
  }

  return {
    turns: (chat) =>
      turns
        .standing(chats.get(chat).id, { limit: LISTED_TURNS })
        .filter(({ filesBefore, filesAfter }) => filesBefore !== filesAfter)
        .map(({ number, title }) => ({ number, title })),

    async changes(chat, number) {
      const { workspace } = chats.get(chat)
      const turn = number === undefined ? undefined : turns.get(chat, number)
      if (number !== undefined && !turn) throw new Refusal('not_found', 'There is no such turn.')
      const span = workspace && (await spanOf(parts, chat, workspace, turn))
      return span ? checkpoints.versions(workspace, span.from, span.to) : []
    },

    patch: async (chat, versions) => checkpoints.patch((await workspaceOf(chat)).id, versions),

    source: async (chat) => sourceOf(workspaces.facts((await workspaceOf(chat)).id).origin),

    async betweenTurns(chat, work) {
      const workspace = await workspaceOf(chat)
      requireRest(chat)
      await runners.of(chat).errand(async () => {
        await parts.receipts.catchUp(chat)
        requireRest(chat)
        const note = await work(workspace)
        if (note) chats.addNote(chat, note)
      })
    },

    fetch: (chat) =>
      cross(chat, (crossing) =>
        fetchBranches(crossing).catch((error: unknown) => {
          throw new Refusal('unavailable', `The project cannot be read: ${causeOf(error)}`)
        }),
      ),

    push: (chat, commit, branch) =>
      cross(chat, (crossing) =>
        pushBranch(crossing, commit, branch).catch((error: unknown) => {
          throw new Refusal('conflict', `Nothing was pushed. ${whyNotPushed(error, branch)}`)
        }),
      ),

    async ask(chat, person, question, signal) {
      requireRest(chat)
      if (parts.queue.size(chat))
        throw new Refusal('conflict', 'A message is waiting. Try again once it has run.')
      return askForWords(parts, chat, person, question, signal)
    },
  }
}

/** The chat's workspace, unless it is no copy of a repository. */
export async function copyOf(
  { chats, runners, workspaces }: WorkParts,
  chat: string,
): Promise<Pick<Crossing, 'workspace' | 'origin'>> {
  const workspace = await runners.of(chats.get(chat).id).seat.workspace()
  const { origin } = workspaces.facts(workspace.id)
  const source = sourceOf(origin)
  if (origin && source === 'copy') return { workspace, origin }
  throw new Refusal('conflict', NO_WAY[source === 'copy' ? 'none' : source])
}

export function sourceOf(origin: Origin | undefined): Source {
  if (!origin) return 'none'
  if (origin.repositories[0]?.prefix !== '') return 'folder'
  return origin.direct ? 'direct' : 'copy'
}

export function whyNotPushed(
  error: unknown,
  branch: string,
  cure = 'Pull it first, or push to another branch.',
): string {
  if (/refusing to (fetch into|update checked out)/i.test(messageOf(error)))
    return `${branch} is checked out in the project, whose files are never changed. Push to another branch, and merge it there.`
  if (/\((non-fast-forward|fetch first)\)/.test(messageOf(error)))
    return `The project’s ${branch} has commits that this branch lacks. ${cure}`
  return causeOf(error)
}

function causeOf(error: unknown): string {
  return oneLine(messageOf(error), 500)
}
