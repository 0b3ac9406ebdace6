// How single messages are read, with no gateway.
import { expect, test } from 'vitest'
import { toInbound } from '../../plugins/telegram/inbound.ts'
import { setMenu } from '../../plugins/telegram/menu.ts'
import { Pieces } from '../../plugins/telegram/pieces.ts'
import { startTelegram } from '../support/telegram.ts'

async function setUp() {
  const telegram = await startTelegram()
  const pieces = new Pieces()
  const read = (message) => pieces.link(toInbound({ message }, telegram.bot), message, [])
  const botSays = ({ room }, text, more) => room.post({ from: telegram.bot, text, ...more })
  return { telegram, read, botSays, owner: telegram.owner, stranger: telegram.stranger }
}

test.for([
  ['/Stop@Postern_Bot', '/Stop'],
  ['@postern_bot /stop', '/stop'],
  ['/quick-spec@postern_bot now', '/quick-spec now'],
  ['/Start ', '/help'],
  ['@postern_bot', '/help'],
  ['/etc/hosts is wrong', '/etc/hosts is wrong'],
])('%s is read as %s', async ([typed, text]) => {
  const { read, owner } = await setUp()
  expect(read(owner.say(typed)).text).toBe(text)
})

test('marks that the app took out are put back', async () => {
  const { read, owner } = await setUp()
  const entities = [{ type: 'italic', offset: 4, length: 4 }]
  expect(read(owner.say('cat init.py', { entities })).text).toBe('cat __init__.py')
})

test('files keep their names and types, and only one’s own voice note is a prompt', async () => {
  const { read, owner, stranger } = await setUp()
  for (const kind of ['document', 'audio', 'video']) {
    const { text, files } = read(
      owner.attach('', { kind, name: 'a.b', type: 'a/b', content: 'abc' }),
    )
    expect([text, files]).toMatchObject([
      '',
      [{ name: 'a.b', type: 'a/b', bytes: 3, voice: false }],
    ])
  }
  const note = { voice: true, type: 'audio/ogg', content: 'a' }
  expect(read(owner.attach('', note)).files).toMatchObject([{ name: 'voice.ogg', voice: true }])
  const theirs = stranger.attach('', note)
  for (const message of [owner.forward(theirs), owner.reply(theirs, 'listen')]) {
    expect(read(message).files.map(({ voice }) => voice)).toEqual([undefined])
  }
  expect(read(owner.reply(theirs, '/stop')).files).toEqual([])
})

test('a reply to the bot quotes it in private, and in a group only what was selected', async () => {
  const { telegram, read, botSays, owner } = await setUp()
  expect(read(owner.reply(botSays(owner, 'One or two'), 'go')).quote.text).toBe('One or two')
  const here = owner.in(telegram.group())
  const answer = botSays(here, 'One or two')
  expect(read(here.reply(answer, 'go'))).toMatchObject({ called: true, quote: undefined })
  expect(read(here.reply(answer, 'go', 'two')).quote).toEqual({ text: 'two', by: 'Bot' })
})

test('a long text may be a piece, unless it is a command or answers a card', async () => {
  const { read, botSays, owner } = await setUp()
  const long = 'x'.repeat(2100)
  const card = botSays(owner, 'Card', { reply_markup: { inline_keyboard: [] } })
  const messages = [
    owner.say(long),
    owner.say('x'),
    owner.say(`/new ${long}`),
    owner.reply(card, long),
  ]
  expect(messages.map((message) => read(message).piece === true)).toEqual([
    true,
    false,
    false,
    false,
  ])
})

test('a message counts as sent at the end of its second, but never later than now', async () => {
  const { read, owner } = await setUp()
  expect(read(owner.say('allow', { date: 100 })).sentAt).toBe(100_999)
  expect(read(owner.say('allow')).sentAt).toBeLessThanOrEqual(Date.now())
})

test('no command of an agent’s gets the menu refused', async () => {
  const { telegram, owner } = await setUp()
  const setMyCommands = (commands) => telegram.menus.set(commands, { type: 'default' })
  const names = ['Git:Review', 'git-review', '日本語', 'x'.repeat(33), ...Array(120).keys()]
  const commands = names.map((name, position) => ({
    name: String(name),
    description: position ? `a${'😀'.repeat(300)}` : ' ',
  }))
  await setMenu({ api: { setMyCommands } }, commands)
  expect(owner.menu).toHaveLength(100)
  expect(owner.menu.slice(0, 2).map(({ command }) => command)).toEqual(['git_review', '0'])
})
