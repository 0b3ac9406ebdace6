import { expect, test } from 'vitest'
import { badRequest } from '../stand-ins/telegram/errors.ts'
import { startBot } from '../support/telegram.ts'

const liveIn = ({ entities }) => entities.filter(({ type }) => /mention|bot_command/.test(type))

test('a message sent mid-turn is acknowledged, and /stop withdraws it visibly', async () => {
  const { gateway, owner } = await startBot()
  const answer = await owner.ask('count 1000', '1,')
  const queued = await owner.ask('write late.txt', 'Queued')
  await owner.ask('/stop', 'Stopped by Owner.')
  await owner.sees('Withdrawn')
  expect(queued.text).toBe('Withdrawn before it ran: write late.txt')
  const chat = await gateway.latestChat()
  await chat.turnEnd(1)
  await owner.sees((message) => message === answer && answer.text === chat.text(1).trim())
  expect(owner.messages).toHaveLength(3)
  expect(chat.cards()).toEqual([])
})

test('a long card and a long answer are split with nothing lost', async () => {
  const { gateway, owner } = await startBot()
  const padding = 'x'.repeat(3950)
  owner.say(`run for n in $(seq 100); do touch file-$n-$(printf %080d 0); done # ${padding}`)
  const card = await owner.card()
  expect(owner.texts.join('')).toContain(padding)
  expect(owner.messages.at(-1)).toBe(card)
  await owner.press(card, 'Allow')
  await owner.press(await owner.card('Allow', owner.say('list')), 'Allow')

  const chat = await gateway.latestChat()
  await chat.turnEnd(2)
  const names = chat.text(2).match(/file-\d+-0+/g)
  expect(names).toHaveLength(100)
  await owner.sees(names.at(-1))
  await expect.poll(() => owner.texts.join('\n').match(/file-\d+-0+/g)).toEqual(names)
})

test('only Postern’s own words offer commands, and formatting is never worth a message', async () => {
  const { telegram, owner } = await startBot()
  expect(liveIn(await owner.ask('/start', '/help')).length).toBeGreaterThan(5)
  void telegram.fail('sendMessage', badRequest('ENTITIES_TOO_LONG'))
  const menu = await owner.ask('hello', 'try /stop')
  expect(menu.entities.map(({ type }) => type)).toEqual(['code'])
  expect(liveIn(menu)).toEqual([])
})

test('what cannot be read is answered, and neither that nor an edit is run', async () => {
  const { gateway, owner } = await startBot()
  const first = owner.say('hello')
  await owner.sees('demo agent')
  owner.edit(first, 'run ls')
  owner.send({ pinned_message: first })
  owner.send({ photo: [], caption: 'run ls' })
  owner.send({ voice: {} })
  await owner.sees('voice messages')
  expect(owner.texts.slice(1)).toEqual([
    expect.stringMatching(/^An edit does not reach the agent/),
    expect.stringMatching(/photos yet, so neither this nor its caption/),
    expect.stringMatching(/voice messages yet/),
  ])
  expect((await gateway.json(`/api/chats/${(await gateway.latestChat()).id}`)).state).toBe('idle')
})

test('marks that the app took out of a message are put back', async () => {
  const { owner } = await startBot()
  owner.say('run cat init.py', { entities: [{ type: 'italic', offset: 8, length: 4 }] })
  expect((await owner.card()).text).toContain('cat __init__.py')
})

test('an answer whose message was deleted goes on in a new one', async () => {
  const { owner } = await startBot({ mayRefuse: /message to edit not found/ })
  owner.delete(await owner.ask('count 4', '1,'))
  await owner.sees('4.')
  expect(owner.texts).toEqual(['1, 2, 3, 4.'])
})
