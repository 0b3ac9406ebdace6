import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PER_MINUTE } from '../../plugins/slack/budget.ts'
import { manifest } from '../../plugins/slack/manifest.ts'
import { methods } from '../stand-ins/slack/methods.ts'
import { EVENT_SCOPES } from '../stand-ins/slack/server.ts'
import { ROOT, startGateway } from '../support/gateway.ts'
import { startSlack } from '../support/slack.ts'

test('pasted tokens are checked, and the line on the page makes one owner', async () => {
  const slack = await startSlack({ rateLimits: false, mayRefuse: /invalid_auth/ })
  const { botToken, appToken, owner, stranger } = slack
  const gateway = await startGateway({ env: { POSTERN_SLACK_API_URL: `${slack.url}/api/` } })
  const { link } = await gateway.step('slack')
  expect(JSON.parse(new URL(link.url).searchParams.get('manifest_json'))).toEqual(manifest)

  const paste = (bot, app) => gateway.act('slack', 'tokens', { botToken: bot, appToken: app })
  await expect(paste(botToken, 'secret')).rejects.toThrow(/begins with xapp-/)
  await expect(paste(`${botToken}x`, appToken)).rejects.toThrow(/400: .* the bot token/)
  await expect(paste(botToken, `${appToken}x`)).rejects.toThrow(/400: .* the app-level token/)
  const { code } = await paste(`"${appToken}"\r\n`, `\ufeff${botToken}`)
  expect(code).toMatch(/^!pair \w+$/)
  await owner.ask(code, 'You are an owner now')
  await stranger.ask(code, 'wrong, used or too old')
  expect(await gateway.step('slack')).toMatchObject({ state: 'done' })
  const doctor = (await gateway.cli('doctor')).stdout
  expect(doctor).toMatch(/ok +Slack: The tokens are those of @postern/)
  const shown = JSON.stringify(await gateway.json('/api/setup')) + doctor + gateway.output
  expect(shown).not.toMatch(/x(oxb|app)-stand-in/)

  expect((await gateway.act('slack', 'forget')).state).toBe('todo')
  await expect.poll(() => slack.socket.connections).toEqual([])
  expect(readFileSync(join(gateway.state, 'config.json'), 'utf8')).not.toContain('stand-in')
})

test('one token alone names the other', async () => {
  const gateway = await startGateway({
    env: { SLACK_BOT_TOKEN: 'xoxb-alone', POSTERN_SLACK_API_URL: 'http://127.0.0.1:1/api/' },
  })
  expect((await gateway.step('slack')).summary).toContain('SLACK_APP_TOKEN is not set')
})

test('the manifest asks for the events and scopes that the code uses, and no others', () => {
  const source = globSync(join(ROOT, 'plugins/slack/*.ts'))
    .map((file) => readFileSync(file, 'utf8'))
    .join('\n')
  const found = (pattern) => new Set([...source.matchAll(pattern)].map(([, name]) => name))
  const called = found(/\.call\(\s*'([\w.]+)'/g)
  expect(called).toEqual(new Set(Object.keys(PER_MINUTE)))

  const events = manifest.settings.event_subscriptions.bot_events
  const handled = found(/event\.type [!=]== '(\w+)'/g)
  expect(new Set(events.map((name) => name.split('.')[0]))).toEqual(handled)

  const needed = [
    ...[...called].flatMap((method) => methods[method].scope ?? []),
    ...events.map((name) => EVENT_SCOPES[name]),
    // For downloads, which are no method.
    'files:read',
  ]
  expect(new Set(manifest.oauth_config.scopes.bot)).toEqual(new Set(needed))
})
