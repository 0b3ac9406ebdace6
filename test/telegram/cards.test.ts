import { expect, test } from 'vitest'
import { buttonsOf } from '../stand-ins/telegram/user.ts'
import { startBot } from '../support/telegram.ts'

test('row 1: a press acts while the turn waits for it', async () => {
  const { telegram, gateway, owner } = await startBot()
  owner.say('write notes.txt Hello')
  const card = await owner.card()
  expect(card.text).toMatch(/^Write a file\nnotes\.txt\n.*\n\+Hello/)
  expect(card.silent).toBe(false)
  expect(buttonsOf(card)).toMatchObject([
    { text: 'Allow', style: 'success' },
    { text: 'Always in this chat' },
    { text: 'Deny', style: 'danger' },
  ])
  const chat = await gateway.latestChat()
  expect(await chat.file('notes.txt')).toBeUndefined()

  expect(await owner.press(card, 'Allow')).toBe('Allowed by Owner.')
  await owner.sees('I wrote notes.txt.')
  expect(await chat.file('notes.txt')).toBe('Hello\n')
  expect(card.text).toMatch(/Allowed by Owner\.$/)
  expect(buttonsOf(card)).toEqual([])
  await telegram.called('sendChatAction')
})

test('Deny does nothing, and a reply gives the agent its reason', async () => {
  const { gateway, owner } = await startBot()
  owner.say('write a.txt')
  owner.reply(await owner.card(), 'Deny .env belongs there instead')
  await owner.sees('Denied by Owner: .env belongs there instead')
  await owner.sees('Understood.')
  expect(owner.texts.map((text) => text.split(/[\n,]/)[0])).toEqual([
    'Write a file',
    'That was denied',
    'Understood.',
  ])
  const chat = await gateway.latestChat()
  expect(await chat.file('a.txt')).toBeUndefined()
})

test('a card is one card in Telegram and in the browser', async () => {
  const { gateway, owner } = await startBot()
  owner.say('run echo one')
  const first = await owner.card()
  const chat = await gateway.latestChat()
  const { verdict } = await chat.answer(await chat.openCard(), 'allow')
  await owner.sees(verdict)
  expect(buttonsOf(first)).toEqual([])

  await chat.send('run echo two')
  const second = await owner.card('Allow', first)
  expect(owner.texts.at(-2)).toMatch(/\nrun echo two$/)
  await owner.press(second, 'Deny')
  await chat.until(() => chat.cards()[1]?.verdict === 'Denied by Owner.')
})

test('of two answers at once one counts, and the other is told', async () => {
  const { gateway, owner } = await startBot()
  owner.say('run echo x >> runs')
  const card = await owner.card()
  const chat = await gateway.latestChat()
  const { id } = await chat.openCard()
  const answers = await Promise.all([
    owner.press(card, 'Allow'),
    owner.press(card, 'Allow'),
    gateway.json(`/api/cards/${id}/answer`, { choice: 'allow' }).then(
      ({ verdict }) => verdict,
      ({ message }) => message,
    ),
  ])
  expect(answers.filter((words) => words.includes('This card is closed'))).toHaveLength(2)
  await chat.turnEnd(1)
  expect(await chat.file('runs')).toBe('x\n')
})

test('row 9: each of two cards answers its own request, once', async () => {
  const { gateway, owner } = await startBot()
  owner.say('write old.txt')
  const oldCard = await owner.card()
  const old = await gateway.latestChat()
  await owner.ask('/new', `not finished; /resume ${old.id}`)
  owner.say('write new.txt')
  const newCard = await owner.card('Allow', oldCard)
  const fresh = await gateway.latestChat()
  const [{ callback_data: allowNew }] = buttonsOf(newCard)

  await owner.press(newCard, 'Deny')
  expect(await owner.pressData(newCard, allowNew)).toBe('This card is closed. Denied by Owner.')
  await old.openCard()
  await owner.press(oldCard, 'Allow')
  await old.turnEnd(1)
  expect(await old.file('old.txt')).toBeDefined()
  expect([await fresh.file('old.txt'), await fresh.file('new.txt')]).toEqual([undefined, undefined])

  await owner.sees('I wrote old.txt.', owner.say(`/resume ${old.id}`))
  expect(oldCard.text).toMatch(/^From the chat “write old\.txt”[^]*Allowed by Owner\.$/)
})
