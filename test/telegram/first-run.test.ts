import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startGateway } from '../support/gateway.ts'
import { startBot, startTelegram } from '../support/telegram.ts'

test('a pasted token is checked, and its link makes one owner, with no restart', async () => {
  const telegram = await startTelegram({ mayRefuse: /^getMe: Unauthorized/ })
  const gateway = await startGateway({ env: { POSTERN_TELEGRAM_API_URL: telegram.url } })
  expect((await gateway.cli('greet')).stdout).toMatch(/sign-in#[^]*You can add .*Telegram, Slack/)
  const paste = (token) => gateway.act('telegram', 'token', { token })
  await expect(paste('123456')).rejects.toThrow(/not a whole bot token/)
  await expect(paste(`${telegram.token}x`)).rejects.toThrow(
    /400: Telegram does not know the bot token/,
  )

  const step = await paste(`\ufeffUse this token:\r\n"${telegram.token}" \r\nKeep it safe.`)
  const [, code] = /^https:\/\/t\.me\/postern_bot\?start=(\w+)$/.exec(step.link.url)
  await telegram.owner.ask(`/start ${code}`, 'You are an owner now')
  await telegram.stranger.ask(`/start ${code}`, 'wrong, used or too old')
  await telegram.stranger.ask('hello', 'Your id is telegram:99')
  await telegram.owner.ask('hello', 'demo agent')
  expect(await gateway.step('telegram')).toMatchObject({
    state: 'done',
    details: ['Owners: telegram:42'],
  })

  const config = join(gateway.state, 'config.json')
  expect(statSync(config).mode & 0o777).toBe(0o600)
  expect(readFileSync(config, 'utf8')).toContain(telegram.token)
  const audit = (await gateway.cli('audit')).stdout
  expect(audit).toMatch(/telegram\.connected[^]*"owner\.added","by":"telegram:42"/)
  const shown = JSON.stringify([
    await gateway.json('/api/setup'),
    await gateway.json('/api/status'),
  ])
  expect(shown + audit + gateway.output).not.toContain(telegram.token.split(':')[1])

  expect((await gateway.act('telegram', 'forget')).state).toBe('todo')
  expect(readFileSync(config, 'utf8')).not.toContain(telegram.token)
})

test('`postern pair` adds an owner beside those in the environment, but never from a group', async () => {
  const { telegram, gateway, stranger, owner } = await startBot()
  const newCode = async () => /\/pair \w+/.exec((await gateway.cli('pair')).stdout)[0]
  const seen = await newCode()
  await stranger.in(telegram.group()).ask(seen, 'only in a private chat')
  await stranger.ask(seen, 'wrong, used or too old')
  await stranger.ask((await newCode()).toUpperCase(), 'You are an owner now')
  await owner.ask('/project', 'no projects yet')
  expect((await gateway.step('telegram')).actions).toEqual([])
})
