import { expect, test } from 'vitest'
import { startKiroGateway } from '../support/kiro.ts'

test('a message for later lets one that steers pass, and /retry repeats what joined', async () => {
  const gateway = await startKiroGateway({ files: { 'a.txt': 'a' } })
  const chat = await gateway.newChat()
  await chat.send('await-steer\nread a.txt')
  await chat.until(() => chat.transcript.turn)
  await chat.send('say afterwards', { later: true })
  expect(await chat.ask('say now')).toMatchObject({ turn: 1 })
  await chat.turnEnd(2)
  expect(chat.text(2)).toContain('afterwards')

  await chat.send('/retry 1')
  await chat.until(() => chat.transcript.turn?.number === 3)
  expect(chat.items('prompt').at(-1).text).toBe('await-steer\nread a.txt\n\nsay now')
})
