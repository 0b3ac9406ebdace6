// The card on which a supervised turn's files are kept or discarded.
import { choiceOf } from '../cards/answer.ts'
import type { Card, FileChange, FileDiff, Question } from '../chat/events.ts'
import { count } from '../text.ts'

const LISTED_FILES = 500

export function reviewOf(changes: FileChange[], diffs: FileDiff[], cut: boolean): Question {
  const unlisted = changes.length - LISTED_FILES
  const text = [
    'They are in the workspace already. Allow keeps those that are ticked, and Deny discards all.',
    unlisted > 0 ? `The answer also holds for ${count(unlisted, 'file')} not listed here.` : [],
    cut ? 'The diff is too long to be shown whole.' : [],
  ]
  return {
    kind: 'review',
    title: 'Keep the changes of this turn?',
    text: text.flat().join(' '),
    files: changes.slice(0, LISTED_FILES).map((change) => ({ ...change, keep: true })),
    diffs,
    choices: [
      { id: 'allow', label: 'Allow', effect: 'allow' },
      { id: 'deny', label: 'Deny', effect: 'deny' },
    ],
  }
}

export function discardedBy(card: Card, changes: FileChange[]): FileChange[] {
  return choiceOf(card)?.effect === 'deny'
    ? changes
    : (card.files ?? []).filter(({ keep }) => !keep)
}
