import { text } from 'node:stream/consumers'
import { describe, expect } from 'vitest'
import {
  button,
  choose,
  composer,
  conversation,
  DESKTOP,
  inChat,
  PHONE,
  send,
  shows,
  signIn,
  SIZES,
  test,
} from '../support/browser.ts'

describe.for(SIZES)('%s', ([, size]) => {
  test('two pages stay in step through Allow, Deny, Stop and /new', async ({ visit }) => {
    const { gateway, page, id } = await inChat(visit, size)
    const chat = gateway.chat(id)
    const other = await signIn(await visit(gateway, size), gateway)

    await send(page, 'write notes.txt Hello')
    await other.getByRole('link', { name: /write notes.*Needs you/ }).click()
    await shows(other, '+Hello')
    await button(other, 'Allow').click()
    await shows(page, 'Allowed by Owner (browser).')
    await shows(page, 'I wrote notes.txt.')
    expect(await chat.file('notes.txt')).toBe('Hello\n')

    await send(page, 'run rm notes.txt')
    await button(page, 'Give a reason…').click()
    await page.getByLabel('Reason for denying').fill('I need it')
    await button(page, 'Deny with reason').click()
    await shows(other, 'Denied by Owner (browser): I need it')
    await shows(page, 'Understood.')
    expect(await chat.file('notes.txt')).toBe('Hello\n')

    await send(page, 'count 1000')
    await shows(page, '1, 2,')
    await send(page, 'never mind')
    await shows(other, 'Queued')
    await button(page, 'Stop').click()
    await shows(other, 'Withdrawn: it did not run')
    await shows(other, /^Stopped ·/)

    await send(page, '/new')
    await page.getByText('What shall we work on?').waitFor()
    await shows(other, 'Open that chat')
    expect(other.url()).toContain(id)
    await send(page, `/resume ${id}`)
    await shows(page, 'I wrote notes.txt.')
    expect(page.url()).toContain(id)
  })

  test('the page recovers from kill -9 in a turn, and Continue goes on', async ({ visit }) => {
    const { gateway, page, id } = await inChat(visit, size)
    await send(page, 'count 1000')
    await shows(page, '1, 2,')
    await gateway.stop('SIGKILL')
    await page.getByText('Reconnecting…').waitFor()
    await gateway.start()
    await shows(page, /^Interrupted ·/)
    const chat = gateway.chat(id)
    await chat.turnEnd(1)
    const answers = conversation(page).locator('.markdown')
    expect((await answers.innerText()).trim()).toBe(chat.text(1).trim())
    await button(page, 'Continue').click()
    await answers.nth(1).getByText('1, 2,').waitFor()
    expect(await page.getByText('Reconnecting…').count()).toBe(0)
  })
})

test('a message is kept through a reload and a lost answer, and delivered once', async ({
  visit,
}) => {
  const { gateway, page, id } = await inChat(visit, PHONE)
  await composer(page).fill('hello')
  await composer(page).press('Enter')
  await page.reload()
  expect(await composer(page).inputValue()).toBe('hello\n')

  await gateway.stop()
  await button(page, 'Send').click()
  await send(page, 'second')
  await send(page, 'on second thoughts, no')
  await shows(page, 'This is kept, and is sent by itself.')
  await button(page, 'Discard').last().click()
  await page.goto('about:blank')
  await gateway.start()
  // The page hears nothing of the first, although the gateway gets it.
  await page.routeWebSocket(/events/, () => {})
  await page.route('**/messages', (route) => route.fetch().then(() => route.abort()), { times: 1 })
  await page.goto('/')

  const chat = gateway.chat(id)
  await chat.turnEnd(2)
  await chat.ask('last')
  const prompts = chat.items('prompt').map((prompt) => prompt.text.trim())
  expect(prompts).toEqual(['hello', 'second', 'last'])
})

test('a message that is refused says why, and goes back into the composer', async ({ visit }) => {
  const { page } = await inChat(visit, DESKTOP)
  await send(page, 'x'.repeat(200_001))
  await shows(page, 'Not sent. A message can be at most 200,000 characters long.')
  await button(page, 'Edit').click()
  expect(await composer(page).inputValue()).toHaveLength(200_001)
})

test('Enter sends, a stale answer is explained, and a woken page catches up', async ({ visit }) => {
  const { gateway, page, id } = await inChat(visit, DESKTOP)
  let asleep = false
  await page.routeWebSocket(/events/, (socket) => {
    socket.connectToServer().onMessage((frame) => asleep || socket.send(frame))
  })
  await page.reload()
  await composer(page).fill('run echo')
  await composer(page).dispatchEvent('keydown', { key: 'Enter', isComposing: true })
  await composer(page).pressSequentially(' one')
  await composer(page).press('Enter')
  await button(page, 'Allow').waitFor()

  asleep = true
  const chat = gateway.chat(id)
  await chat.answer(await chat.openCard(), 'deny')
  await chat.turnEnd(1)
  await button(page, 'Allow').click()
  await shows(page, 'This card is closed. Denied by Owner (script).')
  asleep = false
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')))
  await shows(page, 'That was denied')

  const download = page.waitForEvent('download')
  await choose(page, 'Export as Markdown')
  expect(await text(await (await download).createReadStream())).toContain('run echo one')
})
