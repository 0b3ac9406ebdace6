import { expect, test } from 'vitest'
import { tooManyRequests } from '../stand-ins/telegram/errors.ts'
import { startBot } from '../support/telegram.ts'

test('row 5: after a 429 that chat gets nothing until the wait ends, and then the whole answer', async () => {
  const { telegram, owner, member } = await startBot()
  const when = ({ text }) => text.includes('2,')
  const limited = telegram.fail('sendMessageDraft', tooManyRequests(3), { when })
  owner.say('count 8')
  const { at } = await limited
  await member.ask('/help')
  await owner.sees('8.')
  const later = telegram.calls.filter((call) => call.at > at && Number(call.params.chat_id) === 42)
  expect(later[0].at - at).toBeGreaterThan(2990)
  expect(owner.texts).toEqual(['1, 2, 3, 4, 5, 6, 7, 8.'])
})

test('forty places are answered at once without a 429', async () => {
  const ids = Array.from({ length: 40 }, (_, position) => 100 + position)
  const env = { POSTERN_MEMBERS: ids.map((id) => `telegram:${id}`).join() }
  const { telegram } = await startBot({ env })
  await Promise.all(ids.map((id) => telegram.user(id, 'Member').ask('/stop', 'Nothing')))
  expect(telegram.refused).toEqual([])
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
