import { expect } from 'vitest'
import {
  button,
  DESKTOP,
  group,
  inChat,
  PHONE,
  signIn,
  test,
  violations,
} from '../support/browser.ts'
import { openGate, PUPPET } from '../support/puppet.ts'

const rows = (page) => page.locator('.xterm-rows')
const screenOf = async (page) => (await rows(page).innerText()).replaceAll('\xa0', ' ')
const sees = (page, pattern) => expect.poll(() => screenOf(page)).toMatch(pattern)

async function inTerminal(visit, size, options) {
  const { gateway, page, id } = await inChat(visit, size, options)
  await page.goto(`/chats/${id}?panel=terminal`)
  await button(page, 'Open a terminal').click()
  await sees(page, /[$#]/)
  await group(page, 'Terminal').click()
  return { gateway, page, id }
}

async function run(page, line, pattern) {
  await page.keyboard.type(`${line}\n`)
  await sees(page, pattern)
}

test('a full-screen program survives a lost connection and a reload, and is shared', async ({
  visit,
}) => {
  const { gateway, page, id } = await inTerminal(visit, DESKTOP)
  const lines = []
  await page.routeWebSocket(/terminals\//, (line) => lines.push(line, line.connectToServer()))
  await page.reload()
  await sees(page, /[$#]/)
  await run(
    page,
    `seq -f 'line %g' 500 >long.txt; echo before-$((1+1)); less long.txt`,
    /^line 1\b/,
  )
  await page.keyboard.type('200g')
  await sees(page, /^line 200\b/)

  await Promise.all(lines.splice(0).map((line) => line.close()))
  await page.keyboard.type('300g')
  await sees(page, /^line 300\b/)
  await page.keyboard.type('200g')
  await sees(page, /^line 200\b/)
  await page.keyboard.press('ArrowDown')
  await sees(page, /^line 201\b/)
  await page.reload()
  await sees(page, /^line 201\b/)

  const phone = await signIn(await visit(gateway, PHONE), gateway)
  await phone.goto(`/chats/${id}?panel=terminal`)
  await sees(phone, /line 2\d\d/)
  await group(phone, 'Terminal').tap()
  await phone.keyboard.type('q')
  await sees(page, /before-2/)
  await run(phone, 'clear; echo cols-$(tput cols)', /cols-4\d\b/)
  await run(page, ' ', /cols-4\d\b/)
  await expect
    .poll(() => rows(page).evaluate((element) => element.clientWidth))
    .toBeGreaterThan(500)
})

test('keys wait for a connection that is soon back, and are otherwise dropped whole', async ({
  visit,
}) => {
  const { page } = await inTerminal(visit, DESKTOP)
  const lost = page.getByText('Reconnecting…')
  const lines = []
  let isDown = false
  await page.routeWebSocket(/terminals\/(?!events)/, (line) =>
    isDown ? line.close() : lines.push(line, line.connectToServer()),
  )
  await page.reload()
  await sees(page, /[$#]/)
  async function typeOffline(line, seconds) {
    const now = Date.now()
    await page.clock.setFixedTime(now)
    isDown = true
    await Promise.all(lines.splice(0).map((each) => each.close()))
    await lost.waitFor()
    await page.keyboard.type(`${line}\n`)
    await page.clock.setFixedTime(now + seconds * 1000)
    isDown = false
    await lost.waitFor({ state: 'detached' })
  }
  await typeOffline('echo fresh-$((1+1))', 9)
  await sees(page, /fresh-2/)
  await typeOffline('echo stale', 11)
  await page.getByText('was not sent').waitFor()
  await run(page, 'echo after-$((1+1))', /after-2/)
  expect(await screenOf(page)).not.toMatch('stale')
})

test('tabs, colours and keys work, and output reaches neither clipboard nor links', async ({
  visit,
}) => {
  const { page } = await inTerminal(visit, DESKTOP)
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
  await page.evaluate(() => navigator.clipboard.writeText('mine'))
  const codes = String.raw`\e]52;c;aGk=\a\e]8;;/api/me\alink\e]8;;\a\e[2147483647I\r\n\e[38;2;150;0;0mred\e[0m\n`
  await run(page, `clear; printf '${codes}'`, /^link\s+red/)
  const red = rows(page).getByText('red', { exact: true })
  expect(await red.evaluate((span) => getComputedStyle(span).color)).toBe('rgb(150, 0, 0)')
  expect(await rows(page).evaluate((all) => getComputedStyle(all).fontSize)).toBe('13px')
  expect(await page.locator('.xterm-rows [class*=underline]').count()).toBe(0)
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('mine')
  await run(
    page,
    String.raw`printf '\e[6n'; read -rsdR; read -rst0.3 -n1 || echo once-$((1+1))`,
    /once-2/,
  )
  expect(await violations(page)).toEqual([])

  await run(page, 'yes', /y\s+y\s+y/)
  await page.keyboard.press('Control+c')
  await run(page, 'echo status-$?', /status-130/)
  await page.keyboard.press('Shift+Tab')
  expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe('New terminal')

  await button(page, 'New terminal').click()
  await button(page, 'Close shell 2').waitFor()
  await expect.poll(() => screenOf(page)).not.toMatch(/status/)
  await button(page, 'Close shell 2').dblclick({ delay: 100 })
  await sees(page, /status-130/)
  // The second click may have taken the focus.
  await group(page, 'Terminal').click()
  await run(page, 'true', /true/)
  await page.keyboard.press('Control+d')
  await button(page, 'Open a terminal').waitFor()
  expect(await page.evaluate(() => document.adoptedStyleSheets.length)).toBe(0)
})

test('a phone has a key bar, and scrolls under a finger', async ({ visit }) => {
  const { page } = await inTerminal(visit, PHONE)
  await run(page, 'clear; echo go-$((1+1)); cat -vT', /go-2/)
  for (const key of ['Esc', 'Tab', 'Up', 'Down', 'Right', 'Left']) await button(page, key).tap()
  await run(page, '', /\^\[\^I\^\[\[A\^\[\[B\^\[\[C\^\[\[D/)
  await button(page, 'Ctrl').tap()
  await page.keyboard.insertText('c')
  await run(page, 'echo status-$?', /status-130/)
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
  await page.evaluate(() =>
    navigator.clipboard.writeText(String.raw`printf '\e[2mfaint-%s\e[0m\n' 2`),
  )
  await button(page, 'Paste').tap()
  await sees(page, /printf/)
  await run(page, '', /faint-2/)
  expect(await violations(page)).toEqual([])

  await run(page, 'seq 300', /^300/m)
  const finger = await page.context().newCDPSession(page)
  for (const [type, y] of [
    ['touchStart', 200],
    ['touchMove', 300],
    ['touchMove', 600],
  ])
    await finger.send('Input.dispatchTouchEvent', { type, touchPoints: [{ x: 100, y }] })
  await expect.poll(() => screenOf(page)).not.toMatch(/^29\d/m)
})

test('on a phone the current tab stays in sight, and a card hides none', async ({ visit }) => {
  const { gateway, page, id } = await inTerminal(visit, PHONE)
  const isInSight = (tab) =>
    tab.evaluate((element) => {
      const bar = element.closest('nav').getBoundingClientRect()
      return element.getBoundingClientRect().right <= bar.right + 1
    })
  for (const number of [2, 3, 4, 5]) {
    await button(page, 'New terminal').click()
    await expect.poll(() => isInSight(button(page, `Close shell ${number}`))).toBe(true)
  }
  const panels = page.getByRole('navigation', { name: 'Panels' })
  const before = await panels.boundingBox()
  await gateway.chat(id).send('run touch a.txt')
  const call = page.getByRole('link', { name: 'The chat needs you' })
  await call.waitFor()
  expect(await panels.boundingBox()).toEqual(before)
  await call.tap()
  await button(page, 'Allow').waitFor()
})

test('the agent’s running command is a tab that can only be read', async ({ visit }) => {
  const env = { POSTERN_PLUGINS: PUPPET, POSTERN_AGENT: 'puppet' }
  const { gateway, page, id } = await inTerminal(visit, DESKTOP, { env })
  const call = { toolCallId: 'a', title: 'Run', kind: 'execute', rawInput: { command: 'make all' } }
  const tell = (sessionUpdate, more) =>
    `update(${JSON.stringify({ sessionUpdate, ...call, ...more })})`
  const turn = gateway.chat(id).ask(
    `${tell('tool_call', { status: 'in_progress' })}; await gate('go')
    ${tell('tool_call_update', { status: 'completed', rawOutput: 'All built' })}`,
  )
  const tab = page.getByRole('link', { name: 'The agent runs make all' })
  await tab.click()
  openGate(gateway, 'go')
  await turn
  await group(page, 'The agent’s command').getByText('All built').waitFor()
  await page.getByRole('link', { name: 'Shell 1' }).click()
  await tab.waitFor({ state: 'detached' })
})
