// The design's promises, held against the records of people, of the agent and of the gateway.
// Each function returns the ways in which its promise was broken.
import { applyEvent, emptyTranscript } from '../../gateway/chat/transcript.ts'
import { received } from '../support/kiro.ts'
import { numberOf, wordsIn } from './scripts.ts'

/** What there is to know after a storm, or in its lull. */
export async function evidenceOf(storm) {
  const { gateway, people } = storm
  const { chats } = await gateway.json('/api/chats')
  const transcripts = await Promise.all(chats.map(({ id }) => transcriptOf(gateway, id)))
  const prompts = transcripts.flatMap(({ items, waiting }) =>
    [...items, ...waiting]
      .filter(({ type }) => type === 'prompt')
      .map(({ text, state, turn }) => ({
        number: numberOf(text),
        state,
        outcome: items.find((item) => item.type === 'turn_end' && item.turn === turn)?.outcome,
      })),
  )
  const items = transcripts.flatMap((transcript) => transcript.items)
  return {
    people,
    chats,
    prompts,
    cards: items.flatMap(({ card }) => card ?? []),
    said: items.flatMap(({ type, text }) => (type === 'text' ? wordsIn(text) : [])),
    heard: received(gateway.userHome, 'session/prompt').map(({ params }) =>
      numberOf(params.prompt.at(-1).text),
    ),
    ran: storm.ran(),
  }
}

export const promises = {
  'No accepted message is lost'({ people, prompts, said }) {
    return messagesOf(people).flatMap(({ number, name }) => {
      const prompt = prompts.find((each) => each.number === number)
      if (!prompt) return `${name} is in no journal`
      if (!/started|joined/.test(prompt.state)) return `${name} is ${prompt.state}`
      // A turn that was cut short says so, and is never run again unasked.
      const isAnswered = said.includes(`w${number}a.`) || /interrupted|parked/.test(prompt.outcome)
      return isAnswered ? [] : `${name} got no answer, and its turn's end is ${prompt.outcome}`
    })
  },

  'No message runs twice'({ prompts, heard, said }) {
    return [
      ...repeated(prompts.map(({ number }) => number)).map((each) => `${each} is stored twice`),
      ...repeated(heard).map((each) => `${each} reached the agent twice`),
      ...repeated(said).map((each) => `${each} was said twice`),
    ]
  },

  'No word once shown is lost'({ people, said }) {
    return people.flatMap((person) => {
      const shown = new Set(wordsIn(person.screen()))
      const theirs = said.filter((word) => person.sent.includes(Number.parseInt(word.slice(1))))
      return [
        ...[...person.seen.difference(new Set(said))].map((word) => `${word} is in no journal`),
        ...[...new Set(theirs).difference(shown)].map((word) => `${person.name} lacks ${word}`),
      ]
    })
  },

  'Nothing runs unapproved'({ people, ran }) {
    return [...Map.groupBy(ran, (line) => line)].flatMap(([line, runs]) => {
      const allows = people.find(({ allowed }) => allowed.has(line))?.allowed.get(line).size ?? 0
      return runs.length > allows ? `${line} ran ${runs.length} times, on ${allows} Allows` : []
    })
  },

  'Every open card can be answered'({ cards, chats }) {
    const isDropped = ({ kind, state, verdict }) =>
      kind === 'permission' && state === 'withdrawn' && !verdict.includes('asked again')
    return [
      ...cards
        .filter((card) => card.state === 'open' || isDropped(card))
        .map(({ title, command = '', verdict = 'Open' }) => `${title} ${command}: ${verdict}`),
      ...chats.flatMap(({ title, state }) => (state === 'idle' ? [] : `“${title}” is ${state}`)),
    ]
  },
}

/** Words that a chat app shows twice, which docs/architecture.md says can happen. */
export function echoes(people) {
  return people.flatMap((person) => repeated(wordsIn(person.screen())))
}

async function transcriptOf(gateway, id) {
  const transcript = emptyTranscript()
  const { events } = await gateway.json(`/api/chats/${id}/export?format=json`)
  for (const event of events) applyEvent(transcript, event)
  return transcript
}

function messagesOf(people) {
  return people.flatMap(({ name, sent }) =>
    sent.map((number) => ({ number, name: `Message ${number}, from ${name},` })),
  )
}

function repeated(values) {
  const groups = Map.groupBy(values.filter(Boolean), (value) => value)
  return [...groups].flatMap(([value, all]) => (all.length > 1 ? value : []))
}
