import { truncateSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import {
  button,
  composer,
  DESKTOP,
  inChat,
  newChat,
  send,
  shows,
  signIn,
  SIZES,
  test,
} from '../support/browser.ts'
import { scratch } from '../support/gateway.ts'
import { startKiroGateway } from '../support/kiro.ts'

const option = (page, name) => page.getByRole('option', { name })

describe.for(SIZES)('%s', ([, size]) => {
  test('commands, mentions, a shell line and an attachment', async ({ visit }) => {
    const env = { POSTERN_PROJECT: scratch({ 'src/my notes.txt': 'plum', 'src/other.js': '' }) }
    const { gateway, page, id } = await inChat(visit, size, { env })
    await composer(page).pressSequentially('/stat')
    await option(page, /status/).click()
    expect(await composer(page).inputValue()).toBe('/status ')

    await composer(page).fill('')
    await composer(page).pressSequentially('see @note')
    await option(page, /my notes/).waitFor()
    await expect.poll(() => page.getByRole('listbox').getByRole('option').count()).toBe(1)
    await composer(page).press('Tab')
    await composer(page).pressSequentially('now')
    expect(await composer(page).inputValue()).toBe('see @"src/my notes.txt" now')

    const file = { name: '<img src=x>.txt', mimeType: 'text/plain', buffer: Buffer.from('pear') }
    await page.locator('input[type=file]').setInputFiles(file)
    await page.getByText('1 kB').waitFor()
    await page.reload()
    await button(page, 'Send').click()
    await shows(page, '📎 _img_src_x_.txt')
    await gateway.chat(id).turnEnd(1)
    await send(page, '!cat src/my* .postern/attachments/*')
    await shows(page, 'plumpear')
    await shows(page, 'exit 0')
  })

  test('the queue is edited, and a message is edited, retried and copied', async ({ visit }) => {
    const { gateway, page, id } = await inChat(visit, size)
    const chat = gateway.chat(id)
    await send(page, 'write a.txt one')
    await button(page, 'Allow').waitFor()
    await send(page, 'not this')
    await button(page, 'Remove').click()
    await shows(page, 'Withdrawn')
    await send(page, 'read b.txt')
    await button(page, 'Remove').waitFor()
    await button(page, 'Edit').last().click()
    await page.getByLabel('New wording').fill('read a.txt')
    await button(page, 'Save').click()
    await shows(page, 'read a.txt')
    await button(page, 'Allow').click()
    await shows(page, 'a.txt holds')

    await button(page, 'Retry').click()
    await chat.turnEnd(3)
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
    await expect.poll(() => button(page, 'Copy answer').count()).toBeGreaterThan(1)
    await button(page, 'Copy answer').last().click()
    await button(page, 'Copied').waitFor()
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(chat.text(3))

    await button(page, 'Edit').first().click()
    await page.getByLabel('New wording').fill('write c.txt two')
    await button(page, 'Send again').click()
    await button(page, 'Allow').click()
    await chat.turnEnd(4)
    expect([await chat.file('a.txt'), await chat.file('c.txt')]).toEqual([undefined, 'two\n'])
  })
})

test('files are dropped and pasted, and one over the limit never leaves', async ({ visit }) => {
  const { page } = await inChat(visit, DESKTOP)
  await composer(page).evaluate((field) => {
    function holding(name) {
      const data = new DataTransfer()
      data.items.add(new File(['x'], name))
      return data
    }
    field.dispatchEvent(new DragEvent('drop', { dataTransfer: holding('a.txt'), bubbles: true }))
    field.dispatchEvent(
      new ClipboardEvent('paste', { clipboardData: holding('b.png'), bubbles: true }),
    )
  })
  await expect.poll(() => page.getByText('1 kB').count()).toBe(2)

  const large = join(scratch({ 'large.bin': '' }), 'large.bin')
  truncateSync(large, 100e6 + 1)
  await page.locator('input[type=file]').setInputFiles(large)
  await page.getByText('It is larger than 100 MB, which is the limit.').waitFor()
  expect(await button(page, 'Send').isDisabled()).toBe(true)
  await button(page, 'Remove large.bin').click()
  await button(page, 'Remove a.txt').click()
  await button(page, 'Send').click()
  await shows(page, /^📎 b.png$/)
})

test('with Kiro, a model is picked before the first message', async ({ visit }) => {
  const gateway = await startKiroGateway()
  const page = await signIn(await visit(gateway, DESKTOP), gateway)
  const chat = gateway.chat(await newChat(page))
  await page.getByRole('button', { name: /^Agent and model/ }).click()
  await page.getByLabel('Mode', { exact: true }).waitFor()
  const model = page.getByLabel('Model', { exact: true })
  const [wanted] = await model
    .selectOption({ index: 1 })
    .then(() => chat.until(() => chat.notices().length && chat.notices()))
  expect(wanted).toMatch(/set the model to/)
  const { current } = chat.transcript.options.find(({ kind }) => kind === 'model')
  await expect.poll(() => model.inputValue()).toBe(current)
  expect(await model.evaluate((box) => box.selectedIndex)).toBe(1)

  await page.keyboard.press('Escape')
  await composer(page).fill(`/${chat.transcript.commands[0].name}`)
  await option(page, chat.transcript.commands[0].name).first().waitFor()
})

test('an upload goes on while another chat is open, and two tabs share a draft', async ({
  visit,
}) => {
  const { page, id } = await inChat(visit, DESKTOP)
  const release = Promise.withResolvers()
  await page.route('**/attachments?*', (route) => release.promise.then(() => route.continue()))
  await composer(page).fill('Look')
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'a.txt', mimeType: 'text/plain', buffer: Buffer.from('a') })
  await button(page, 'New chat').click()
  await page.waitForURL((url) => !url.pathname.includes(id))
  await page.goBack()
  await page.getByRole('progressbar').waitFor()
  await composer(page).fill('Look at this')
  release.resolve()
  await page.getByText('1 kB').waitFor()

  const other = await page.context().newPage()
  await other.goto(`/chats/${id}`)
  await button(other, 'Send').click()
  await shows(page, 'Look at this 📎 a.txt')
  await expect.poll(() => composer(page).inputValue()).toBe('')
})
