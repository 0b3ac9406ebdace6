import { EventEmitter } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { SendError } from '../../gateway/delivery/contract.ts'
import { Outbox } from '../../gateway/delivery/outbox.ts'
import { Places } from '../../gateway/delivery/places.ts'
import { plain } from '../../gateway/delivery/rich-text.ts'
import { Registry } from '../../gateway/plugin/registry.ts'
import { Database } from '../../gateway/store/database.ts'
import { migrations } from '../../gateway/store/migrations.ts'
import { until } from '../support/until.ts'

/** An outbox whose channel holds each send until the test settles it. */
function setUp() {
  const db = new Database(':memory:', migrations)
  const [places, channels, changes] = [new Places(db), new Registry(), new EventEmitter()]
  const outbox = new Outbox(db, places, channels, { warn() {} })
  const sends = []
  const send = (to, view, replace) =>
    new Promise((resolve, reject) => {
      sends.push({ ...view, room: to.room, replace, resolve, reject })
      changes.emit('change')
    })
  const channel = {
    name: 'app',
    limits: { chars: 10, spans: 5, buttons: 5, sendEveryMs: 1, groupSendEveryMs: 1 },
    send,
  }
  const unplug = channels.add(channel)
  onTestFinished(() => void outbox.stop())
  const placeIn = (room) => places.note('app', { room, private: true })
  return {
    put: (subject, text, { room = 'a', ...rest } = {}) =>
      outbox.put(placeIn(room), subject, { ...plain(text), ...rest }),
    move: (from, to) => outbox.move(placeIn(from), placeIn(to)),
    next: () => until(changes, () => sends.shift()),
    plug: () => channels.add(channel),
    unplug,
    db,
    courier: outbox.courier,
  }
}

test('a slow platform gets only the newest content, as an edit', async () => {
  const { put, next } = setUp()
  put('answer', 'one')
  const first = await next()
  put('answer', 'two')
  put('answer', 'three')
  first.resolve('m1')
  expect(await next()).toMatchObject({ text: 'three', replace: 'm1' })
})

test('a long message sounds once, and has its buttons at the end', async () => {
  const { put, next } = setUp()
  const buttons = [{ label: 'Allow', data: 'x' }]
  put('card:x', 'the first and last', { buttons, notify: true })
  const first = await next()
  expect(first).toMatchObject({ text: 'the first', buttons: [], notify: true })
  first.resolve('m1')
  expect(await next()).toMatchObject({ text: 'and last', buttons, notify: false })
})

test('a part that is no longer needed while it is being sent is not mistaken for another', async () => {
  const { put, next } = setUp()
  put('answer', 'the first and last')
  ;(await next()).resolve('m1')
  const second = await next()
  put('answer', 'the first')
  put('other', 'news')
  second.resolve('m2')
  const third = await next()
  third.resolve(third.replace ?? 'm3')
  const replaced = [third, await next()].map(({ text, replace }) => [text, replace])
  expect(Object.fromEntries(replaced)).toStrictEqual({ news: undefined, '·': 'm2' })
})

test('an earlier message is finished before new ones, unless a card is waiting', async () => {
  const { put, next } = setUp()
  const texts = async (count) => {
    const sent = []
    while (sent.length < count) {
      const { text, resolve } = await next()
      resolve(text)
      sent.push(text)
    }
    await new Promise(setImmediate)
    return sent
  }
  put('answer', 'half')
  await texts(1)
  put('answer', 'whole')
  put('later', 'later')
  expect(await texts(2)).toEqual(['whole', 'later'])
  put('later', 'longer')
  put('why', 'why')
  put('card:x', 'card')
  expect(await texts(3)).toEqual(['why', 'card', 'longer'])
})

test('a message that is refused for good does not hold up the next', async () => {
  const { put, next } = setUp()
  put('one', 'refused')
  put('two', 'next')
  ;(await next()).reject(new SendError('No'))
  expect((await next()).text).toBe('next')
})

test('a room that must wait holds up no other', async () => {
  const { put, next } = setUp()
  put('one', 'waits')
  ;(await next()).reject(new SendError('Later', 600_000))
  put('two', 'behind it')
  put('three', 'elsewhere', { room: 'b' })
  expect((await next()).text).toBe('elsewhere')
})

test('messages wait for a channel that is away, and survive a failure', async () => {
  const { put, next, plug, unplug } = setUp()
  unplug()
  put('one', 'kept')
  await new Promise(setImmediate)
  plug()
  ;(await next()).reject(new Error('The network is down'))
  expect((await next()).text).toBe('kept')
})

test('a room that has moved is never sent the ids of its old messages', async () => {
  const { put, next, move } = setUp()
  put('status', 'one')
  const before = await next()
  move('a', 'b')
  const after = await next()
  after.resolve('new')
  await new Promise(setImmediate)
  before.resolve('old')
  await new Promise(setImmediate)
  put('status', 'two', { room: 'b' })
  expect(await next()).toMatchObject({ text: 'two', room: 'b', replace: 'new' })
})

test('a status is settled after its answer, and before later messages', async () => {
  const { put, next } = setUp()
  put('status', 'working', { soft: true })
  const working = await next()
  put('answer', 'answer')
  put('status', 'done')
  working.resolve('m1')
  const answer = await next()
  expect(answer.text).toBe('answer')
  await sleep(2) // Rows are ordered by the millisecond.
  put('later', 'later')
  answer.resolve('m2')
  expect(await next()).toMatchObject({ text: 'done', replace: 'm1' })
})

test('a message that was sent while nothing could be stored is not sent again', async () => {
  const { put, next, db, courier } = setUp()
  put('answer', 'one')
  const first = await next()
  db.run('PRAGMA query_only = ON')
  first.resolve('m1')
  await expect.poll(() => courier.problems()).toHaveLength(1)
  db.run('PRAGMA query_only = OFF')
  put('answer', 'two')
  expect(await next()).toMatchObject({ text: 'two', replace: 'm1' })
})
