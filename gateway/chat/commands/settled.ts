import type { Cards } from '../../cards/cards.ts'
import { Refusal } from '../../errors.ts'
import type { Workspace } from '../../workspace/contract.ts'
import type { Workspaces } from '../../workspace/workspaces.ts'
import type { Chats } from '../chats.ts'
import type { Call } from './contract.ts'

export interface SettledParts {
  chats: Chats
  cards: Cards
  workspaces: Workspaces
}

export function workspaceOf(
  { chats, workspaces }: SettledParts,
  call: Call,
): { chat: string; workspace: Workspace } {
  const chat = call.current ? chats.get(call.current) : undefined
  if (!chat?.workspace) throw new Refusal('conflict', 'Nothing has been done in this chat yet.')
  return { chat: chat.id, workspace: workspaces.get(chat.workspace) }
}

/** The chat's workspace, at a moment when the agent is not changing it. */
export function settled(parts: SettledParts, call: Call): ReturnType<typeof workspaceOf> {
  const found = workspaceOf(parts, call)
  parts.chats.requireBetweenTurns(found.chat)
  return found
}

/** Changes that are in review may yet be discarded, so nothing is built on them. */
export function requireReviewed({ cards }: SettledParts, chat: string): void {
  if (cards.open(chat).some(({ files }) => files))
    throw new Refusal(
      'conflict',
      'The last turn is in review. Answer its card first: /cards shows it.',
    )
}
