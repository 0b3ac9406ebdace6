import type { Person } from '../access/people.ts'
import type { Journal } from '../chat/journal.ts'
import { lastWords } from '../chat/rest.ts'
import type { Runners } from '../chat/runners.ts'
import { speakerOf } from '../chat/turns.ts'
import { Refusal } from '../errors.ts'

/** Sends a prompt to a chat that is at rest, and waits for the last words of its turn. */
export async function askForWords(
  { journal, runners }: { journal: Journal; runners: Runners },
  chat: string,
  author: Person,
  question: { text: string; forAgent: string },
  signal: AbortSignal,
): Promise<string> {
  const from = journal.lastSeq(chat)
  const speaker = { ...speakerOf(author), wordsOnly: true }
  runners.of(chat).send({ ...question, author, speaker, later: true })

  let prompt: number | undefined
  let begun = false
  for await (const page of journal.follow(chat, from, signal)) {
    for (const event of page) {
      if (event.type === 'prompt') prompt ??= event.seq
      if (event.type === 'prompt_state' && event.prompt === prompt) {
        if (event.state === 'withdrawn') throw unanswered('The request was withdrawn.')
        begun = event.state === 'started'
      }
      if (!begun && event.type === 'card' && event.card.state === 'open')
        throw unanswered('A card in the chat needs you first.')
      if (!begun || event.type !== 'turn_end') continue
      if (event.outcome !== 'done') throw unanswered(event.reason ?? 'Its turn did not finish.')
      const words = lastWords(journal, chat, from, event.seq)
      if (words.trim()) return words
      throw unanswered('Its turn ended without a word.')
    }
  }
  throw unanswered('If it still does, that will be in the chat.')
}

function unanswered(why: string): Refusal {
  return new Refusal('conflict', `The agent has not answered. ${why}`)
}
