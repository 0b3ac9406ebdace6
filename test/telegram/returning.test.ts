import { expect, test } from 'vitest'
import { badRequest } from '../stand-ins/telegram/errors.ts'
import { startGateway } from '../support/gateway.ts'
import { KIRO_BIN, signIn } from '../support/kiro.ts'
import { startBot, startTelegram } from '../support/telegram.ts'

test('a card that was refused or deleted comes back, and every copy is closed', async () => {
  const { owner, gateway } = await startBot({ mayRefuse: /blocked|not found/ })
  await owner.ask('/new')
  owner.room.blocked = true
  await (await gateway.latestChat()).send('write a.txt')
  await gateway.logged(/(A message was not sent[^]*){2}/)
  owner.room.blocked = false
  const first = await owner.card('Allow', owner.say('/chats'))
  const second = await owner.card('Allow', owner.say('/status'))
  await owner.press(second, 'Allow')
  await owner.sees(() => [first, second].every(({ text }) => text.includes('Allowed by Owner')))
  expect(first.reply_markup).toBeUndefined()
})

test('/resume brings the answers that were given meanwhile, and warns of a group', async () => {
  const { owner, gateway, telegram } = await startBot()
  await owner.in(telegram.group()).ask('/new')
  const chat = await gateway.latestChat()
  await owner.ask(`/resume ${chat.id}`, 'A group shows it too')
  await owner.ask('/new', 'This is a new chat')
  for (const last of [1, 2]) await chat.ask(`count ${last}`)
  await owner.ask(`/resume ${chat.id}`, '1, 2.')
  expect(owner.texts).toContain('1.')
})

test('someone who is taken off the lists is sent no more of a chat', async () => {
  const telegram = await startTelegram()
  const env = { ...telegram.env, POSTERN_MEMBERS: '' }
  const gateway = await startGateway({ env, config: { members: ['telegram:43'] } })
  await telegram.member.ask('count 1', '1.')
  const chat = await gateway.latestChat()
  gateway.writeConfig({ members: [], logLevel: 'bad' })
  await gateway.logged(/logLevel/)
  gateway.writeConfig({ members: [] })
  await expect.poll(async () => (await gateway.json('/api/status')).problems).toEqual([])

  await chat.askAndAllow('run echo private')
  await telegram.member.ask('hello', 'Your id is')
  expect(telegram.member.texts.join()).not.toContain('private')
})

test('a member cannot undo a turn by stopping its review, nor clear a group’s chat', async () => {
  const env = { POSTERN_AGENT: 'kiro', POSTERN_KIRO_BIN: KIRO_BIN }
  const { member, gateway, telegram } = await startBot({ env })
  signIn(gateway.userHome, { supervised: true })
  await member.card('Allow', member.say('write a.txt new'))
  const chat = await gateway.latestChat()
  await chat.answer(await chat.openCard(), 'allow')
  await chat.openCard('review')
  await member.ask('/stop', 'Only an owner can stop a review')
  await member.in(telegram.group()).ask('/clear', 'Only an owner')

  // Nor does a shutdown decide it.
  await gateway.stop()
  await gateway.start()
  expect(await chat.file('a.txt')).toBe('new\n')
  await gateway.chat(chat.id).openCard('review')
})

test('a group cannot return to a chat that an owner has gone on with in private', async () => {
  const { owner, gateway, telegram } = await startBot({ rateLimits: false })
  const group = owner.in(telegram.group())
  await group.ask('/new')
  const { id } = await gateway.latestChat()
  await group.ask('/new')
  await owner.ask(`/resume ${id}`, 'Resumed')
  await group.ask('/chats', id)
  await owner.ask('count 1', '1.')
  await group.ask(`/resume ${id}`, 'no such chat here')
})

test('an answer that was refused arrives when its place is next heard from', async () => {
  const { owner, telegram } = await startBot({ rateLimits: false })
  const when = ({ text }) => text.endsWith('2.')
  const refused = telegram.fail('sendMessage', badRequest('TOPIC_CLOSED'), { when })
  owner.say('count 2')
  await refused
  await expect
    .poll(async () => (await owner.ask('/status')) && owner.texts, { interval: 200 })
    .toContain('1, 2.')
})
