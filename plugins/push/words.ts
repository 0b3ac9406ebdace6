// A notice shows on a locked screen, so it holds fixed words: never a command, an answer or output.
import { UNTITLED, type Card, type Receipt } from '../../gateway/api.ts'
import type { Wishes } from './subscription.ts'

const CARDS: Partial<Record<Card['kind'], string>> = {
  permission: 'The agent asks for permission.',
  review: 'The turn’s changes wait for your review.',
  budget: 'A limit has paused the work.',
  continue: 'The turn was cut short. Continue?',
}
const TURNS = { done: 'The turn is finished.', failed: 'The turn failed.' }
/** A long run with letters and digits in it, as keys and tokens are. */
const KEY_LIKE = /(?=\S*\d)(?=\S*[a-z])[!-~]{16,}/gi

/** What has happened in a chat since its last notice. */
export interface News {
  card?: Card['kind']
  turn?: keyof typeof TURNS
  check?: NonNullable<Receipt['check']>['state']
}

/** What one device is told, if anything. */
export function bodyOf({ card, turn, check }: News, wishes: Wishes): string | undefined {
  if (card) return CARDS[card] ?? 'A card waits for your answer.'
  if (!check || !wishes.checks) return wishes.turns && turn ? TURNS[turn] : undefined
  // The result says that the turn is over too, so the two make one notice.
  return check === 'running' ? undefined : `Finished. The checks ${check}.`
}

/** A title begins as the first prompt, which may hold a key that Postern knows nothing of. */
export function titleOf(title: string | null): string {
  return title?.replace(KEY_LIKE, '…') ?? UNTITLED
}
