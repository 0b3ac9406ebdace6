import { describe, expect } from 'vitest'
import {
  button,
  choose,
  composer,
  conversation,
  DESKTOP,
  inChat,
  openPage,
  SCRIPTED,
  send,
  shows,
  signIn,
  SIZES,
  test,
  violations,
} from '../support/browser.ts'
import { Gateway } from '../support/gateway.ts'
import { addChat, withDatabase } from '../support/history.ts'

const listed = (page) => page.getByRole('navigation', { name: 'Chats' }).getByRole('link')

describe.for(SIZES)('%s', ([, size]) => {
  test('another device follows a rename, a pin, the archive and a deletion', async ({ visit }) => {
    const { gateway, page, id } = await inChat(visit, size)
    const other = await signIn(await visit(gateway, size), gateway)
    await (await gateway.newChat()).ask('elsewhere')
    await listed(other).getByText('Unread').waitFor()

    await choose(page, 'Rename…')
    await page.getByLabel('Title').fill('<b>Mine</b>')
    await button(page, 'Rename').click()
    await choose(page, 'Pin to the top')
    await expect.poll(() => listed(other).first().innerText()).toMatch(/^<b>Mine<\/b>\s+Pinned/)
    await choose(page, 'Archive')
    await expect.poll(() => listed(other).count()).toBe(1)
    await listed(other).click()
    await expect
      .poll(async () => (await gateway.json('/api/chats')).chats.at(-1).unread)
      .toBe(false)

    await other.goto('/')
    await button(other, 'Archived chats').click()
    await listed(other).getByText('Mine').click()
    await gateway.chat(id).askAndAllow('write a.txt')
    const kept = () => page.evaluate(() => Object.keys(localStorage))
    await page.evaluate((chat) => {
      for (const name of [
        `edit:${chat}:a.txt`,
        `comment:${chat}:1`,
        `commit:${chat}`,
        'commit:other',
      ])
        localStorage.setItem(`postern:${name}`, '{}')
    }, id)
    await choose(page, 'Delete…')
    await page.getByText('It may hold work that exists nowhere else.').waitFor()
    await button(page, 'Delete').click()
    await other.getByText('There is no such chat').waitFor()
    await expect.poll(() => listed(page).count()).toBe(1)
    await expect.poll(kept).toEqual(['postern:commit:other'])
  })

  test('a search leads deep into a long chat, where words can be found', async ({ visit }) => {
    const gateway = new Gateway()
    const turns = Array.from({ length: 400 }, (_, turn) => [`Question ${turn}`, `Answer ${turn}.`])
    turns[7][1] = turns[300][1] = 'The quokka <i>is</i> here.'
    withDatabase(gateway, (db) => addChat(db, 'long', turns))
    const page = await signIn(await visit(await gateway.start(), size), gateway)
    const isOnScreen = async (text) => {
      const box = await conversation(page).getByText(text, { exact: true }).boundingBox()
      return box.y > 0 && box.y < size.viewport.height
    }
    await button(page, 'Search').click()
    await page.getByRole('combobox').fill('quok')
    await expect.poll(() => page.getByRole('option').count()).toBe(2)
    await page.getByRole('option').last().click()
    await expect.poll(() => isOnScreen('Question 7')).toBe(true)
    expect(await page.locator('[data-seq]').count()).toBeLessThan(100)

    await choose(page, 'Find in this chat')
    await page.getByLabel('Find in this chat').fill('QUOKKA <')
    await page.getByText('2 of 2').waitFor()
    await expect.poll(() => isOnScreen('Question 300')).toBe(true)
    await button(page, 'Earlier match').click()
    await expect.poll(() => isOnScreen('Question 7')).toBe(true)
    await button(page, 'Latest').click()
    await expect.poll(() => isOnScreen('Answer 399.')).toBe(true)
  })

  test.for(['light', 'dark'])(
    'axe finds nothing on any screen in %s',
    async (colorScheme, { visit }) => {
      const { gateway, page } = await inChat(visit, { ...size, colorScheme }, { env: SCRIPTED })
      const found = []
      const look = async (where, on = page) =>
        found.push(...(await violations(on)).map((each) => `${where}: ${each}`))
      await send(page, 'Make uploads back off when they retry')
      await button(page, 'Allow').waitFor()
      await send(page, 'And then')
      await composer(page).fill('/')
      await page.getByRole('listbox').waitFor()
      await look('a turn')
      await composer(page).fill('')
      await button(page, 'Allow').click()
      await button(page, 'Retry').waitFor()
      await page.getByRole('button', { name: /^Agent and model/ }).click()
      await look('the picker')
      await page.keyboard.press('Escape')
      await choose(page, 'Find in this chat')
      await page.getByLabel('Find in this chat').fill('wait')
      await choose(page, 'Delete…')
      await button(page, 'Delete').waitFor()
      await look('a dialog')
      await button(page, 'Cancel').click()
      for (const name of ['Needs you', 'Policy', 'Usage', 'Devices']) {
        await openPage(page, name)
        await look(name)
      }
      await page.goto('/setup')
      await page.getByText('Storage').waitFor()
      await look('set-up')
      await page.goto('/')
      await listed(page).waitFor()
      await look('the list')
      await button(page, 'Search').click()
      await page.getByRole('combobox').fill('uploads')
      await page.getByText('Messages', { exact: true }).waitFor()
      await look('the palette')
      const stranger = await visit(gateway, { ...size, colorScheme })
      await stranger.goto('/')
      await stranger.getByText(/\d{3}/).first().waitFor()
      await look('pairing', stranger)
      expect(found).toEqual([])
    },
  )
})

test('the keyboard alone begins, stops and changes chats', async ({ visit }) => {
  const { page, id } = await inChat(visit, DESKTOP)
  await page.keyboard.type('count 1000\n')
  await shows(page, '1, 2,')
  await page.keyboard.press('Control+.')
  await shows(page, /^Stopped ·/)
  await page.keyboard.press('Control+Shift+O')
  await page.getByText('What shall we work on?').waitFor()
  await expect.poll(() => listed(page).count()).toBe(2)
  await page.keyboard.press('Alt+ArrowDown')
  await page.waitForURL(`**/${id}`)
  await page.keyboard.press('Control+k')
  await page.getByRole('combobox').waitFor()
  await page.keyboard.type('usage')
  await page.getByRole('option', { name: 'Go to Usage', selected: true }).waitFor()
  await page.keyboard.press('Enter')
  await page.getByRole('heading', { name: 'Usage', level: 1 }).waitFor()
})

test('the palette closes on a press beside it, but not at the end of a drag', async ({ visit }) => {
  const { page } = await inChat(visit, DESKTOP)
  await page.keyboard.press('Control+k')
  const palette = page.getByRole('dialog')
  await palette.getByRole('combobox').fill('usage')
  await palette.getByRole('combobox').hover()
  await page.mouse.down()
  await page.mouse.move(5, 5)
  await page.mouse.up()
  expect(await palette.isVisible()).toBe(true)
  await page.mouse.click(5, 5)
  await palette.waitFor({ state: 'detached' })
})
