import { expect, test } from 'vitest'
import { startBot } from '../support/telegram.ts'

/** Kills the gateway once all that was sent is on record: while it waits to send something more. */
async function crashAtRest({ telegram, gateway, owner }) {
  const held = telegram.fail('sendMessage', 'hang', { when: ({ text }) => text.includes('/help') })
  owner.say('/help')
  await held
  await gateway.crashAndRestart()
}

test('row 4: an update that was stored and not confirmed runs once', async () => {
  const { telegram, gateway, owner } = await startBot()
  const confirming = telegram.fail('getUpdates', 'hang', { when: ({ offset }) => offset })
  void telegram.fail('sendMessage', 'hang')
  owner.say('/new')
  await Promise.all([confirming, telegram.called('sendMessage')])
  expect(telegram.updates.unconfirmed).toHaveLength(1)
  await gateway.crashAndRestart()
  await owner.ask('/chats', 'Press one')
  expect(owner.texts).toEqual([expect.stringContaining('a new chat'), expect.any(String)])
  expect((await gateway.json('/api/chats')).chats).toHaveLength(1)
})

test('a crash mid-turn keeps the partial answer, says so, and offers to continue', async () => {
  const { gateway, owner } = await startBot()
  owner.say('count 1000')
  await owner.seesDraft('1,')
  await gateway.crashAndRestart()
  const card = await owner.card('Continue')
  const chat = await gateway.latestChat()
  await chat.turnEnd(1)
  expect(owner.texts).toEqual([
    chat.text(1).trim(),
    '⚠️ The turn was interrupted. Postern was restarted.',
    'Continue where it left off?',
  ])
  await owner.press(card, 'Continue')
  await owner.seesDraft('1,')
})

test('a card that was open at a crash can still be answered', async () => {
  const bot = await startBot()
  const { gateway, owner } = bot
  owner.say('run echo x >> runs')
  const card = await owner.card()
  await crashAtRest(bot)
  expect(await owner.press(card, 'Allow')).toBe('Allowed by Owner.')
  await owner.sees('exit code 0')
  expect(await (await gateway.latestChat()).file('runs')).toBe('x\n')
  expect(owner.texts.filter((text) => text.startsWith('Run a command'))).toEqual([card.text])
})
