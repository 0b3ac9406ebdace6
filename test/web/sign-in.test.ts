import { expect } from 'vitest'
import { button, newChat, PHONE, signIn, signInLink, SIZES, test } from '../support/browser.ts'
import { startGateway } from '../support/gateway.ts'

test.for(SIZES)(
  '%s: a link signs in once, for good, until sign-out',
  async ([, size], { visit }) => {
    const gateway = await startGateway()
    const [page, stranger] = [await visit(gateway, size), await visit(gateway, size)]
    const link = await signInLink(gateway)
    await page.goto('/chats/any')
    await page.getByRole('heading', { name: 'Sign in to Postern' }).waitFor()
    await page.goto(link)
    await page.getByText('Demo agent (no model)').waitFor()
    expect(page.url()).toBe(`${gateway.url}/`)

    await stranger.goto(link)
    await stranger.getByText('This link has been used or has expired').waitFor()
    expect(stranger.url()).toBe(`${gateway.url}/sign-in`)
    await signIn(stranger, gateway)

    // It may still be fetching the app's other parts, and the restart would cut that off.
    await stranger.context().close()
    await page.waitForLoadState('networkidle')
    await gateway.crashAndRestart()
    await page.reload()
    const other = await visit(gateway, {
      ...size,
      storageState: await page.context().storageState(),
    })
    await other.goto('/')
    await newChat(other)
    page.once('dialog', (dialog) => dialog.accept())
    await button(page, 'Sign out').click()
    for (const each of [page, other])
      await each.getByText('postern link', { exact: true }).waitFor()
  },
)

test('the list pages and owns up to no confinement; a wrong address has a way on', async ({
  visit,
}) => {
  const gateway = await startGateway({ env: { POSTERN_CONFINE: 'none' } })
  for (let chat = 0; chat < 55; chat++) await gateway.json('/api/chats', {})
  const page = await signIn(await visit(gateway, PHONE), gateway)
  await page.getByText('Chats are not confined').waitFor()
  const links = page.getByRole('navigation', { name: 'Chats' }).getByRole('link')
  await expect.poll(() => links.count()).toBe(50)
  await button(page, 'Show older chats').click()
  await expect.poll(() => links.count()).toBe(55)

  await page.goto('/chats/unknown')
  await page.getByRole('heading', { name: 'There is no such chat' }).waitFor()
  await page.goto('/nowhere')
  await page.getByRole('link', { name: 'Go to the chats' }).click()
  await links.first().waitFor()
})
