import type { TurnFacts, Turns } from '../chat/turns.ts'
import type { Checkpoints } from '../checkpoint/checkpoints.ts'
import type { Span } from '../checkpoint/keeper/compare.ts'
import { Refusal } from '../errors.ts'

/** The checkpoints around a turn, or from a chat's first until now. None if nothing has acted. */
export async function spanOf(
  { turns, checkpoints }: { turns: Turns; checkpoints: Checkpoints },
  chat: string,
  workspace: string,
  turn?: TurnFacts,
): Promise<Span | undefined> {
  if (turn && !turn.covered) throw new Refusal('conflict', 'There is no checkpoint of that turn.')
  const from = turn ? turn.filesBefore : turns.firstCheckpoint(chat)
  if (!from) return undefined
  return { from, to: turn?.filesAfter ?? (await checkpoints.take(workspace)) }
}
