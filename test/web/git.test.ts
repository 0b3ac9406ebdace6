import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import {
  button,
  DESKTOP,
  group,
  inChat,
  PHONE,
  SIZES,
  test,
  violations,
} from '../support/browser.ts'
import { scratch, writeFiles } from '../support/gateway.ts'
import { git, repository } from '../support/git.ts'
import { openGate, PUPPET } from '../support/puppet.ts'
import { commitFiles, handleOf } from '../support/repository-chat.ts'

async function inPanel(visit, size, project) {
  const env = { POSTERN_PLUGINS: PUPPET, POSTERN_AGENT: 'puppet', POSTERN_PROJECT: project }
  const { gateway, page, id } = await inChat(visit, size, { env })
  const handle = await handleOf(gateway.chat(id))
  await page.goto(`/chats/${id}?panel=git`)
  const list = (name) => page.getByRole('region', { name, exact: true })
  return { ...handle, gateway, page, list, dialog: page.getByRole('dialog') }
}

async function expectAccessible(page) {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme })
    expect(await violations(page)).toEqual([])
  }
}

test.for(SIZES)(
  'stage, discard, commit with a draft, branch and push (%s)',
  async ([, size], { visit }) => {
    const project = repository({ 'a.txt': 'one\n', 'b.txt': 'b\n' })
    const { page, folder, list, dialog, sh } = await inPanel(visit, size, project)
    await page.getByText('Nothing has changed').waitFor()
    writeFiles(folder, { 'a.txt': 'two\n', 'b.txt': 'oops\n', 'resume.js': 'say("Count to two")' })
    await button(page, 'Refresh').click()
    await button(group(list('Not staged'), 'a.txt'), 'Stage').click()
    await button(list('Staged'), 'a.txt').click()
    await list('Staged').getByText('two').waitFor()
    await expectAccessible(page)

    await button(group(page, 'b.txt'), 'Discard').click()
    await button(dialog, 'Cancel').click()
    expect(sh('cat b.txt')).toBe('oops\n')
    await button(group(page, 'b.txt'), 'Discard').click()
    await button(dialog, 'Discard').click()
    await dialog.waitFor({ state: 'detached' })
    expect(sh('cat b.txt')).toBe('b\n')

    await button(page, 'Ask the agent for a draft').click()
    const message = page.getByRole('textbox', { name: 'Commit message' })
    await expect.poll(() => message.inputValue()).toBe('Count to two')
    await page.reload()
    await button(page, 'Commit').click()
    await page.getByText('Committed “Count to two”').waitFor()
    await button(page, 'Log').click()
    await page.getByRole('list', { name: 'Commits' }).getByText('Count to two').waitFor()

    await page.getByTitle('Branches').click()
    await button(dialog, 'Switch to main').waitFor()
    await expectAccessible(page)
    await dialog.getByRole('textbox').fill('counting')
    await button(dialog, 'Create').click()
    await button(page, 'counting').waitFor()
    await button(page, 'Push').click()
    await dialog.getByRole('textbox').fill('main')
    await button(dialog, 'Push').click()
    await dialog.getByText('main is checked out in the project').waitFor()
    await dialog.getByRole('textbox').fill('counting')
    await button(dialog, 'Push').click()
    await page.getByText('branch counting has these commits').waitFor()
    expect(git(project, 'show', 'counting:a.txt')).toBe('two\n')
    expect(readFileSync(join(project, 'a.txt'), 'utf8')).toBe('one\n')
  },
)

test.for(SIZES)(
  'a pull’s conflicts are resolved by hunk, and whole (%s)',
  async ([, size], { visit }) => {
    const text = (top, end) => `${top}\r\n${'same\r\n'.repeat(8)}${end}\r\n`
    const project = repository({ 'a.txt': text('top', 'end'), 'logo.png': '\0' })
    const { page, folder, dialog, sh } = await inPanel(visit, size, project)
    commitFiles(folder, { 'a.txt': text('our top', 'our end'), 'logo.png': '\0ours' })
    commitFiles(project, { 'a.txt': text('their top', 'their end'), 'logo.png': '\0theirs' })
    await button(page, 'Pull').click()
    await button(dialog, 'Pull').click()
    await page.getByText('with conflicts in 2 files').waitFor()

    const hunks = group(page, 'Conflict at line')
    await button(hunks.first(), 'Theirs').click()
    expect(await button(page, 'Resolve').isDisabled()).toBe(true)
    await button(hunks.last(), 'Both').click()
    await expectAccessible(page)
    await button(page, 'Resolve').click()
    await button(group(page, 'logo.png'), 'Take ours').click()
    await button(dialog, 'Replace the file').click()
    await button(page, 'Commit the merge').click()
    await page.getByText('Nothing has changed').waitFor()
    expect(sh('git show HEAD:a.txt')).toBe(text('their top', 'our end\r\ntheir end'))
    expect(sh('git show HEAD:logo.png; git log -1 --format=%B')).toBe(
      '\0oursMerge main from the project\n\n',
    )
  },
)

test('the buttons wait for a turn, and then its changes show', async ({ visit }) => {
  const { page, chat, gateway } = await inPanel(visit, DESKTOP, repository({ a: '' }))
  await chat.send('say("begun"); await gate("go")')
  await page.getByText('A turn is running').waitFor()
  expect(await button(page, 'Pull').isDisabled()).toBe(true)
  openGate(gateway, 'go')
  await button(group(page, 'go'), 'Stage').click()
  await button(page, 'Unstage all').waitFor()
})

test('a plain folder is explained', async ({ visit }) => {
  const { page } = await inPanel(visit, PHONE, scratch({ a: '' }))
  await page.getByText('is a plain folder').waitFor()
  expect(await button(page, 'Push').count()).toBe(0)
})
