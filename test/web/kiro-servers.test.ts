import { expect } from 'vitest'
import {
  button,
  composer,
  DESKTOP,
  group,
  PHONE,
  signIn,
  test,
  violations,
} from '../support/browser.ts'
import { scratch } from '../support/gateway.ts'
import { startKiroGateway } from '../support/kiro.ts'
import { consent, notes, remote, SERVERS } from '../support/mcp.ts'

const panel = (page, name) => page.getByRole('region', { name, exact: true })

async function openKiro(visit, size, files = {}) {
  const gateway = await startKiroGateway({ userHome: scratch(files) })
  const page = await signIn(await visit(gateway, size), gateway)
  await page.goto('/kiro')
  return { gateway, page }
}

test('on a phone, a remote server is added and signed in to', async ({ visit }) => {
  const [wiki, { page }] = await Promise.all([remote(), openKiro(visit, PHONE)])
  await page.getByLabel('From').selectOption('An address')
  await page.getByLabel('Name').fill('wiki')
  await page.getByRole('textbox', { name: 'Address' }).fill(wiki.url)
  await page.getByRole('link', { name: 'Instructions' }).click()
  await page.getByLabel('What Kiro should always know').waitFor()
  await page.getByRole('link', { name: 'Servers' }).click()
  expect(await page.getByLabel('Name').inputValue()).toBe('wiki')
  await button(page, 'Add').click()
  await button(page, 'Sign in').click()
  const link = await page.getByRole('link', { name: 'Sign in at 127.0.0.1' }).getAttribute('href')
  await page.getByLabel('That page’s address').fill(await consent(link))
  expect(await violations(page)).toEqual([])
  await button(page, 'Finish').click()
  await panel(page, 'wiki').getByText('Connected').waitFor()

  await button(page, '1 tool · 1 prompt · 1 resource').click()
  await button(group(page, 'Index'), 'Open').click()
  await page.getByText('<b>Two</b> notes').waitFor()
  await button(page, 'Cancel').click()
  await button(group(page, 'Summarise a topic'), 'Open').click()
  await page.getByRole('dialog').getByLabel('topic').fill('tea')
  await button(page, 'Use in a new chat').click()
  await expect.poll(() => composer(page).inputValue()).toBe('Summarise my notes on tea')
})

test('a pasted server is mended, approved and removed, and instructions are kept', async ({
  visit,
}) => {
  const { gateway, page } = await openKiro(visit, DESKTOP, {
    '.kiro/settings/mcp.json': JSON.stringify({ mcpServers: { mine: notes() } }),
    '.kiro/steering/style.md': 'Be brief.',
  })
  await page.getByRole('textbox', { name: 'JSON' }).fill('{"notes": {"command" "node"}}')
  await button(page, 'Add').click()
  await page.getByText('colon expected at line 1, column 22').waitFor()
  await page
    .getByRole('textbox', { name: 'JSON' })
    .fill(`"notes": ${JSON.stringify(notes('${KEY}'))},`)
  await button(page, 'Add').click()
  const server = panel(page, 'notes')
  await server.getByText('Chats have no value for ${KEY}').waitFor()
  await server.getByText('Failed').waitFor()
  await button(server, 'Edit').click()
  expect(await server.getByLabel('Variables').inputValue()).toBe('NOTES_KEY=••••••••')
  expect(await violations(page)).toEqual([])
  await server.getByLabel('Variables').fill('export NOTES_KEY="key-of-ada"')
  await button(server, 'Save').click()
  await server.getByText('Connected').waitFor()
  await server.getByLabel('Run its tools without asking').check()
  await expect.poll(async () => (await gateway.json('/api/policy')).text).toContain('"notes"')
  await button(server, 'Remove').click()
  await button(page.getByRole('dialog'), 'Remove').click()
  await server.waitFor({ state: 'detached' })
  expect((await gateway.json(SERVERS)).servers).toMatchObject([{ name: 'mine' }])

  await page.getByRole('link', { name: 'Instructions' }).click()
  await page.getByText('steering (1 file)').waitFor()
  await page.getByLabel('What Kiro should always know').fill('Answer in French.')
  await gateway.call('PUT /api/kiro/instructions', { text: 'From elsewhere' })
  await button(page, 'Save').click()
  await page.locator('pre', { hasText: 'From elsewhere' }).waitFor()
  await button(page, 'Save over them').click()
  await page.getByText('Saved, for every chat.').waitFor()
  expect((await gateway.json('/api/kiro/instructions')).text).toBe('Answer in French.')
})
