import { expect, test } from 'vitest'
import { startBot } from '../support/telegram.ts'

async function titlesIn(gateway) {
  const { chats } = await gateway.json('/api/chats')
  return chats.map(({ title }) => title).sort((one, other) => one.localeCompare(other))
}

test('each topic, and General, is a place with a workspace of its own', async () => {
  const { telegram, gateway, owner } = await startBot({ privacy: false })
  const forum = telegram.group({ forum: true })
  const places = [forum.topic('One'), forum.topic('Two'), forum].map((place) => owner.in(place))
  for (const [number, place] of places.entries()) place.say(`@postern_bot write ${number}.txt`)
  for (const [number, place] of places.entries()) {
    const card = await place.card()
    expect(card.text).toContain(`${number}.txt`)
  }
  for (const place of places) await place.press(await place.card(), 'Allow')
  const { chats } = await gateway.json('/api/chats')
  expect(chats).toHaveLength(3)
  for (const { id, title } of chats) {
    const chat = gateway.chat(id)
    await chat.turnEnd(1)
    for (const name of ['0.txt', '1.txt', '2.txt']) {
      expect((await chat.file(name)) !== undefined).toBe(title.endsWith(name))
    }
  }
})

test('in a group the bot must be called, but not in a topic that has a chat', async () => {
  const { telegram, gateway, owner, member, stranger } = await startBot({ privacy: false })
  const [group, forum] = [telegram.group(), telegram.group({ forum: true })]
  const [busy, idle] = [forum.topic('Busy'), forum.topic('Idle')]
  owner.in(group).say('just talking')
  owner.in(group).say('/new@other_bot')
  owner.in(idle).say('just talking')
  owner.in(group).say('hello @Postern_Bot')
  owner.in(busy).say('@postern_bot, topic')
  stranger.in(busy).say('passing by')
  member.in(busy).say('@a_colleague lunch at one?')
  member.in(busy).say('not called')
  owner.in(group).say('still just talking')
  owner.in(group).reply(await owner.in(group).sees('demo agent'), 'a reply')
  await owner.ask('/stop@postern_bot', 'Nothing is running.')

  expect(await titlesIn(gateway)).toEqual(['hello', 'topic'])
  const said = {}
  for (const { id, title } of (await gateway.json('/api/chats')).chats) {
    const chat = gateway.chat(id)
    await chat.turnEnd(2)
    said[title] = chat.events.filter(({ type }) => type === 'prompt').map(({ text }) => text)
  }
  expect(said).toEqual({ hello: ['hello', 'a reply'], topic: ['topic', 'not called'] })
  expect(owner.in(idle).texts).toEqual([])
  expect(owner.in(busy).screen()).not.toContain('Your id')
})

test('a group reaches only its own chats, and an owner in private reaches all', async () => {
  const { telegram, gateway, owner } = await startBot({ privacy: false })
  await owner.ask('private plans', 'demo agent')
  const secret = await gateway.latestChat()
  const [one, two] = [owner.in(telegram.group()), owner.in(telegram.group())]
  one.say('@postern_bot group work')
  expect((await two.ask(`/resume ${secret.id}`)).text).toMatch(/no such chat here/)
  const listed = await one.ask('/chats', 'Press one')
  expect(listed.text).toContain('group work')
  expect(listed.text).not.toContain('private plans')
  expect((await owner.ask('/chats', 'Press one')).text).toMatch(/group work[^]*private plans/)
})

test('a group keeps its chat and its card when it becomes a supergroup, announced or not', async () => {
  const { telegram, gateway, owner } = await startBot({ privacy: false, mayRefuse: /upgraded/ })
  const [told, untold] = [telegram.group({ basic: true }), telegram.group({ basic: true })]
  await owner.in(untold).ask('/new')
  const chat = await gateway.latestChat()
  await owner.in(told).card('Allow', owner.in(told).say('@postern_bot write a.txt'))

  const moved = owner.in(telegram.migrate(told))
  const found = owner.in(telegram.migrate(untold, { announced: false }))
  await chat.send('hello')
  expect(await moved.press(await moved.card(), 'Allow')).toBe('Allowed by Owner.')
  await found.sees('hello')
  expect((await gateway.json('/api/chats')).chats).toHaveLength(2)
})
