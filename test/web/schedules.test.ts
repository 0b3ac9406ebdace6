import { expect } from 'vitest'
import {
  button,
  DESKTOP,
  openPage,
  shows,
  signIn,
  SIZES,
  test,
  violations,
} from '../support/browser.ts'
import { startGateway } from '../support/gateway.ts'
import { startBot } from '../support/telegram.ts'

test.for(SIZES)('a schedule is made, run, changed and deleted: %s', async ([, size], { visit }) => {
  const { gateway, owner } = await startBot()
  await owner.ask('/help')
  const page = await signIn(await visit(gateway, { ...size, timezoneId: 'Asia/Tokyo' }), gateway)
  await openPage(page, 'Schedules')
  await button(page, 'New schedule').click()
  await page.getByLabel('Prompt').fill('count 3')
  await page.getByLabel('When').fill('0 25 * * *')
  await page.getByText('field 2, “25”, is no hour').waitFor()
  await page.getByLabel('When').fill('Mondays at 6 pm')
  await page.getByText(/Mon \d+ \w+, 18:00/).waitFor()
  await page.getByLabel('Report to').selectOption('telegram:42 in private')
  expect(await violations(page)).toEqual([])
  await button(page, 'Save').click()
  await page.getByText('0 18 * * 1 (Asia/Tokyo) · telegram:42 in private').waitFor()

  await button(page, 'Webhook (off)').click()
  await button(page, 'Make a webhook').click()
  const secret = await page.getByText(/^[\w-]{86}$/).innerText()
  const url = await page.getByText(/\/trigger$/).innerText()
  const call = () => fetch(url, { method: 'POST', headers: { authorization: `Bearer ${secret}` } })
  for (const name of ['Replace its secret', 'Remove the webhook']) {
    await button(page, name).click()
    await button(page.getByRole('dialog'), 'Cancel').click()
  }
  await call()
  await owner.sees('Scheduled: count 3')
  await button(page, 'Replace its secret').click()
  await button(page.getByRole('dialog'), 'Replace').click()
  await page.getByText(secret).waitFor({ state: 'detached' })
  expect((await call()).status).toBe(401)
  await button(page, 'Remove the webhook').click()
  await button(page.getByRole('dialog'), 'Remove').click()
  await button(page, 'Make a webhook').waitFor()
  await button(page, 'Runs (last: done)').click()
  expect(await violations(page)).toEqual([])

  await button(page, 'Edit').click()
  await page.getByLabel('When').fill('')
  await button(page, 'Save').click()
  await page.getByText('No set time · telegram').waitFor()
  await page
    .getByRole('main')
    .getByRole('link', { name: /\d:\d\d/ })
    .click()
  await shows(page, 'count 3')
  await openPage(page, 'Schedules')
  await button(page, 'Delete').click()
  await button(page.getByRole('dialog'), 'Delete').click()
  await page.getByText('Nothing is scheduled').waitFor()
})

test('a run that waits is announced until it has begun', async ({ visit }) => {
  const gateway = await startGateway()
  await gateway.json('/api/schedules', { text: 'run touch a.txt', trust: 'ask' })
  const runs = async () => (await gateway.json('/api/schedules')).schedules[0].runs
  const page = await signIn(await visit(gateway, DESKTOP), gateway)
  await openPage(page, 'Schedules')
  const running = page.getByRole('main').getByText('Running', { exact: true }).first()
  await button(page, 'Run now').click()
  await running.waitFor()
  await button(page, 'Run now').click()
  const announced = page.getByText('Running, and runs once more after that')
  await announced.waitFor()

  await expect.poll(async () => (await runs())[0].chat).toBeTruthy()
  const chat = gateway.chat((await runs())[0].chat)
  await chat.answer(await chat.openCard(), 'allow')
  await announced.waitFor({ state: 'detached' })
  expect(await runs()).toMatchObject([{ outcome: null }, { outcome: 'done' }])
})
