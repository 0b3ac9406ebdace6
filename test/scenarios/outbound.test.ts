// The hosts here are made up, so that nothing can reach them except through the proxy.
import { expect, test } from 'vitest'
import { Gateway, startGateway } from '../support/gateway.ts'
import { startProxy } from '../support/proxy.ts'
import { chatOn, sh } from '../support/puppet.ts'
import { startTelegram } from '../support/telegram.ts'

test.for(['https', 'http'])(
  'every call to Telegram goes through the proxy (%s)',
  async (scheme) => {
    const telegram = await startTelegram()
    const proxy = await startProxy({ 'bot.test': telegram.url })
    const env = { ...telegram.env, ...proxy.env, POSTERN_TELEGRAM_API_URL: `${scheme}://bot.test` }
    const gateway = await startGateway({ env })
    await telegram.owner.ask('/help')
    expect((await gateway.cli('doctor')).stdout).toMatch(/ok +Proxy: 127[^]*ok +Telegram: /)
    await gateway.stop()
    await expect.poll(() => proxy.requests.length - telegram.calls.length).toBe(0)
  },
)

test('NO_PROXY is obeyed, and a workspace gets the proxy and its certificate', async () => {
  const telegram = await startTelegram({ mayRefuse: /Not Found/ })
  const proxy = await startProxy({ 'bot.test': telegram.url })
  const chat = await chatOn('', { ...telegram.env, ...proxy.env, NODE_USE_ENV_PROXY: '1' })
  await telegram.owner.ask('/help')
  expect(proxy.requests).toEqual([])
  await sh(chat, `node -e 'fetch("https://bot.test/from-a-chat")'`)
  expect(proxy.requests).toEqual(['bot.test/from-a-chat'])
})

test.for([
  [
    'Blocked by network policy: domain bot.test:443',
    /blocks bot\.test\. .*sbx policy allow network --sandbox box bot\.test/,
  ],
  ['Blocked by local rule for bot.test', /blocks bot\.test\. A deny rule beats any allow/],
  ['Blocked by org policy', /blocks bot\.test\. Only your organisation/],
])('a block is reported as one: %s', async ([words, report]) => {
  const proxy = await startProxy({ 'bot.test': words })
  const bot = { TELEGRAM_BOT_TOKEN: '1:hush-hush', POSTERN_TELEGRAM_API_URL: 'https://bot.test' }
  const gateway = await startGateway({ env: { ...bot, ...proxy.env, SANDBOX_NAME: 'box' } })
  await gateway.logged(report)
  expect((await gateway.step('telegram')).summary).toMatch(report)
  expect(gateway.output).not.toContain('hush-hush')
})

test('an unknown certificate and a malformed proxy address each name their cure', async () => {
  const proxy = await startProxy({ 'bot.test': 'never reached' })
  const bot = { TELEGRAM_BOT_TOKEN: '1:x', POSTERN_TELEGRAM_API_URL: 'https://bot.test' }
  const gateway = await startGateway({ env: { ...bot, ...proxy.env, NODE_EXTRA_CA_CERTS: '' } })
  await gateway.logged(/bot\.test cannot be reached .*point NODE_EXTRA_CA_CERTS/)
  await expect(new Gateway({ env: { HTTPS_PROXY: 'not an address' } }).start()).rejects.toThrow(
    /postern: HTTP_PROXY or HTTPS_PROXY is not an address/,
  )
})

test('a block of a git address is reported as one too', async () => {
  const proxy = await startProxy({ 'other.test': 'unused' })
  const env = { ...proxy.env, http_proxy: proxy.env.HTTP_PROXY, SANDBOX_NAME: 'box' }
  const adding = (await startGateway({ env })).act('projects', 'add', {
    source: 'http://git.test/a',
  })
  await expect(adding).rejects.toThrow('sbx policy allow network --sandbox box git.test')
})
