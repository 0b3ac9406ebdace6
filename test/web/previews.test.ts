import { globSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { project, serve } from '../previews/support.ts'
import { button, DESKTOP, group, PHONE, signIn, signInLink } from '../support/browser.ts'
import { SIZES, test, violations } from '../support/browser.ts'
import { ROOT, startGateway } from '../support/gateway.ts'
import { startEdge, tunnelStep } from '../support/tunnel.ts'

const VITE = `node ${join(ROOT, 'node_modules/vite/bin/vite.js')}`
const APP = {
  'index.html': '<h1></h1><input><script type="module" src="/src/main.js"></script>',
  'src/main.js': `
    import { word } from '/src/word.js'
    const show = (text) => (document.querySelector('h1').textContent = text)
    show(word)
    import.meta.hot.accept('/src/word.js', (changed) => show(changed.word))`,
  'src/word.js': "export const word = 'First'",
  'README.md': '# Read me\n\n![badge](https://example.com/badge.png)',
}

async function start(env) {
  const gateway = await startGateway({
    env: { POSTERN_PROJECT: project(APP), POSTERN_READABLE: ROOT, ...env },
  })
  return { gateway, chat: await gateway.newChat() }
}

/** Previews have origins of their own, which `visit` would hold against the page. */
async function roaming(visit, gateway, size) {
  const page = await visit(gateway, size)
  await page.context().unrouteAll()
  return page
}

async function previewPort(page, chat, port) {
  await page.goto(`/chats/${chat.id}?panel=previews`)
  await button(group(page, `Port ${port}`), 'Preview').click()
  return page.getByRole('region', { name: `Preview of port ${port}` })
}

async function open(card) {
  const opened = card.page().context().waitForEvent('page')
  await card.getByRole('link', { name: 'Open' }).click()
  return opened
}

async function share(card) {
  await button(card, 'Share').click()
  return card.getByRole('textbox', { name: 'Share link' }).inputValue()
}

function heading(page, name) {
  return page.getByRole('heading', { name }).waitFor()
}

async function expectHotReload(gateway, tab) {
  await heading(tab, 'First')
  // Vite's socket may open after the page is drawn, and a change before that is lost.
  await expect
    .poll(async () => (await tab.consoleMessages()).map((message) => message.text()))
    .toContain('[vite] connected.')
  await tab.getByRole('textbox').fill('kept')
  const [file] = globSync(join(gateway.state, 'workspaces/*/work/src/word.js'))
  writeFileSync(file, "export const word = 'Second'")
  await heading(tab, 'Second')
  expect(await tab.getByRole('textbox').inputValue()).toBe('kept')
}

test.for(SIZES)('Vite in a terminal has hot reload: %s', async ([, size], { visit }) => {
  const { gateway, chat } = await start()
  const page = await signIn(await roaming(visit, gateway, size), gateway)
  await page.evaluate(() => navigator.serviceWorker.ready)
  await page.goto(`/chats/${chat.id}?panel=terminal`)
  await button(page, 'Open a terminal').click()
  await group(page, 'Terminal').click()
  await page.keyboard.type(`${VITE}\n`)
  await page.getByRole('link', { name: 'Previews' }).click()
  await button(group(page, /^Port/), 'Preview').click()
  const card = page.getByRole('region', { name: 'Preview of port' })
  await share(card)
  await card.getByText('only on Postern’s machine').waitFor()
  expect(await violations(page)).toEqual([])
  const tab = await open(card)
  await expectHotReload(gateway, tab)
  expect(tab.url()).toMatch(/^http:\/\/[a-z]+\.localhost:\d+\/$/)
  expect(await tab.evaluate(() => [window.opener, document.cookie])).toEqual([null, ''])

  await button(card, 'Close').click()
  await card.waitFor({ state: 'detached' })
  await tab.goto(tab.url()).catch(() => {}) // Vite's client may be reloading it already.
  await tab.getByText('This preview has been closed.').waitFor()
})

test('a share link lets a stranger in, until it expires', async ({ visit }) => {
  const { gateway, chat } = await start({ POSTERN_PREVIEWS_SHARE_SECONDS: '15' })
  const page = await signIn(await visit(gateway, DESKTOP), gateway)
  const card = await previewPort(page, chat, await serve(chat, `/sh ${VITE}`))
  const guest = await roaming(visit, gateway, PHONE)
  const cut = guest.waitForEvent('websocket').then((socket) => socket.waitForEvent('close'))
  const link = await share(card)
  await guest.goto(link)
  await heading(guest, 'First')
  expect(guest.url()).not.toContain('key')

  await cut
  await group(card, 'Share link').waitFor({ state: 'detached' })
  for (const url of [guest.url(), link]) {
    const again = await guest.context().newPage()
    await again.goto(url)
    await again.getByText('This link has expired').waitFor()
  }
})

test('a previewed page gets nothing of the app at localhost, and cannot touch its cookie', async ({
  visit,
}) => {
  const { gateway, chat } = await start()
  const url = gateway.url.replace('127.0.0.1', 'localhost')
  const page = await roaming(visit, { url }, DESKTOP)
  await page.goto((await signInLink(gateway)).replace(gateway.url, url))
  await page.getByRole('navigation', { name: 'Chats' }).waitFor()
  const [cookie] = await page.context().cookies()
  const tab = await open(await previewPort(page, chat, await serve(chat)))
  await tab.waitForURL(/\.localhost:\d+\/$/)
  expect(JSON.parse(await tab.innerText('pre')).headers).not.toHaveProperty('cookie')

  await tab.goto(`${tab.url()}page`)
  const outcomes = await tab.evaluate(
    async ([app, name, id]) => {
      for (const scope of ['', '; domain=localhost', '; domain=localhost; path=/api'])
        document.cookie = `${name}=planted${scope}`
      const ask = (path, options) => fetch(app + path, { credentials: 'include', ...options })
      const tries = await Promise.allSettled([
        ask('/api/me'),
        ask('/api/me', { mode: 'no-cors' }),
        ask('/api/sign-out', { mode: 'no-cors', method: 'POST' }),
        new Promise((onopen, onerror) =>
          Object.assign(new WebSocket(`${app}/api/chats/${id}/events`), { onopen, onerror }),
        ),
      ])
      return tries.map(({ status }) => status)
    },
    [url, cookie.name, chat.id],
  )
  expect(outcomes).toEqual(Array(4).fill('rejected'))
  const led = tab.waitForResponse(`${url}/api/me`)
  await tab.evaluate((to) => void (location.href = to), `${url}/api/me`)
  expect((await led).status()).toBe(401)

  expect(await page.context().cookies(`${url}/api/me`)).toEqual([cookie])
  expect(await page.evaluate(async () => (await fetch('/api/me')).status)).toBe(200)
})

test('a Markdown file is previewed and shared', async ({ visit }) => {
  const { gateway, chat } = await start()
  const page = await signIn(await visit(gateway, PHONE), gateway)
  await page.goto(`/chats/${chat.id}?panel=previews`)
  const form = page.getByRole('region', { name: 'A Markdown file' })
  await form.getByLabel('Path').fill('gone.md')
  await button(form, 'Preview').click()
  await form.getByText('The workspace has no such file.').waitFor()
  await form.getByLabel('Path').fill('README.md')
  await button(form, 'Preview').click()
  const card = page.getByRole('region', { name: 'Preview of README.md' })
  const link = await share(card)
  const guest = await visit({ url: new URL(link).origin }, PHONE)
  await guest.goto(link)
  await heading(guest, 'Read me')

  await button(card, 'End').click()
  await group(card, 'Share link').waitFor({ state: 'detached' })
  expect((await guest.reload()).status()).toBe(401)
})

test('from afar, Vite is previewed and shared through a second tunnel', async ({ visit }) => {
  const edge = await startEdge()
  const { gateway, chat } = await start({ ...edge.env, POSTERN_TUNNEL_PROVIDER: 'cloudflare' })
  const { url } = (await tunnelStep(gateway, /is open/)).link
  const far = { ...PHONE, proxy: { server: edge.proxy }, ignoreHTTPSErrors: true }
  const page = await signIn(await roaming(visit, { url }, far), gateway)
  const card = await previewPort(page, chat, await serve(chat, `/sh ${VITE}`))
  await card.getByText('From here it needs a tunnel of its own').waitFor()
  expect(edge.runs).toHaveLength(1)

  await button(card, 'Start a tunnel').click()
  const tab = await open(card)
  await expectHotReload(gateway, tab)
  expect(tab.url()).toBe('https://stand-in-2.trycloudflare.com/')
  const guest = await roaming(visit, { url }, far)
  await guest.goto(await share(card))
  await heading(guest, 'Second')
  await card.getByText('Anyone who has it').waitFor()
  expect(await guest.context().cookies()).toMatchObject([{ secure: true, httpOnly: true }])

  await button(card, 'Stop its tunnel').click()
  await edge.runs[1].closed
  await button(card, 'Start a tunnel').waitFor()
  expect(await page.evaluate(async () => (await fetch('/api/me')).status)).toBe(200)
})
