import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Cards } from '../../gateway/cards/cards.ts'
import { Chats } from '../../gateway/chat/chats.ts'
import { AGENT } from '../../gateway/chat/events.ts'
import { Journal } from '../../gateway/chat/journal.ts'
import { Pages } from '../../gateway/chat/pages.ts'
import { Queue } from '../../gateway/chat/queue.ts'
import { applyEvent, emptyTranscript, joined } from '../../gateway/chat/transcript.ts'
import { Database } from '../../gateway/store/database.ts'
import { migrations } from '../../gateway/store/migrations.ts'

/** A chat, with the things that can happen in it. Much of that reaches across turns. */
function stage() {
  const db = new Database(':memory:', migrations)
  const [journal, chats] = [new Journal(db), new Chats(db, { core: { trust: 'ask' } })]
  const queue = new Queue(db, journal, chats)
  const cards = new Cards(db, journal, chats, { record() {} })
  const chat = chats.create('demo')
  const write = (event) => journal.write(chat, AGENT, event)
  const withFirst = (list, act) => list[0] && act(list[0])
  const deeds = {
    send: () => queue.add(chat, { author: AGENT, text: 'do it' }),
    edit: () => withFirst(queue.waiting(chat), (each) => queue.edit(each, { text: 'no' }, AGENT)),
    take: () => withFirst(queue.waiting(chat), (each) => queue.mark(each, 'started')),
    say: () => write({ type: 'text', text: 'word ' }),
    think: () => write({ type: 'thought', text: 'hm ' }),
    ask: () => cards.raise(chat, { kind: 'choice', title: 'Which?', choices: [] }),
    close: () => withFirst(cards.open(chat), (card) => cards.withdraw(card, 'it is late.')),
    undo: () => write({ type: 'undo', turns: [1], undone: true, text: 'Undone', picks: [] }),
    turn() {
      write({ type: 'turn_end', outcome: 'done' })
      chats.beginTurn(chat)
      write({ type: 'turn_start' })
    },
  }
  return { journal, chat, deeds, pages: new Pages(db, journal, chats) }
}

const names = fc.array(fc.constantFrom(...Object.keys(stage().deeds)), {
  maxLength: 60,
  size: 'max',
})

test('pages and later events add up to the whole transcript', async () => {
  const property = fc.property(
    names,
    names,
    fc.integer({ min: 1, max: 3 }),
    (before, after, turns) => {
      const { journal, chat, deeds, pages } = stage()
      for (const name of before) deeds[name]()
      const last = pages.page(chat, turns)
      const shownOpen = last.transcript.items.filter(({ card }) => card?.state === 'open')
      expect(shownOpen).toHaveLength(
        journal.transcript(chat, 0).items.filter(({ card }) => card?.state === 'open').length,
      )
      for (const name of after) deeds[name]()
      for (const event of journal.read(chat, last.transcript.seq))
        applyEvent(last.transcript, event)

      let { items } = last.transcript
      for (let page = last; page.after;) {
        page = pages.page(chat, turns, page.after)
        items = joined(page.transcript.items, items)
      }
      const whole = journal.transcript(chat, 0)
      expect(items).toEqual(whole.items)
      expect(last.transcript.waiting).toEqual(whole.waiting)
      expect(last.transcript.undone).toEqual(whole.undone)
    },
  )
  await fc.assert(property, { seed: 6, numRuns: 100 })
})

test('a reader who is far behind gets fewer events, which fold to the same', async () => {
  const { journal, chat, deeds } = stage()
  const mostlyWords = fc.constantFrom(...Array(30).fill('say'), 'think', 'turn')
  for (const name of await fc.sample(mostlyWords, { seed: 6, numRuns: 1500 })) deeds[name]()
  const whole = journal.transcript(chat, 0)
  const read = emptyTranscript()
  let count = 0
  for await (const page of journal.follow(chat, 0, new AbortController().signal)) {
    for (const event of page) applyEvent(read, event)
    count += page.length
    if (read.seq === whole.seq) break
  }
  expect(read).toEqual(whole)
  expect(count).toBeLessThan(whole.seq / 2)
})
