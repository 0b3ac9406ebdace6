// What happens just past the limits of docs/limits.md that no feature's own test reaches.
import { once } from 'node:events'
import { request } from 'node:http'
import { json } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { startGateway } from '../support/gateway.ts'
import { startPuppetGateway } from '../support/puppet.ts'

const MiB = 2 ** 20
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth)

test('a large body is refused before it is sent, and a deep one, a frame and settings too', async () => {
  const gateway = await startGateway()
  const chat = await gateway.newChat()
  const post = (bytes) =>
    request(`${gateway.url}/api/chats/${chat.id}/messages`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${gateway.token}`,
        'content-type': 'application/json',
        'content-length': bytes,
      },
    })
  const answerTo = async (sent) => {
    const [response] = await once(sent, 'response')
    return { status: response.statusCode, ...(await json(response)) }
  }
  const large = post(MiB + 1)
  large.flushHeaders()
  expect(await answerTo(large)).toEqual({ status: 413, error: 'A body can be 1 MiB at most.' })
  large.destroy()

  const deep = `{"text":${nested(400_000)}}`
  expect(await answerTo(post(deep.length).end(deep))).toMatchObject({ status: 400 })

  const socket = gateway.socket('/api/events')
  await once(socket, 'open')
  socket.send('x'.repeat(MiB + 1))
  expect((await once(socket, 'close'))[0]).toBe(1009)

  gateway.writeConfig(`{"owners":${nested(100_000)}}`)
  await gateway.logged(/config\.json is nested too deeply/)
  expect((await chat.ask('list')).outcome).toBe('done')
})

test('the 101st waiting message is refused, and the others stay', async () => {
  const gateway = await startPuppetGateway()
  const chat = await gateway.newChat()
  await chat.send(`say('busy'); await cancelled`)
  await chat.until(() => chat.text())
  for (let sent = 0; sent < 100; sent++) await chat.send(`say('${sent}')`)
  await expect(chat.send('One more')).rejects.toThrow(/429: 100 messages are waiting/)
  await chat.until(() => chat.transcript.waiting.length === 100)
})

test('deep arguments take no more room than they came in, and a 51st card is refused', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  await chat.send(`say('')
    const rawInput = { deep: JSON.parse('${nested(2000)}') }
    update({ sessionUpdate: 'tool_call', toolCallId: 'deep', kind: 'other', rawInput })
    say(await Promise.race(Array.from({ length: 51 }, (_, n) => ask('make ' + n))))
    await cancelled`)
  await chat.until(() => chat.text())
  expect(chat.items('tool')[0].tool.input).toBe(`{"deep":${nested(2000)}}`)
  expect(chat.text()).not.toBe('yes')
  expect(chat.cards()).toHaveLength(50)
  expect(chat.notices().join()).toContain('has 50 cards open')
})
