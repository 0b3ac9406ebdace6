import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { received, startKiroGateway } from '../support/kiro.ts'
import { startProxy } from '../support/proxy.ts'
import { startKiroBot, startTelegram } from '../support/telegram.ts'

const PNG = Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), randomBytes(100_000)])

test('row 10: a photo comes in at its largest and goes back whole, all through the proxy', async () => {
  const telegram = await startTelegram()
  const proxy = await startProxy({ 'bot.test': telegram.url })
  const env = { ...telegram.env, ...proxy.env, POSTERN_TELEGRAM_API_URL: 'https://bot.test' }
  const gateway = await startKiroGateway({ env, files: { 'naïve; shot.png': PNG } })
  const { owner } = telegram
  owner.attach('what is this', { kind: 'photo', content: PNG })
  owner.say('/get naïve; shot.png')
  await owner.sees('You said')
  const [{ params }] = received(gateway.userHome, 'session/prompt')
  const [, path] = /Attached file: ([^"]+)/.exec(JSON.stringify(params))
  expect(readFileSync(path).equals(PNG)).toBe(true)
  expect(JSON.stringify(params)).not.toContain(telegram.token)

  expect((await owner.sees(({ file }) => file)).silent).toBe(true)
  expect(owner.files.map(({ name, content }) => [name, content.equals(PNG)])).toEqual([
    ['naïve_shot.png', true],
  ])
  expect(proxy.requests.join()).toMatch(/\/file\/bot/)
  expect(proxy.requests.join()).toMatch(/sendDocument/)
})

test('a file that cannot come is answered with the reason, and never the token', async () => {
  const bot = await startKiroBot({ privacy: false, mayRefuse: /too big/ })
  const { telegram, gateway, owner, member } = bot
  const large = { name: 'dump.sql', content: Buffer.alloc(20 * 2 ** 20 + 1) }
  // Telegram need not give a file's size.
  member.send({ document: { ...telegram.files.add(large.content), file_size: undefined } })
  void telegram.fail('download', 'reset')
  owner.attach('read it', { name: 'a.txt', type: 'text/plain', content: 'a' })
  const speaker = owner.in(telegram.group())
  speaker.attach('@postern_bot', { voice: true, type: 'audio/ogg', content: 'a' })
  await Promise.all([
    member.sees('no file of over 20 MiB'),
    owner.sees('cannot be reached'),
    speaker.sees('need a transcription service'),
  ])
  expect(owner.screen() + gateway.output).not.toContain(telegram.token.split(':')[1])
})

test('an upload that fails holds up no message, and is tried again', async () => {
  const source = 'https://acmecorp@127.0.0.1:1/site'
  const env = { POSTERN_PROJECTS: JSON.stringify({ site: { source } }) }
  const files = { '__init__.py': 'import acmecorp' }
  const { telegram, owner } = await startKiroBot({ env, files, rateLimits: false })
  const failed = telegram.fail('sendDocument', 'reset', { times: 2 })
  await owner.ask('/new')
  owner.say('/get __init__.py')
  await telegram.called('sendDocument')
  await owner.ask('/status', 'Workspace')
  expect(owner.files).toEqual([])
  await failed
  await expect
    .poll(() => owner.files.map(({ name, content }) => [name, String(content)]))
    .toEqual(Object.entries(files))
})
