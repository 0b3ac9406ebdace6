import * as fc from 'fast-check'
import { expect } from 'vitest'
import { ticksUpTo } from '../../web/src/lib/usage/axis.ts'
import { button, inChat, openPage, PHONE, SCRIPTED, send, shows, test } from '../support/browser.ts'

test('the page shows the spend, and a limit set there pauses the chat', async ({ visit }) => {
  const env = { ...SCRIPTED, POSTERN_DAY_CREDITS: '40' }
  const { gateway, page, id } = await inChat(visit, PHONE, { env })
  await send(page, 'Think hard')
  await gateway.chat(id).turnEnd(1)
  await openPage(page, 'Usage')
  const panel = (name) => page.getByRole('region', { name })
  await panel('By chat').getByText('41% context · 12.50 credits').waitFor()
  expect(await panel('By person').innerText()).toMatch(/Owner.*12.50 credits/s)
  await panel('quota').getByText('250 of 1,000').waitFor()
  await page.getByText((await gateway.json('/api/usage')).overshoot).waitFor()

  await page.getByRole('link', { name: '7 days' }).click()
  await page.getByText('In 7 days').waitFor()
  const heights = await page
    .locator('.bar')
    .evaluateAll((bars) => bars.map((bar) => bar.getBBox().height))
  expect(heights.map(Math.sign)).toEqual([0, 0, 0, 0, 0, 0, 1])
  const day = page.getByRole('slider', { name: 'Day' })
  expect(await day.getAttribute('aria-valuetext')).toContain('12.50 credits · 1 turn')
  await day.press('ArrowLeft')
  expect(await day.getAttribute('aria-valuetext')).toContain('0.00 credits · 0 turns')

  expect(await page.getByLabel('Credits a day, in all').isDisabled()).toBe(true)
  await page.getByLabel('Credits for one chat').fill('10')
  await page.getByLabel('Minutes for one turn').fill('')
  await button(page, 'Save limits').click()
  await page.getByText('Saved.').waitFor()
  expect((await gateway.json('/api/usage')).limits).toEqual({
    chatCredits: 10,
    personCredits: 0,
    dayCredits: 40,
    turnMinutes: 0,
  })

  await panel('By chat').getByRole('link').click()
  await send(page, 'Go on')
  await button(page, 'Allow 10 credits more').click()
  await page.locator('.markdown', { hasText: 'Go on' }).waitFor()
})

test('a goal pauses at a limit, and goes on when the card raises it', async ({ visit }) => {
  const { page } = await inChat(visit, PHONE, { env: { POSTERN_CHAT_CREDITS: '0.25' } })
  await send(page, '/goal 2 turns tidy up')
  await shows(page, 'Go on with the goal (turn 2 of 2).')
  await button(page, 'Allow 0.25 credits more').click()
  await shows(page, /The goal “tidy up” is not met.*2 turns/)
})

test('the plot’s axis holds any peak in a few even steps', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 0, max: 1e11 }), (cents) => {
      const ticks = ticksUpTo(cents / 100)
      expect(ticks[0]).toBe(0)
      expect(ticks.at(-1)).toBeGreaterThanOrEqual(cents / 100 - 1e-9)
      expect([2, 3, 4, 5]).toContain(ticks.length)
    }),
    { seed: 5 },
  )
})
