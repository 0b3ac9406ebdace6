import { messageOf, Refusal } from '../errors.ts'
import { oneLine } from '../text.ts'
import type { Application } from './application.ts'
import { asBranches } from './branches.ts'
import { asPatch } from './patch.ts'

/** Brings a chat's work into its project, leaving the checked-out files alone. Says what it did. */
export async function applyWork(work: Application): Promise<{ text: string; whole: boolean }> {
  try {
    const { done, left } = work.origin.repositories.length
      ? await asBranches(work)
      : { done: await asPatch(work), left: [] }
    const stays = left.length
      ? [`Not applied, and still in this chat: ${left.slice(0, 10).join('; ')}.`]
      : []
    const nothing = ['The files and the branch that this chat is on hold nothing to apply.']
    return { text: [...(done.length ? done : nothing), ...stays].join('\n'), whole: !left.length }
  } catch (error) {
    const cause = oneLine(messageOf(error), 500)
    throw new Refusal(
      'unavailable',
      `The work could not be applied, and is still in this chat: ${cause}`,
    )
  }
}
