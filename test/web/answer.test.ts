import axe from 'axe-core'
import { describe, expect } from 'vitest'
import {
  button,
  conversation,
  group,
  inChat,
  PHONE,
  SCRIPTED as env,
  SIZES,
  test,
} from '../support/browser.ts'

const fenced = (language, text) => `\`\`\`${language}\n${text}\n\`\`\``
const CODE = `// Waits.\nconst wait = sleep('${'long '.repeat(30)}', 250) < 1`
const FLOW = fenced('mermaid', 'flowchart LR\n  Upload --> Wait')
const RICH = [
  '### Costs &amp; waits',
  'It costs $5 and $10, and waits $2^n$.',
  `$$\\boxed{${'a + '.repeat(60)}b} \\cancelto{0}{x} \\mathscr{L}$$`,
  '- [x] Done\n- [ ] To do',
  fenced('ts', CODE),
  fenced('diff', '-old\n+new'),
  `|${' Heading |'.repeat(20)}\n|${'-|'.repeat(20)}\n|${' cell |'.repeat(20)}`,
  FLOW,
].join('\n\n')

async function answered(visit, size, text) {
  const { gateway, page, id } = await inChat(visit, size, { env })
  const chat = gateway.chat(id)
  await chat.ask(typeof text === 'function' ? text(gateway) : text)
  return { page, chat, answer: conversation(page).locator('.markdown').last() }
}

async function reach(locator) {
  await locator.scrollIntoViewIfNeeded()
  return locator
}

describe.for(SIZES)('%s', ([, size]) => {
  test('code, tables, maths and diagrams are drawn, for everyone', async ({ visit }) => {
    const { page, answer } = await answered(visit, size, RICH)
    await answer.locator('iframe').waitFor()
    await reach(answer.getByRole('heading', { name: 'Costs & waits' }))
    await expect.poll(() => answer.locator('math').count()).toBe(2)
    expect(await answer.locator('p').first().textContent()).toBe(
      'It costs $5 and $10, and waits 2n.',
    )
    // The stroke is drawn by Temml's styles, and without it the formula means something else.
    expect((await answer.locator('.tml-cancel').boundingBox()).width).toBeGreaterThan(0)
    await answer.locator('.keyword', { hasText: 'const' }).waitFor()
    await answer.locator('.inserted').waitFor()
    expect(await group(answer, 'ts').textContent()).toBe(CODE)
    expect(await answer.evaluate((each) => each.scrollWidth - each.clientWidth)).toBe(0)

    await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
    const copied = () => page.evaluate(() => navigator.clipboard.readText())
    await button(answer, 'Copy').first().click()
    await expect.poll(copied).toBe(CODE)
    // As over plain HTTP from another machine.
    await page.evaluate(() => Object.defineProperty(window, 'isSecureContext', { value: false }))
    await button(answer.locator('.listing', { hasText: '+new' }), 'Copy').click()
    await expect.poll(copied).toBe('-old\n+new')

    await button(answer, 'Source').click()
    await answer.getByText('Upload --> Wait').waitFor()
    await button(answer, 'Source').click()
    await page.evaluate(axe.source)
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme })
      await reach(group(answer, 'ts'))
      const { violations } = await page.evaluate(() =>
        window.axe.run('.markdown', { iframes: false }),
      )
      expect(violations).toEqual([])
    }
  })
})

test('a long block is coloured only near the screen, and in context', async ({ visit }) => {
  const text = fenced('py', `import os\n${'x = 1\n'.repeat(200)}"""\n${'if\n'.repeat(200)}"""`)
  const { answer, page, chat } = await answered(visit, PHONE, text)
  await chat.ask('Next')
  await page.reload()
  const code = conversation(page).locator('.markdown pre')
  await code.locator('code').last().locator('.comment, .string').waitFor()
  expect(await code.locator('.keyword').count()).toBe(0)
  await reach(code.locator('code').first())
  await code.locator('.keyword', { hasText: 'import' }).waitFor()
  expect(await answer.textContent()).toBe('Next')
})

test('hostile diagrams and TeX stay inert, and bad ones say why', async ({ visit }) => {
  const hostile = (gateway) => {
    // The same gateway under another name is another origin.
    const outside = gateway.url.replace('127.0.0.1', 'localhost')
    const diagram = [
      `%%{init: {"securityLevel": "loose", "themeCSS": "@import url(${outside}/a.css);"}}%%`,
      'flowchart LR',
      `A["<img src='${outside}/b.png' onerror='top.document.title=1'>"] --> B`,
      `B@{ img: "${outside}/c.png" }`,
      'click A "javascript:alert(1)"',
    ]
    return [
      `$\\href{${outside}}{a}$ $\\includegraphics{${outside}/d.png}$ $\\def\\a{\\a\\a}\\a$`,
      `$\\text{<img src=x style="color:red">}$ $${'\\sqrt{'.repeat(99)}x${'}'.repeat(99)}$`,
      fenced('mermaid', diagram.join('\n')),
      fenced('mermaid', 'flowchart LR\nA --> ['),
    ].join('\n\n')
  }
  const { answer } = await answered(visit, PHONE, hostile)
  await answer.locator('iframe').waitFor()
  await answer.getByText(/not drawn: Error at line 2/).waitFor()
  await answer.getByText('A --> [').waitFor()
  await reach(answer.locator('p').first())
  await expect.poll(() => answer.getByText('Not drawn: ').count()).toBe(5)
  await answer.locator('math', { hasText: 'img' }).waitFor()
  expect(await answer.locator('img, a, svg, [href]').count()).toBe(0)
})

test('a library that does not load leaves the source, and says so', async ({ visit }) => {
  const text = [fenced('js', 'let a'), FLOW, '$x^2$'].join('\n\n')
  // The workers themselves load. What they import, and the maths worker's other half, do not.
  const uncached = { ...PHONE, serviceWorkers: 'block' }
  const { page, chat, answer } = await answered(visit, uncached, 'Ready')
  await answer.waitFor()
  const parts = /\/immutable\/(workers\/)?chunks\//
  await page.context().route(parts, (route) => route.abort())
  await chat.ask(text)
  await expect.poll(() => answer.getByText('its library could not be loaded').count()).toBe(3)
  expect(await answer.textContent()).toMatch(/let a.*Upload --> Wait.*\$x\^2\$/s)

  await page.context().unroute(parts)
  await chat.ask(fenced('js', 'let b'))
  await answer.locator('.keyword').waitFor()
})
