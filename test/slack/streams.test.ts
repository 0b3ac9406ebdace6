// The plugin's streams against the stand-in, on a clock that the test moves.
import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Sender } from '../../plugins/slack/send.ts'
import { Streams } from '../../plugins/slack/stream.ts'
import { ApiError } from '../stand-ins/slack/errors.ts'
import { placeOf, startClient } from './support.ts'

const live = (markdown, more) => ({ id: 1, markdown, plan: [], calls: [], done: false, ...more })
const view = (text, more) => ({ text, spans: [], buttons: [], notify: false, ...more })
const markdownOf = (user) => user.messages.map(({ markdown }) => markdown)
const pass = (seconds) => vi.setSystemTime(Date.now() + seconds * 1000)

async function start(options) {
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => vi.useRealTimers())
  const { slack, client } = await startClient(options)
  return { slack, client, owner: slack.owner, streams: new Streams(client) }
}

test('a stream rolls over before Slack closes it, and code goes on as code', async () => {
  const { owner, streams } = await start()
  const to = placeOf(owner)
  let state = await streams.show(to, live('```js\none\n'))
  pass(250)
  state = await streams.show(to, live('```js\none\n'), state)
  pass(250)
  await streams.show(to, live('```js\none\ntwo\n```', { done: true }), state)
  expect(markdownOf(owner)).toEqual(['```js\none\n', '```js\ntwo\n```'])
  expect(owner.messages.filter(({ streaming }) => streaming)).toEqual([])
})

test('a failure between two messages of one answer repeats nothing', async () => {
  const { slack, owner, streams } = await start()
  const [to, answer] = [placeOf(owner), live('A line.\n'.repeat(2000), { done: true })]
  void slack.fail('chat.stopStream', new ApiError('internal_error'))
  await expect(streams.show(to, answer)).rejects.toThrow('internal_error')
  await streams.show(to, answer)
  expect(markdownOf(owner).join('')).toBe(answer.markdown)
})

test('however an answer grows, Slack takes all of it and nobody is pinged', async () => {
  const { slack, streams } = await start({ rateLimits: false })
  const words = ['<!channel>', '<@U43>', '<', '!here>', '😀', 'word ', '.\n']
  const piece = fc.constantFrom(...words, '長'.repeat(2500), 'a line\n'.repeat(700))
  const property = fc.asyncProperty(
    fc.array(piece, { maxLength: 25 }),
    fc.array(fc.nat(), { maxLength: 8 }),
    fc.nat(90),
    async (pieces, cuts, callCount) => {
      const user = slack.owner.in(slack.group())
      const [to, text] = [placeOf(user), `Begin ${pieces.join('')}.`]
      const calls = Array.from({ length: callCount }, (_, id) => {
        return { id: String(id), title: `${id} <!here> ${'é'.repeat(300)}`, status: 'completed' }
      })
      let state
      for (const length of cuts.map((cut) => cut % text.length).sort((a, b) => a - b)) {
        pass(70)
        state = await streams.show(to, live(text.slice(0, length), { forPerson: 'U42' }), state)
      }
      pass(70)
      await streams.show(to, live(text, { forPerson: 'U42', calls, done: true }), state)
      expect(markdownOf(user).join('').replaceAll('\u200b', '')).toBe(text)
      expect(user.messages.flatMap(({ tasks }) => tasks)).toHaveLength(callCount)
      expect([slack.pinged, slack.refused]).toEqual([[], []])
    },
  )
  await fc.assert(property, { seed: 20270102, numRuns: 40 })
})

test('50 places at once get no 429, and cards and answers still find room', async () => {
  const { slack, client, streams } = await start()
  const sender = new Sender({}, client)
  const places = Array.from({ length: 50 }, (_, number) => {
    const user = slack.user(100 + number, 'Someone')
    return { user, to: placeOf(user), streams: true }
  })
  const cardPlace = placeOf(slack.owner)
  const card = view('May I?', { buttons: [{ label: 'Allow', data: 'a:0' }] })

  // As the gateway does: it waits when it is told to, and edits once a stream is refused.
  async function show(place, text, done) {
    try {
      if (place.streams)
        place.state = await streams.show(place.to, live(text, { done }), place.state)
      else if (done) await sender.send(place.to, view(text, { notify: true }))
      else place.state = await sender.send(place.to, view(text), place.state)
      place.done = done
    } catch (error) {
      expect(error.details.alone).toBe(true)
      place.streams &&= error.retryAfterMs !== undefined
    }
  }
  let text = ''
  for (let second = 1; second <= 90; second++) {
    text += `${second} `
    await Promise.all(places.map((place) => show(place, text, false)))
    if (second % 5 === 0)
      await sender.send(cardPlace, view('Yes'), await sender.send(cardPlace, card))
    pass(1)
  }
  await Promise.all(places.map((place) => show(place, `${text}end`, true)))
  expect(places.filter((place) => place.streams)).toHaveLength(20)
  expect(places.map(({ user }) => user.texts.at(-1))).toEqual(places.map(() => `${text}end`))
  expect(slack.refused).toEqual([])
})
