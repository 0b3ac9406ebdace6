import { expect } from 'vitest'
import { composer, conversation, inChat, PHONE, test } from '../support/browser.ts'

const UNCACHED = { ...PHONE, serviceWorkers: 'block' }

/** The scripts and style sheets that the page has loaded. */
function loaded(page) {
  return page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .map(({ name }) => new URL(name).pathname)
      .filter((path) => /\.(js|css)$/.test(path)),
  )
}

test('a new chat needs one style sheet, and one script that compiles early', async ({ visit }) => {
  const { page } = await inChat(visit, UNCACHED)
  await page.reload()
  await composer(page).waitFor()
  const files = await loaded(page)
  expect(files.map((path) => path.split('.').at(-1)).sort()).toEqual(['css', 'js'])
  const script = await page.request.get(files.find((path) => path.endsWith('.js')))
  expect((await script.text()).split('\n', 1)).toEqual(['//# allFunctionsCalledOnLoad'])
})

test('the list fetches the Markdown reader before a chat is opened', async ({ visit }) => {
  const { gateway, page, id } = await inChat(visit, UNCACHED)
  await gateway.chat(id).ask('Hello')
  await page.goto('/')
  // Its style sheet comes with it.
  await expect.poll(() => loaded(page)).toContainEqual(expect.stringMatching(/Rendered.*\.css$/))
  await page.waitForLoadState('networkidle')
  await page.route('**/_app/immutable/**', (route) => route.abort())
  await page.locator(`a[href="/chats/${id}"]`).click()
  await conversation(page).locator('.markdown').waitFor()
})
