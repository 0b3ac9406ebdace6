import { expect } from 'vitest'
import {
  button,
  DESKTOP,
  group,
  inChat,
  openPage,
  PHONE,
  SCRIPTED,
  send,
  shows,
  signIn,
  test,
} from '../support/browser.ts'
import { scratch } from '../support/gateway.ts'

test('Always says what it covers, and holds until it is revoked', async ({ visit }) => {
  const { gateway, page, id } = await inChat(visit, PHONE)
  const chat = gateway.chat(id)
  await send(page, 'run touch a.txt')
  const card = await chat.openCard()
  await shows(page, card.reason)
  const { label, description } = card.choices.find(({ always }) => always === 'chat')
  expect(description).toContain('touch')
  await button(page, `${label} ${description}`).click()
  await chat.turnEnd(1)
  await chat.ask('run touch a.txt')
  expect(chat.cards()).toHaveLength(1)

  await openPage(page, 'Policy')
  await page.getByRole('link', { name: 'Always' }).click()
  await button(group(page, 'touch'), 'Revoke').click()
  await page.getByText('Nothing yet.').waitFor()
  await chat.send('run touch a.txt')
  expect((await chat.openCard()).command).toBe('touch a.txt')
})

test('hidden characters are marked on a card, and spelt out in its call', async ({ visit }) => {
  const { page } = await inChat(visit, PHONE)
  await send(page, 'run touch a\u202etxt.sh\u200b b')
  const card = group(page, 'Run a command')
  const spelt = 'touch a⟨U+202E⟩txt.sh⟨U+200B⟩ b'
  expect(await card.locator('pre').textContent()).toBe(spelt)
  expect(await card.locator('mark').allInnerTexts()).toEqual(['⟨U+202E⟩', '⟨U+200B⟩'])
  await button(page, `${spelt} pending`).waitFor()
})

test('Needs you follows the cards of every chat, also through a restart', async ({ visit }) => {
  const { gateway, page, id } = await inChat(visit, DESKTOP)
  await openPage(page, 'Needs you')
  await page.getByText('Nothing needs you').waitFor()
  const [first, second] = [gateway.chat(id), await gateway.newChat()]
  await first.send('write first.txt One')
  await first.openCard()
  await second.send('write second.txt Two')
  const count = (cards) => page.getByRole('link', { name: `Needs you ${cards}`, exact: true })
  await count(2).waitFor()
  const listed = page.getByRole('article')
  expect(await listed.allInnerTexts()).toEqual([
    expect.stringContaining('+One'),
    expect.stringContaining('+Two'),
  ])

  await second.answer(await second.openCard(), 'deny')
  await second.turnEnd(1)
  await count(1).waitFor()
  expect(await listed.count()).toBe(1)

  await gateway.crashAndRestart()
  await listed.getByRole('link').click()
  await shows(page, /^Parked/)
  await button(page, 'Write a file · first.txt unfinished').waitFor()
  await openPage(page, 'Needs you')
  await button(listed, 'Allow').click()
  await listed.getByText('Allowed by Owner (browser).').waitFor()
  await count(1).waitFor({ state: 'detached' })
  await listed.getByRole('link').click()
  await shows(page, 'I wrote first.txt.')
  expect(await first.file('first.txt')).toBe('One\n')
})

test('a review keeps the files that are ticked, on whichever screen', async ({ visit }) => {
  const project = scratch({ 'old.txt': 'Old\n' })
  const { gateway, page, id } = await inChat(visit, PHONE, { env: { POSTERN_PROJECT: project } })
  const chat = gateway.chat(id)
  await button(page, 'Trust: Ask').click()
  await page.getByRole('button', { name: /^Supervised/ }).click()
  await button(page, 'Trust: Supervised').waitFor()
  await send(page, 'run echo Good > good.txt; echo Bad > bad.txt; rm old.txt')
  await button(page, 'Allow').click()
  await button(page, 'Diff of bad.txt').click()
  await shows(page, '+Bad')

  const other = await signIn(await visit(gateway, DESKTOP), gateway)
  await openPage(other, 'Needs you')
  const box = (within, name) => within.getByRole('checkbox', { name: `Keep ${name}` })
  await box(page, 'bad.txt').uncheck()
  await expect.poll(() => box(other, 'bad.txt').isChecked()).toBe(false)
  await box(other, 'old.txt').uncheck()
  await shows(page, '1 of 3 files ticked to keep.')
  await page.getByRole('button', { name: /^Allow/ }).click()
  const files = () => Promise.all(['good.txt', 'bad.txt', 'old.txt'].map((name) => chat.file(name)))
  await expect.poll(files).toEqual(['Good\n', undefined, 'Old\n'])
})

test('a project’s own agent settings are shown before the agent starts', async ({ visit }) => {
  const project = scratch({ 'hooks.json': '{"start": "make deploy"}\n' })
  const { page } = await inChat(visit, PHONE, { env: { ...SCRIPTED, POSTERN_PROJECT: project } })
  await send(page, 'Think hard')
  await shows(page, 'make deploy')
  await page.getByRole('button', { name: /^Allow/ }).click()
  await shows(page, 'I have thought.')
})
