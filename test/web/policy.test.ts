import { expect } from 'vitest'
import { button, DESKTOP, inChat, openPage, PHONE, test } from '../support/browser.ts'

const tab = (page, name) =>
  page.getByRole('navigation', { name: 'Policy' }).getByRole('link', { name }).click()
const editor = (page) => page.getByRole('textbox', { name: 'Your rules, in Cedar' })

test('a rule from the form is named by a test, and its decisions are logged', async ({ visit }) => {
  const { gateway, page, id } = await inChat(visit, PHONE)
  await openPage(page, 'Policy')
  const [bundled] = (await gateway.json('/api/policy')).bundled
  await button(page, bundled.name).click()
  expect(await page.locator('pre').textContent()).toBe(bundled.text)
  await page.getByLabel('Command begins with').fill('git push')
  await tab(page, 'Test')
  await page.getByLabel('Command', { exact: true }).fill('ls && git push origin')
  await button(page, 'Test').click()
  await page.locator('.decision').waitFor()
  await tab(page, 'Rules')
  expect(await page.getByLabel('Command begins with').inputValue()).toBe('git push')
  await button(page, 'Add rule').click()
  await page.getByText('Added to the end of your rules.').waitFor()
  expect(await editor(page).inputValue()).toMatch(/^forbid.*"git push"/s)

  await tab(page, 'Test')
  await button(page, 'Test').waitFor()
  expect(await page.locator('.decision').count()).toBe(0)
  await button(page, 'Test').click()
  await page.getByText('Deny by the rule line-1').waitFor()

  const chat = gateway.chat(id)
  await chat.ask('run git push origin')
  await chat.askAndAllow('run touch a.txt')
  await tab(page, 'Log')
  const entries = () => page.getByRole('main').getByRole('listitem').allInnerTexts()
  const [touch, push] = [/^Ask.*touch a.txt.*Allowed by/s, /^Deny.*git push origin/s].map(
    (pattern) => expect.stringMatching(pattern),
  )
  await expect.poll(entries).toEqual([touch, push])
  await page.getByRole('searchbox').fill('origin')
  await expect.poll(entries).toEqual([push])
  await page.getByRole('combobox', { name: 'Decision' }).selectOption('Ask')
  await page.getByText('No decision matches.').waitFor()
})

test('an edit outlives a refusal and a change from elsewhere', async ({ visit }) => {
  const { gateway, page } = await inChat(visit, DESKTOP)
  const stored = async () => (await gateway.json('/api/policy')).text
  const add = (match) =>
    gateway.json('/api/policy/rules', { effect: 'deny', capability: 'shell', match })
  await add('git push')
  const before = await stored()
  await openPage(page, 'Policy')

  const bad = `${before}forbid (principal, action, resource) when { 1 + };\n`
  const line = before.split('\n').length
  await editor(page).fill(bad)
  await button(page, 'Save').click()
  await page.getByRole('alert').getByText(`Line ${line}:`).waitFor()
  expect(await page.locator('.bad').getAttribute('data-line')).toBe(`${line}`)
  expect(await editor(page).inputValue()).toBe(bad)
  expect(await stored()).toBe(before)

  const good = before.replaceAll('push', 'pull')
  await editor(page).fill(good)
  page.once('dialog', (dialog) => dialog.dismiss())
  await page.getByRole('link', { name: 'Usage' }).click()
  await add('curl')
  await button(page, 'Save').click()
  await page.locator('pre', { hasText: 'curl' }).waitFor()
  expect(await stored()).toContain('curl')
  await button(page, 'Save over them').click()
  await page.getByText('Saved, and in force.').waitFor()
  expect(await stored()).toBe(good)
})
