import { expect } from 'vitest'
import { button, DESKTOP, group, openPage, PHONE, signIn, test } from '../support/browser.ts'
import { startGateway } from '../support/gateway.ts'

const IPHONE = { ...PHONE, userAgent: 'Mozilla/5.0 (iPhone) Version/18.0 Safari/604.1' }

function codeOn(page) {
  return page.getByRole('status', { name: 'This browser’s code' }).innerText()
}

test('a phone is paired from a signed-in browser, and is cut off when it is revoked', async ({
  visit,
}) => {
  const gateway = await startGateway()
  const [phone, bystander] = [await visit(gateway, IPHONE), await visit(gateway, PHONE)]
  const desk = await signIn(await visit(gateway, DESKTOP), gateway)
  await openPage(desk, 'Devices')
  await Promise.all([phone.goto('/usage'), bystander.goto('/')])
  const code = await codeOn(phone)
  await phone.reload()
  expect(await codeOn(phone)).toBe(code)

  await desk.getByLabel('Its code').fill('12')
  await button(desk, 'Continue').click()
  await desk.getByText('has six digits').waitFor()
  await desk.getByLabel('Its code').fill(code)
  await button(desk, 'Continue').click()
  await desk.getByText('Safari on iPhone, from 127.0.0.1, asks').waitFor()
  expect((await phone.request.get('/api/me')).status()).toBe(401)
  await button(desk, 'Sign it in').click()
  await phone.getByRole('heading', { name: 'Usage', level: 1 }).waitFor()
  expect((await bystander.request.get('/api/me')).status()).toBe(401)

  await button(group(desk, 'Safari on iPhone'), 'Revoke').click()
  await phone.getByRole('heading', { name: 'Sign in to Postern' }).waitFor()
  await group(desk, 'Safari on iPhone').waitFor({ state: 'detached' })
})

test('a code that has gone is replaced at a press, and postern pair takes it', async ({
  visit,
}) => {
  const gateway = await startGateway()
  const phone = await visit(gateway, IPHONE)
  await phone.goto('/sign-in')
  await codeOn(phone)
  await phone.waitForLoadState('networkidle')
  await gateway.crashAndRestart()
  await button(phone, 'Get a new code').click()
  const code = await codeOn(phone)
  const { stdout } = await gateway.cli('pair', code.slice(0, 3), code.slice(3))
  expect(stdout).toMatch(/^Safari on iPhone, from 127.0.0.1, is signed in/)
  await phone.getByRole('navigation', { name: 'Chats' }).waitFor()
})
