import { expect, test } from 'vitest'
import { buttonsOf } from '../stand-ins/telegram/user.ts'
import { startBot } from '../support/telegram.ts'

test('row 8: with nobody listed, everyone gets only their id and how to be let in', async () => {
  const { gateway, owner } = await startBot({ env: { POSTERN_OWNERS: '', POSTERN_MEMBERS: '' } })
  owner.say('/status')
  owner.say('run ls')
  const told = await owner.sees(/^Your id is telegram:42\. .*POSTERN_OWNERS/)
  expect(await owner.pressData(told, 'card:0')).toBe(told.text)
  expect(owner.texts).toEqual([told.text])
  expect((await gateway.json('/api/chats')).chats).toEqual([])
})

test('row 8: every press is checked, whoever sees the card and whatever the data', async () => {
  const { telegram, gateway, owner, member, stranger } = await startBot()
  const group = telegram.group()
  const here = owner.in(group)
  const [other] = await Promise.all([owner.ask('/help'), here.ask('/start')])
  here.reply(here.messages[0], 'write a.txt')
  const card = await here.card()
  const [{ callback_data: allow }] = buttonsOf(card)

  expect(await stranger.in(group).press(card, 'Allow')).toMatch(/^Your id is telegram:99\./)
  expect(await member.in(group).press(card, 'Allow')).toMatch(/^Only an owner can answer this/)
  expect(await owner.pressData(other, allow)).toMatch(/no such card/)
  for (const data of ['x', ':', '__proto__:0', allow.replace(/0$/, '7'), allow.replace(/0$/, '')]) {
    expect(await here.pressData(card, data)).toMatch(/no such card|not an answer/)
  }
  member.in(group).reply(card, 'allow')
  await here.sees('Only an owner can answer this')
  const chat = await gateway.latestChat()
  expect((await chat.openCard()).answer).toBeUndefined()
  expect(await here.press(card, 'Allow')).toBe('Allowed by Owner.')
})

test('neither a bot nor whoever posts as the group is let in, even if listed', async () => {
  const env = { POSTERN_OWNERS: 'telegram:1087968824,telegram:7' }
  const { telegram, gateway } = await startBot({ env })
  const group = telegram.group()
  telegram.user(7, 'Other bot', { is_bot: true }).in(group).say('/new')
  const anonymous = telegram.user(1087968824, 'Group', { is_bot: true }).in(group)
  anonymous.say('/new', { sender_chat: group.chat })
  await anonymous.sees('')
  expect(anonymous.texts).toEqual([
    'Postern cannot tell who sent that. Send it under your own name.',
  ])
  expect((await gateway.json('/api/chats')).chats).toEqual([])
})
