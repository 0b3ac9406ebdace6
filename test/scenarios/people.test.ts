import { expect, test } from 'vitest'
import { startBot } from '../support/telegram.ts'

test('a code lets a member in, an owner grants and takes back approving, and removes them', async () => {
  const { gateway, telegram, owner, member, stranger } = await startBot({ rateLimits: false })
  await member.ask('/invite', 'Only an owner')
  await owner.in(telegram.group()).ask('/invite', 'in private')
  const [code] = /\/pair \w+/.exec((await owner.ask('/invite', '/pair')).text)
  await stranger.ask(code, 'You are a member now')

  const card = await stranger.card('Allow', stranger.say('write a.txt'))
  expect(await stranger.press(card, 'Allow')).toMatch(/Only an owner/)
  const { rows } = await gateway.act('people', 'grant telegram:99')
  expect(rows.at(-1)).toMatchObject({
    title: 'Stranger (telegram:99)',
    text: 'member who may approve',
  })
  expect(await stranger.press(card, 'Allow')).toBe('Allowed by Stranger.')
  await stranger.ask('/project', 'Only an owner')

  await gateway.act('people', 'revoke telegram:99')
  await gateway.crashAndRestart()
  const next = await stranger.card('Allow', stranger.say('write b.txt'))
  expect(await stranger.press(next, 'Allow')).toMatch(/Only an owner/)
  await gateway.act('people', 'remove telegram:99')
  expect(await stranger.press(next, 'Deny')).toMatch(/Your id is/)
  await expect(gateway.act('people', 'remove telegram:42')).rejects.toThrow(/no longer on offer/)
  expect((await gateway.cli('audit')).stdout).toMatch(
    /member\.added[^]*approval\.granted[^]*person\.removed/,
  )
})

test('a code from the set-up page can carry the right to approve, and lowers nobody', async () => {
  const { gateway, owner, member } = await startBot({ rateLimits: false })
  const invite = async () => (await gateway.act('people', 'invite-approver')).code
  await member.ask(await invite(), 'You are a member who may approve now')
  expect((await gateway.step('people')).code).toBeUndefined()
  await owner.ask(await invite(), 'You are an owner now')
})
