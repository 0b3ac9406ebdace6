import { expect, test } from 'vitest'
import { received } from '../support/kiro.ts'
import { startBot, startKiroBot } from '../support/telegram.ts'

const firstLines = (messages) => messages.map(({ text }) => text.split('\n')[0])

test('only a turn’s cards and its answer notify, and typed words answer the cards', async () => {
  const { owner } = await startKiroBot()
  owner.say('say Let me look.\nask Which? | Postgres | SQLite\nrun true\nsay Done.')
  await owner.card('Postgres')
  owner.say('Neither')
  await owner.card()
  owner.say('Allow')
  await owner.sees('Done.')
  expect(owner.draft).toBeUndefined()
  const [loud, quiet] = [false, true].map((silent) =>
    firstLines(owner.messages.filter((message) => message.silent === silent)),
  )
  expect(loud).toEqual(['Kiro has a question', 'Run a command', 'Done.'])
  expect(quiet).toEqual(['Let me look.', 'You chose: Neither'])
})

test('the stop button stops its own topic’s turn, and outlasts other messages', async () => {
  const { owner } = await startKiroBot()
  const topic = owner.in(owner.room.topic('Side'))
  topic.say('say So far.\nhang')
  await topic.seesDraft()
  await topic.ask('/status')
  await topic.seesDraft('So far.')
  topic.pressStop()
  await topic.sees('Stopped by Owner.')
  expect(topic.texts.slice(1)).toEqual(['So far.', 'Stopped by Owner.'])
  expect(owner.texts).toEqual([])
})

test('in a group one silent status is edited, and the answer is new', async () => {
  const { telegram, owner } = await startKiroBot({ privacy: false, files: { 'a.txt': 'a' } })
  const here = owner.in(telegram.group())
  here.say('@postern_bot read a.txt\nsleep 500\nsay Done.')
  await here.sees(/^✓ Read File a\.txt\nTook/)
  expect(here.messages).toMatchObject([{ silent: true }, { text: 'Done.', silent: false }])
})

test('a server without drafts is asked once, and a deleted status is sent anew', async () => {
  const { telegram, owner } = await startBot({ drafts: false, mayRefuse: /not found/i })
  const status = await owner.ask('count 1000', 'Working')
  owner.delete(status)
  await owner.sees('Working', status)
  await owner.ask('/stop', 'Stopped by')
  await owner.ask('count 1', /^1\.$/)
  expect(telegram.calls.filter(({ method }) => method === 'sendMessageDraft')).toHaveLength(1)
})

test('the menu has Postern’s commands, and in a chat the agent’s own', async () => {
  const { telegram, gateway, owner, member } = await startKiroBot()
  const namesFor = ({ menu }) => menu.map(({ command }) => command)
  owner.say('hello')
  await telegram.called('setMyCommands', () => namesFor(owner).includes('quick_spec'))
  expect(namesFor(member)).toEqual(namesFor(owner).slice(0, -1))
  await owner.sees('hello')
  await owner.ask('/quick_spec@postern_bot a parser', 'a parser')
  const { prompt } = received(gateway.userHome, 'session/prompt').at(-1).params
  expect(prompt.at(-1).text).toBe('/quick-spec a parser')
})

test('a status is settled when its place turns to another chat', async () => {
  const { telegram, owner } = await startKiroBot({ privacy: false, rateLimits: false })
  const here = owner.in(telegram.group())
  const status = await here.ask('@postern_bot say So far.\nhang', 'Working')
  await here.ask('/new', 'This is a new chat')
  expect(await here.sees('No longer shown here')).toBe(status)
})
