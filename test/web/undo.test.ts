import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import {
  button,
  conversation,
  DESKTOP,
  group,
  inChat,
  PHONE,
  send,
  shows,
  test,
} from '../support/browser.ts'
import { scratch } from '../support/gateway.ts'

const EDITS = { POSTERN_TRUST: 'edits' }

test('a receipt’s buttons show, check, undo and apply a turn', async ({ visit }) => {
  const project = scratch({ 'README.md': '' })
  const config = { projects: { site: { source: project, check: 'cat notes.txt' } } }
  const { gateway, page, id } = await inChat(visit, PHONE, { env: EDITS, config })
  const chat = gateway.chat(id)
  await send(page, 'write notes.txt Hello')
  const receipt = group(page, '1 file changed')
  expect(await receipt.getByRole('listitem').innerText()).toMatch(/notes.txt\s+added\s+\+1 −0/)

  await button(receipt, 'Diff').click()
  await shows(page, '+Hello')
  await button(receipt, 'Run checks').click()
  await button(receipt, 'Checks passed').click()
  await receipt.getByText('cat notes.txt').waitFor()

  await button(receipt, 'Undo').click()
  await group(page, '1 file changed · Undone').waitFor()
  expect(await chat.file('notes.txt')).toBeUndefined()
  expect(await receipt.getByRole('button').allInnerTexts()).toEqual(['Checks passed', 'Diff'])
  await button(page, 'Redo').click()
  await button(page, 'Redo').waitFor({ state: 'detached' })
  await button(receipt, 'Undo').waitFor()
  expect(await conversation(page).getByText('Undone', { exact: true }).count()).toBe(0)

  await button(receipt, 'Apply').click()
  await shows(page, "has this chat's work")
  const patch = readdirSync(project).find((name) => name.endsWith('.patch'))
  expect(readFileSync(join(project, patch), 'utf8')).toContain('+Hello')
})

test('Rewind and Fork go back to just before their message', async ({ visit }) => {
  const { gateway, page, id } = await inChat(visit, DESKTOP, { env: EDITS })
  const chat = gateway.chat(id)
  for (const word of ['One', 'Two', 'Three']) await chat.ask(`write notes.txt ${word}`)
  await group(page, '1 file changed').nth(2).waitFor()

  await button(page, 'Fork').nth(2).click()
  await page.waitForURL((url) => !url.pathname.endsWith(id))
  const fork = gateway.chat(page.url().split('/').at(-1))
  await expect.poll(() => fork.file('notes.txt')).toBe('Two\n')
  expect(await chat.file('notes.txt')).toBe('Three\n')

  await page.goBack()
  await group(page, '1 file changed').nth(2).waitFor()
  await button(page, 'Rewind to here').nth(1).click()
  await expect.poll(() => group(page, 'Undone').count()).toBe(2)
  expect(await chat.file('notes.txt')).toBe('One\n')
  expect(await button(page, 'Rewind to here').count()).toBe(1)
})

test('long lists wait behind a button, and an answer far below comes into view', async ({
  visit,
}) => {
  const { gateway, page, id } = await inChat(visit, PHONE)
  const chat = gateway.chat(id)
  await chat.askAndAllow('run seq 2000 > a.txt; for n in $(seq 39); do echo $n > b$n.txt; done')
  const receipt = group(page, '40 files changed')
  await button(receipt, 'Show 32 more files').click()
  expect(await receipt.getByRole('listitem').count()).toBe(40)
  await chat.ask('Hello')

  await button(receipt, 'Diff').click()
  const diff = group(page, 'Changed by')
  const top = async () => (await button(diff, 'Show 28 more files').boundingBox()).y
  await expect.poll(top).toBeLessThan(PHONE.viewport.height)
  await diff.getByRole('button', { name: /^a.txt/ }).click()
  await button(diff, 'Show 1,501 more lines').click()
  await diff.getByText('+2000', { exact: true }).waitFor()
  expect(await diff.locator('[data-sign="+"]').count()).toBe(2000)
})
