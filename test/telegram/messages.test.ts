import { expect, test } from 'vitest'
import { badRequest } from '../stand-ins/telegram/errors.ts'
import { startBot } from '../support/telegram.ts'

const liveIn = ({ entities }) => entities.filter(({ type }) => /mention|bot_command/.test(type))

test('row 1: /stop acts at once, as phones type it, and withdraws what was queued', async () => {
  const { gateway, owner } = await startBot()
  owner.say('count 1000')
  await owner.seesDraft('1,')
  const queued = await owner.ask('write late.txt', 'Queued')
  await owner.ask('/Stop@Postern_bot ', 'Stopped by Owner.')
  await owner.sees('Withdrawn')
  expect(queued.text).toBe('Withdrawn before it ran: write late.txt')
  const chat = await gateway.latestChat()
  await chat.turnEnd(1)
  expect(owner.texts).toEqual([queued.text, chat.text(1).trim(), 'Stopped by Owner.'])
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
  await owner.card('Undo')
  const from = owner.texts.length
  owner.say('list')

  const chat = await gateway.latestChat()
  await chat.turnEnd(2)
  const names = chat.text(2).match(/file-\d+-0+/g)
  expect(names).toHaveLength(100)
  await owner.sees(names.at(-1))
  await expect
    .poll(() =>
      owner.texts
        .slice(from)
        .join('\n')
        .match(/file-\d+-0+/g),
    )
    .toEqual(names)
})

test('row 7: messages are ordinary, fetch no link, and offer only Postern’s own commands', async () => {
  const { telegram, owner } = await startBot()
  expect(liveIn(await owner.ask('/start', '/help')).length).toBeGreaterThan(5)
  void telegram.fail('sendMessage', badRequest('ENTITIES_TOO_LONG'))
  const menu = await owner.ask('hello', 'try /stop')
  expect(new Set(menu.entities.map(({ type }) => type))).toEqual(new Set(['code']))
  expect(liveIn(menu)).toEqual([])
  const rich = ({ method, params }) => /rich/i.test(method) || params.parse_mode
  expect(telegram.calls.filter(rich)).toEqual([])
  expect(owner.messages.filter(({ preview }) => preview)).toEqual([])
})

test('what cannot be read is answered, and neither that nor an edit is run', async () => {
  const { gateway, owner } = await startBot()
  const first = owner.say('hello')
  await owner.sees('demo agent')
  owner.edit(first, 'run ls')
  owner.send({ pinned_message: first })
  owner.send({ sticker: {} })
  await owner.sees('stickers')
  expect(owner.texts.slice(1)).toEqual([
    expect.stringMatching(/^An edit does not reach the agent/),
    expect.stringMatching(/^Postern cannot read stickers/),
  ])
  expect((await gateway.json(`/api/chats/${(await gateway.latestChat()).id}`)).state).toBe('idle')
})
