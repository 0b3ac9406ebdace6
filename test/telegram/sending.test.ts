import { expect, test } from 'vitest'
import { tooManyRequests } from '../stand-ins/telegram/errors.ts'
import { startBot } from '../support/telegram.ts'

test('after a 429 that chat gets nothing until the wait ends, and then the whole answer', async () => {
  const { telegram, owner, member } = await startBot()
  const limited = telegram.fail('editMessageText', tooManyRequests(5))
  owner.say('count 18')
  const { at } = await limited
  await member.ask('/help')
  await owner.sees('18.')
  const later = telegram.calls.filter((call) => call.at > at && call.params.chat_id === '42')
  expect(later[0].at - at).toBeGreaterThan(4990)
  expect(owner.texts).toEqual([`${Array.from({ length: 18 }, (_, at) => at + 1).join(', ')}.`])
})

test('a message to someone who blocked the bot is not tried again', async () => {
  const { telegram, owner } = await startBot({ mayRefuse: /blocked by the user/ })
  owner.say('/help')
  owner.room.blocked = true
  await telegram.called('sendMessage', ({ error }) => error)
  owner.room.blocked = false
  await owner.ask('/stop', 'Nothing is running.')
  expect(owner.texts).toEqual(['Nothing is running.'])
})
