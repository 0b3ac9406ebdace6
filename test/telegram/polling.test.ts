import { expect, test } from 'vitest'
import { startGateway } from '../support/gateway.ts'
import { startBot, startTelegram } from '../support/telegram.ts'

const problemsOf = async (gateway) => (await gateway.json('/api/status')).problems.join('\n')

test('row 2: a second poller is named, and outlasted', async () => {
  const { telegram, gateway, owner } = await startBot({ mayRefuse: /terminated by other/ })
  await telegram.called('getUpdates', ({ params }) => params.timeout > 0)
  await fetch(`${telegram.url}/bot${telegram.token}/getUpdates`, {
    method: 'POST',
    body: JSON.stringify({ allowed_updates: ['poll'] }),
  })
  await gateway.logged(/Another program is polling/)
  expect(await problemsOf(gateway)).toMatch(/^telegram: Another program/)
  const seen = telegram.calls.length
  await telegram.called('getUpdates', (call) => telegram.calls.indexOf(call) >= seen)
  await owner.ask('/help')
  expect(await problemsOf(gateway)).toBe('')
})

test('row 2: a webhook is named and left alone, and polls grow further apart', async () => {
  const telegram = await startTelegram({ mayRefuse: /webhook is active/ })
  telegram.updates.webhook = 'https://example.com/hook'
  const gateway = await startGateway({ env: telegram.env })
  await telegram.called('getUpdates', () => telegram.refused.length === 3)
  expect(await problemsOf(gateway)).toMatch(/has a webhook/)
  const [, second, third] = telegram.calls.filter(({ method }) => method === 'getUpdates')
  expect(third.at - second.at).toBeGreaterThan(1900)
  expect(telegram.updates.webhook).not.toBe('')
  telegram.updates.webhook = ''
  await telegram.owner.ask('/help')
})

test('row 3: a poll that is never answered is given up, and the token stays out of the log', async () => {
  const telegram = await startTelegram()
  void telegram.fail('getMe', 'reset')
  void telegram.fail('getUpdates', 'hang')
  void telegram.fail('sendMessage', 'reset')
  const gateway = await startGateway({ env: { ...telegram.env, POSTERN_LOG_LEVEL: 'debug' } })
  await telegram.owner.ask('/help')
  expect(gateway.output).toMatch(/other side closed[^]*no answer in time[^]*was not sent/)
  expect(gateway.output).not.toContain(telegram.token.split(':')[1])
  expect(Math.max(...telegram.calls.map(({ params }) => params.timeout ?? 0))).toBe(25)
})

test('an odd update does not block the rest', async () => {
  const { telegram, owner } = await startBot()
  const { chat } = owner.room
  telegram.updates.add('message', { text: 'from nowhere' })
  telegram.updates.add('message', { chat, from: owner.from, text: 5 })
  telegram.updates.add('message', { chat, from: owner.from, something_new: {} })
  await owner.ask('/help', '/status')
})
