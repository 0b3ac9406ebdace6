import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Chats } from '../../gateway/chat/chats.ts'
import { AGENT } from '../../gateway/chat/events.ts'
import { Journal } from '../../gateway/chat/journal.ts'
import { applyEvent, emptyTranscript } from '../../gateway/chat/transcript.ts'
import { Database } from '../../gateway/store/database.ts'
import { migrations } from '../../gateway/store/migrations.ts'
import { scratch } from '../support/gateway.ts'

const text = fc.string({ unit: 'binary', minLength: 1, maxLength: 5 })
const id = fc.constantFrom('a', 'b')
const maybe = fc.option(id, { nil: undefined })
const event = fc.oneof(
  fc.record({ type: fc.constantFrom('text', 'thought'), text, messageId: maybe, parent: maybe }),
  fc.record({ type: fc.constant('tool'), tool: fc.record({ id, title: text }) }),
  fc.record({ type: fc.constant('tool_output'), id, text }),
)

function shown(events) {
  const transcript = emptyTranscript()
  for (const each of events) applyEvent(transcript, each)
  return transcript.items.map((item) => ({ ...item, seq: 0, at: 0 }))
}

test('however the stream is batched and merged, it reads as the same transcript', async () => {
  const db = new Database(':memory:', migrations)
  const [chats, journal] = [new Chats(db, { core: { trust: 'ask' } }), new Journal(db)]
  const steps = fc.array(fc.tuple(event, fc.constantFrom('merge', 'merge', 'flush', 'write')), {
    maxLength: 60,
    size: 'max',
  })
  await fc.assert(
    fc.property(steps, (steps) => {
      const chat = chats.create('any')
      for (const [body, how] of steps) {
        if (how === 'write') journal.write(chat, AGENT, body)
        else journal.stream(chat, body)
        if (how === 'flush') journal.flush()
      }
      journal.flush()
      const given = steps.map(([body], index) => ({ ...body, seq: index + 1, turn: null }))
      expect(shown(journal.read(chat, 0))).toEqual(shown(given))
    }),
    { seed: 20270102, numRuns: 300 },
  )
})

test('a follower gets each stored event once, however slow it is or late it comes', async () => {
  const db = new Database(':memory:', migrations)
  const [chats, journal] = [new Chats(db, { core: { trust: 'ask' } }), new Journal(db)]
  const step = fc.constantFrom('stream', 'stream', 'write', 'roll back', 'flush', 'flush', 'read')
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(event, step), { maxLength: 60, size: 'max' }),
      async (steps) => {
        const chat = chats.create('any')
        const pages = journal.follow(chat, 0, new AbortController().signal)
        const seen = []
        let reading
        const read = () =>
          (reading ??= pages.next().then(({ value }) => {
            seen.push(...value)
            reading = undefined
          }))
        for (const [body, how] of steps) {
          if (how === 'stream') journal.stream(chat, body)
          if (how === 'write') journal.write(chat, AGENT, body)
          if (how === 'roll back')
            expect(() =>
              db.transaction(() => journal.write(chat, AGENT, body) && db.run('no')),
            ).toThrow('syntax')
          if (how === 'flush') journal.flush()
          if (how === 'read') void read()
          await Promise.resolve()
        }
        journal.flush()
        while (seen.length < journal.lastSeq(chat)) await read()
        expect(seen).toEqual([...journal.read(chat, 0)])
      },
    ),
    { seed: 20270109, numRuns: 300 },
  )
})

test('migrations run once and in order, and a newer database is refused untouched', () => {
  const file = join(scratch(), 'test.db')
  const steps = ['CREATE TABLE t (a); INSERT INTO t VALUES (1)', 'ALTER TABLE t ADD b DEFAULT 2']
  new Database(file, steps.slice(0, 1)).close()
  expect(() => new Database(file, [steps[0], 'DELETE FROM t; NOT SQL'])).toThrow(/syntax/)
  expect(new Database(file, steps).all('SELECT * FROM t')).toEqual([{ a: 1, b: 2 }])
  expect(() => new Database(file, steps.slice(0, 1))).toThrow(/newer Postern/)
})
