import { once } from 'node:events'
import { cpSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { DESKTOP, inChat, openPage, PHONE, signIn, test } from '../support/browser.ts'
import { Gateway, ROOT, scratch, startGateway } from '../support/gateway.ts'

function controlled(page) {
  return expect
    .poll(() => page.evaluate(() => Boolean(navigator.serviceWorker.controller)))
    .toBe(true)
}

function kept(page) {
  return page.evaluate(async () => {
    const requests = await (await caches.open('postern')).keys()
    return requests.map(({ url }) => new URL(url).pathname)
  })
}

test('Chromium would install the app', async ({ visit }) => {
  const gateway = await startGateway()
  const page = await visit(gateway, PHONE)
  await page.goto('/')
  const cdp = await page.context().newCDPSession(page)
  const { installabilityErrors } = await cdp.send('Page.getInstallabilityErrors')
  // Each test's browser is a private one.
  expect(installabilityErrors.map(({ errorId }) => errorId)).toEqual(['in-incognito'])
})

test('the app opens with the gateway down, keeps no data, and catches up', async ({ visit }) => {
  const { gateway, page, id } = await inChat(visit, PHONE)
  await controlled(page)
  expect(
    (await kept(page)).filter((path) => !/^\/(_app\/immutable\/|[\w-]+\.(svg|png)$)/.test(path)),
  ).toEqual(['/'])

  await gateway.stop()
  // Without the browser's own cache, only the worker can have the files.
  await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache')
  await page.goto('/usage')
  await page.getByRole('heading', { name: 'Usage', level: 1 }).waitFor()

  const tunnel = createServer((_, response) => response.writeHead(502).end('Bad gateway'))
  onTestFinished(() => tunnel.close().closeAllConnections())
  await once(tunnel.listen(new URL(gateway.url).port, '127.0.0.1'), 'listening')
  await page.goto(`/chats/${id}`)
  await page.getByText('answered with 502').last().waitFor()
  tunnel.close().closeAllConnections()
  await gateway.start()
  await page.getByText('What shall we work on?').waitFor()
})

test('a page outlives its build, and a heavy part is kept once it is used', async ({ visit }) => {
  const copy = scratch({ 'package.json': '{ "type": "module" }' })
  for (const folder of ['bin', 'dist'])
    cpSync(join(ROOT, folder), join(copy, folder), { recursive: true })
  const web = (...path) => join(copy, 'dist/web', ...path)
  for (const packed of globSync(web('**/*.{br,gz}'))) rmSync(packed)
  const heavy = '/_app/immutable/chunks/heavy.js'
  writeFileSync(web(heavy), '')
  const gateway = new Gateway()
  gateway.launcher = [process.execPath, join(copy, 'bin/postern.js')]
  const page = await signIn(await visit(await gateway.start(), DESKTOP), gateway)
  await controlled(page)
  expect(await kept(page)).not.toContain(heavy)
  await page.evaluate(`import('${heavy}')`)
  await expect.poll(() => kept(page)).toContain(heavy)

  // The next build has other names for its pages.
  const chunks = web('_app/immutable/chunks')
  cpSync(chunks, `${chunks}2`, { recursive: true })
  rmSync(chunks, { recursive: true })
  for (const file of globSync(web('{service-worker,**/bundle.*}.js')))
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('/chunks/', '/chunks2/'))
  await page.evaluate(() => navigator.serviceWorker.ready.then((each) => each.update()))
  await expect
    .poll(() => page.evaluate(async () => Boolean((await navigator.serviceWorker.ready).waiting)))
    .toBe(true)
  await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache')
  await page.evaluate('window.same = true')
  await openPage(page, 'Policy')
  expect(await page.evaluate('window.same')).toBe(true)

  // A part that it lacks, and that is gone, makes it load the new build.
  writeFileSync(web('_app/version.json'), '{ "version": "next" }')
  await Promise.all([
    page.waitForEvent('load'),
    page.evaluate("dispatchEvent(new Event('vite:preloadError'))"),
  ])
  await page.getByRole('heading', { name: 'Policy', level: 1 }).waitFor()
})
