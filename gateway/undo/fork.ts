import { trustLevels } from '../../policy/contract.ts'
import type { Person } from '../access/people.ts'
import type { Agents } from '../agent/agents.ts'
import type { Chats } from '../chat/chats.ts'
import type { Journal } from '../chat/journal.ts'
import type { TurnFacts, Turns } from '../chat/turns.ts'
import type { Log } from '../log.ts'
import type { Furnisher } from '../project/furnisher.ts'
import type { Database } from '../store/database.ts'
import type { Workspace } from '../workspace/contract.ts'
import { conversationBefore, type History } from './history.ts'

export interface ForkParts {
  db: Database
  chats: Chats
  turns: Turns
  journal: Journal
  agents: Agents
  furnisher: Furnisher
  history: History
  log: Log
}

export interface Tangent {
  chat: string
  workspace: Workspace
  /** The turn that it should begin just before, if not at the end. */
  before?: TurnFacts
  by: Person
  place?: string
}

/** A new chat with its own copy of the files and the conversation. Returns its id. */
export async function fork(
  parts: ForkParts,
  { chat, workspace, before, by, place }: Tangent,
): Promise<string> {
  const { db, chats, turns, journal, agents, furnisher, history, log } = parts
  const [source, upTo] = [chats.get(chat), journal.lastSeq(chat)]
  const copy = await furnisher.fork(workspace.id)
  const { session } = before ? conversationBefore(before) : source
  const carrying = session
    ? agents.find(source.agent)?.carry?.(workspace, copy, session)
    : undefined
  // Without its session, the agent starts afresh with a recap.
  const carried = await carrying?.catch((error: unknown) =>
    log.warn({ err: error }, 'A session could not be copied'),
  )

  const id = db.transaction(() => {
    const id = chats.create(source.agent, place)
    chats.setProject(id, source.project, false)
    chats.setWorkspace(id, copy.id)
    chats.setPicked(id, chats.picked(chat))
    chats.setTitle(id, `Fork of ${source.title ?? 'a new chat'}`)
    chats.setNote(id, source.note)
    chats.setUnapplied(id, true)
    chats.noteUsage(id, { context: source.context ?? undefined })
    // Only an owner can give a chat more trust than the settings do.
    const isLower = trustLevels.indexOf(source.trust) < trustLevels.indexOf(chats.get(id).trust)
    if (isLower || by.role === 'owner') chats.setTrust(id, source.trust)
    if (carried && session === source.session) chats.setSession(id, session, source.rewindTo)
    journal.copy(chat, id, upTo)
    turns.copy(chat, id)
    turns.forgetSessions(id, carried ? session : null)
    return id
  })
  const first = before && turns.get(id, before.number)
  if (first) await history.rewind(first, by)
  else history.tellOfFork(id)
  return id
}
