import { expect, test } from 'vitest'
import { rateLimited } from '../stand-ins/slack/errors.ts'
import { openGate } from '../support/puppet.ts'
import { startBot, startPuppetBot } from './support.ts'

const ended = (words) => (message) => message.text.includes(words) && !message.streaming

test('a turn is one streamed message, with its calls and plan as tasks', async () => {
  const { slack, gateway, owner } = await startPuppetBot()
  const call = `{ sessionUpdate: 'tool_call', toolCallId: 'a', title: 'Read', status: 'in_progress' }`
  const plan = `{ sessionUpdate: 'plan', entries: [{ content: 'Look', priority: 'high', status: 'pending' }] }`
  const done = `{ sessionUpdate: 'tool_call_update', toolCallId: 'a', status: 'completed' }`
  owner.say(
    `update(${plan}); update(${call}); say('Hi <!chan'); await gate('go'); update(${done}); say('nel>.')`,
  )
  const message = await owner.sees('Hi')
  expect(message.streaming).toBe(true)
  await expect.poll(() => owner.status).toBe('processing')
  openGate(gateway, 'go')
  await owner.sees(ended('Hi <\u200b!channel>.'))
  expect(message.tasks).toMatchObject([
    { title: 'Look', status: 'pending' },
    { title: 'Read', status: 'complete' },
  ])
  await expect.poll(() => owner.status).toBe('active')
  expect(owner.messages).toEqual([message])
  expect(slack.pinged).toEqual([])
})

test('row 12: when Slack closes a stream, the answer goes on from the last accepted words', async () => {
  const { slack, gateway, owner } = await startPuppetBot({ mayRefuse: /not_in_streaming_state/ })
  owner.say(`say('One. '); await gate('go'); say('Two. '); await gate('end'); say('Three.')`)
  await owner.sees('One.')
  slack.closeStreams()
  openGate(gateway, 'go')
  await owner.sees('Two.')
  openGate(gateway, 'end')
  await owner.sees(ended('Three.'))
  expect(owner.texts).toEqual(['One. ', 'Two. Three.'])
})

test('a restart ends the stream that it finds, and repeats nothing', async () => {
  const { gateway, owner } = await startPuppetBot()
  owner.say(`say('Begun.'); await gate('never')`)
  const message = await owner.sees('Begun.')
  // The room sends one thing at a time, so by now the stream's state is stored.
  await owner.ask('/help', '!stop')
  await gateway.crashAndRestart()
  await owner.sees('interrupted')
  await owner.sees(ended('Begun.'))
  expect(owner.messages.filter(({ text }) => text.includes('Begun.'))).toEqual([message])
  expect(message.text).toBe('Begun.')
})

test('the stop button stops the turn and clears the status', async () => {
  const { gateway, owner } = await startBot({ mayRefuse: /not_in_streaming_state/ })
  await owner.ask('count 1000', '1, ')
  owner.stop()
  const chat = await gateway.latestChat()
  await chat.until(() => chat.items('turn_end').length)
  expect(chat.items('turn_end')).toMatchObject([{ outcome: 'stopped' }])
  await expect.poll(() => owner.status).toBe('active')
  await owner.sees(/stopped/i)
  await expect.poll(() => owner.messages.filter(({ streaming }) => streaming)).toEqual([])
})

test('without streaming a status is edited, and a 429 only delays the answer', async () => {
  const { slack, gateway, owner } = await startPuppetBot({
    streaming: false,
    mayRefuse: /feature_not_enabled/,
  })
  owner.say(`say('Hello <!here>'); await gate('go'); say(' and <@U43>.')`)
  const status = await owner.sees('Working')
  const limited = slack.fail('chat.postMessage', rateLimited(1))
  openGate(gateway, 'go')
  await limited
  await owner.sees('Hello <!here> and <@U43>.', status)
  await owner.sees('Took')
})
