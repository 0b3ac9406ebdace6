import { expect, test } from 'vitest'
import { startGateway } from '../support/gateway.ts'
import { startTelegram } from '../support/telegram.ts'

const owners = ['telegram:42']

test('a wrong token stops only this plugin, and a right one in config.json starts it', async () => {
  const telegram = await startTelegram({ mayRefuse: /Unauthorized/ })
  const withToken = (botToken) => ({ owners, telegram: { botToken, apiUrl: `${telegram.url}/` } })
  const gateway = await startGateway({ config: withToken('1:wrong-secret') })
  await gateway.logged(/does not know the bot token/)
  const chat = await gateway.newChat()
  await chat.send('write a.txt')
  const card = await chat.openCard()

  gateway.writeConfig(withToken(telegram.token))
  await telegram.owner.ask('/help')
  await chat.answer(card, 'allow')
  expect((await chat.turnEnd(1)).outcome).toBe('done')
  expect(telegram.refused.filter((each) => each.startsWith('getMe'))).toHaveLength(1)
  expect(gateway.output).not.toContain('wrong-secret')
})

test('another bot’s updates and messages are not taken for the first one’s', async () => {
  const [first, second] = [await startTelegram(), await startTelegram({ botId: 5550002 })]
  const using = ({ token, url }) => ({ owners, telegram: { botToken: token, apiUrl: url } })
  const gateway = await startGateway({ config: using(first) })
  first.owner.say('write a.txt')
  const card = await first.owner.card()

  gateway.writeConfig(using(second))
  const twin = await second.owner.ask('/help')
  expect(twin.message_id).toBe(card.message_id)
  second.owner.reply(twin, 'allow')
  await second.owner.sees('Queued')
  await second.owner.ask('/stop', 'Withdrawn: Owner stopped the turn.')
  expect(twin.text).toContain('/status')
})
