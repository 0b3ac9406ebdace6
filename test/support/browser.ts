// Chromium, at the two sizes that the web app is made for, in front of a built gateway.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import axe from 'axe-core'
import { chromium } from 'playwright-core'
import { expect, test as plainTest } from 'vitest'
import { ROOT, startGateway } from './gateway.ts'
import { need } from './shared.ts'

export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true }
export const DESKTOP = { viewport: { width: 1440, height: 900 } }
export const SIZES = Object.entries({ phone: PHONE, desktop: DESKTOP })

/** The environment for an agent that plays scenes, and reports credits and a quota. */
export const SCRIPTED = {
  POSTERN_PLUGINS: join(ROOT, 'test/web/scripted'),
  POSTERN_AGENT: 'scripted',
}

const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
  .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
  .find((path) => existsSync(path))

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
]

/**
 * A test with `visit(gateway, size)`, which gives a page in a browser of its own. The test fails if
 * a page throws, breaks its content policy or asks another origin for anything.
 */
export const test = plainTest.extend({
  browser: [
    // oxlint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      const browser = executablePath && (await chromium.launch({ executablePath, args: FLAGS }))
      await use(browser)
      await browser?.close()
    },
    { scope: 'file' },
  ],
  visit: async ({ browser, skip }, use) => {
    need(browser, 'Chromium is not on PATH', { skip })
    const faults = []
    await use(async (gateway, size) => {
      const context = await browser.newContext({ ...size, baseURL: gateway.url })
      context.on('weberror', (error) => faults.push(error.error().stack))
      context.on('console', (message) => {
        if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text())
      })
      await context.route(
        (url) => url.origin !== gateway.url,
        (route) => {
          faults.push(`A request for ${route.request().url()}`)
          return route.abort()
        },
      )
      return context.newPage()
    })
    await Promise.all(browser.contexts().map((context) => context.close()))
    expect(faults).toEqual([])
  },
})

export async function signInLink(gateway) {
  return /http\S+/.exec((await gateway.cli('link')).stdout)[0]
}

export async function signIn(page, gateway) {
  await page.goto(await signInLink(gateway))
  await page.getByRole('navigation', { name: 'Chats' }).waitFor()
  return page
}

export function button(within, name) {
  return within.getByRole('button', { name, exact: true })
}

/** A card, a receipt or a diff, by its title. */
export function group(within, name) {
  return within.getByRole('group', { name })
}

/** Goes to one of the pages above the list, as a person would at either size. */
export async function openPage(page, name) {
  const back = page.getByRole('link', { name: 'All chats' })
  if (await back.isVisible()) await back.click()
  const pages = page.getByRole('navigation', { name: 'Pages' })
  await pages.waitFor()
  if (!(await pages.getByRole('link', { name }).isVisible())) await button(pages, 'More').click()
  await pages.getByRole('link', { name }).click()
  await page.getByRole('heading', { name, level: 1 }).waitFor()
}

/** Takes one of the chat menu's actions. */
export async function choose(page, name) {
  await button(page, 'Chat menu').click()
  await button(page, name).click()
}

/** The rules of axe that the page breaks as it stands, each with its elements. */
export async function violations(page) {
  await page.evaluate(axe.source)
  const results = await page.evaluate(() => window.axe.run({ preload: false }))
  return results.violations.map(
    ({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(' ')}`,
  )
}

export function composer(page) {
  return page.getByRole('textbox', { name: 'Message' })
}

export function conversation(page) {
  return page.getByRole('region', { name: 'Conversation' })
}

/** Waits until the conversation shows a text. */
export function shows(page, text) {
  return conversation(page).getByText(text).first().waitFor()
}

/** Begins a chat from the list, and returns its id. */
export async function newChat(page) {
  await button(page, 'New chat').click()
  await page.getByText('What shall we work on?').waitFor()
  return page.url().split('/').at(-1)
}

/** A gateway of its own, and a signed-in page in a new chat. */
export async function inChat(visit, size, options) {
  const gateway = await startGateway(options)
  const page = await signIn(await visit(gateway, size), gateway)
  return { gateway, page, id: await newChat(page) }
}

export async function send(page, text) {
  await composer(page).fill(text)
  await button(page, 'Send').click()
  await expect.poll(() => composer(page).inputValue()).toBe('')
}
