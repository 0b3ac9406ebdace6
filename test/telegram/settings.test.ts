import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { startGateway } from '../support/gateway.ts'
import { startTelegram } from '../support/telegram.ts'

const owners = ['telegram:42']

/** A forwarding proxy that lists what it is asked for, and opens no tunnel. */
async function startProxy() {
  const asked = []
  const server = createServer((incoming, response) => {
    asked.push(incoming.url)
    const { method, headers } = incoming
    const onward = request(incoming.url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
    incoming.pipe(onward).on('error', () => response.destroy())
  }).on('connect', ({ url }, socket) => {
    asked.push(`CONNECT ${url}`)
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return { asked, url: `http://127.0.0.1:${server.address().port}` }
}

test('a wrong token stops only this plugin, and a right one in config.json starts it', async () => {
  const telegram = await startTelegram({ mayRefuse: /^getMe: Unauthorized/ })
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
  expect(telegram.refused).toHaveLength(1)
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

test('calls go through the proxy, unless NO_PROXY names the host', async () => {
  const [proxy, telegram] = [await startProxy(), await startTelegram()]
  const env = { ...telegram.env, HTTP_PROXY: proxy.url }
  const gateway = await startGateway({ env })
  await telegram.owner.ask('/help')
  await gateway.stop()
  expect(proxy.asked.length).toBeGreaterThanOrEqual(telegram.calls.length)

  const direct = await startTelegram()
  await startGateway({ env: { ...env, ...direct.env, NO_PROXY: '127.0.0.1' } })
  await direct.owner.ask('/help')
  expect(proxy.asked.filter((url) => url.startsWith(direct.url))).toEqual([])
})

test('an https address is asked of the proxy as a tunnel', async () => {
  const [proxy, telegram] = [await startProxy(), await startTelegram()]
  const { host } = new URL(telegram.url)
  const env = { HTTPS_PROXY: proxy.url, POSTERN_TELEGRAM_API_URL: `https://${host}` }
  const gateway = await startGateway({ env: { ...telegram.env, ...env } })
  await gateway.logged(/cannot be reached \(ERR_PROXY_TUNNEL\)/)
  expect(proxy.asked[0]).toBe(`CONNECT ${host}`)
})
