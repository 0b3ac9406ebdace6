import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { answerCode, kiroStep, signIn, signInFolder, startKiroGateway } from '../support/kiro.ts'
import { startTelegram } from '../support/telegram.ts'
import { kiroChat, toolsOf } from './support.ts'

const codeIn = (text) => /code is ([\w-]+)\./.exec(text)[1]

test.for(['auto', 'none'])('Identity Center from the page, confined by %s', async (confine) => {
  const gateway = await startKiroGateway({ signedIn: false, env: { POSTERN_CONFINE: confine } })
  const begin = (startUrl, region) => gateway.act('kiro', 'identity-center', { startUrl, region })
  await expect(begin('--help', 'us-east-1')).rejects.toThrow('A start URL looks like')
  await expect(begin('https://acme.awsapps.com/start', 'Ireland')).rejects.toThrow('A region')

  await begin(' acme.awsapps.com/start/#/?tab=accounts ', 'EU-West-1')
  const { link, code } = await kiroStep(gateway, (step) => step.link)
  expect(link.url).toBe(`https://acme.awsapps.com/start/#/device?user_code=${code}`)
  await expect(gateway.act('kiro', 'builder-id')).rejects.toThrow('409')
  answerCode(gateway.userHome, code)
  const { summary } = await kiroStep(gateway, (step) => step.state === 'done')
  expect(summary).toBe('Kiro is signed in as dev@example.com with Identity Center.')
  const stored = readFileSync(join(signInFolder(gateway.userHome), 'data.sqlite3'), 'utf8')
  expect(JSON.parse(stored).region).toBe('eu-west-1')

  expect((await gateway.act('kiro', 'sign-out')).state).toBe('todo')
  expect((await gateway.fetch('/readyz')).status).toBe(503)
})

test('a refused code is reported, and a sign-in with no address shows its output', async () => {
  const gateway = await startKiroGateway({ signedIn: false })
  await gateway.act('kiro', 'builder-id')
  answerCode(gateway.userHome, (await kiroStep(gateway, (step) => step.code)).code, 'refuse')
  const { summary } = await kiroStep(gateway, (step) => step.state === 'problem')
  expect(summary).toBe('The sign-in failed: error: Authorization was denied')

  signIn(gateway.userHome, { loginStuck: 'Retrying the connection' })
  await gateway.act('kiro', 'sign-out')
  await gateway.act('kiro', 'builder-id')
  const { output } = await kiroStep(gateway, (step) => step.output?.includes('Logging in'))
  expect(output).toMatch(/^Retrying the connection\n. Logging in\.\.\.$/)
  expect((await gateway.act('kiro', 'cancel')).state).toBe('todo')
})

test('a key is checked, saved, never shown again, and forgotten on sign-out', async () => {
  const { gateway, chat } = await kiroChat({ signedIn: false })
  await chat.send('say paid')
  await chat.openCard('retry')
  const config = () => readFileSync(join(gateway.state, 'config.json'), 'utf8')
  await expect(gateway.act('kiro', 'key', { key: 'ksk_revoked' })).rejects.toThrow('not accept')
  const step = await gateway.act('kiro', 'key', { key: ' KIRO_API_KEY="ksk_good_key"\r\n' })
  expect(step.summary).toBe('Kiro is signed in with an API key.')
  await chat.until(() => chat.text() === 'paid')
  expect(JSON.parse(config()).kiro.apiKey).toBe('ksk_good_key')
  expect(JSON.stringify(step) + gateway.output).not.toContain('ksk_')
  expect(await chat.command('/logout')).toBe('Kiro is signed out.')
  expect(config()).not.toContain('ksk_')
})

test('/login alone mends an expired sign-in, for an owner in a private chat', async () => {
  const telegram = await startTelegram()
  const { owner, member } = telegram
  const gateway = await startKiroGateway({ env: telegram.env })
  await member.ask('/login', 'Only an owner can sign Kiro in.')
  await member.ask('/logout', 'Only an owner can sign Kiro out.')
  await owner.in(telegram.group()).ask('/login', 'use a private chat')
  await owner.ask('/login ksk_some_key', 'revoke any key')
  await owner.ask('/login', 'To replace that sign-in, send the command again.')

  signIn(gateway.userHome, { expired: true })
  await owner.ask('say mended', /Your session has expired\. .*\/login/)
  expect((await gateway.step('kiro')).summary).toMatch(/has expired/)
  const shown = await owner.ask('/login https://acme.awsapps.com/start us-east-1', 'user_code=')
  answerCode(gateway.userHome, codeIn(shown.text))
  await owner.sees('with Identity Center.', shown)
  await owner.sees(/^mended/, shown)
})

test('a chat that starts during a sign-in does not inherit its terminal', async () => {
  const { gateway, chat } = await kiroChat({ signedIn: false })
  expect(await chat.command('/login')).toContain('user_code=')
  signIn(gateway.userHome)
  await chat.askAndAllow('run ls -l /dev/fd/')
  expect(toolsOf(chat)[0].output).toContain(' 1')
  expect(toolsOf(chat)[0].output).not.toContain('ptmx')
})

test('an expired sign-in that is renewed outside Postern is noticed', async () => {
  const { gateway, chat } = await kiroChat({ knobs: { expired: true } })
  await chat.send('say renewed')
  await chat.openCard('retry')
  expect((await gateway.cli('doctor')).stdout).toMatch(/FAILED Kiro: .*expired.*\n.*Fix: .*\/login/)
  signIn(gateway.userHome)
  await chat.until(() => chat.text() === 'renewed')
})
