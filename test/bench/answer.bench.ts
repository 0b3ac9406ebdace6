import { expect } from 'vitest'
import { conversation, inChat, PHONE, SCRIPTED as env, test } from '../support/browser.ts'
import { measure } from './measure.ts'

/** Slows the page down, and returns a reading of its main thread's busy time in ms. */
async function throttle(page) {
  const session = await page.context().newCDPSession(page)
  await session.send('Emulation.setCPUThrottlingRate', { rate: 4 })
  await session.send('Performance.enable')
  return async () => {
    const { metrics } = await session.send('Performance.getMetrics')
    return metrics.find(({ name }) => name === 'TaskDuration').value * 1000
  }
}

/** Runs in the page. Notes when each step of an answer, and its end, is first there. */
function noteSteps() {
  const box = document.querySelector('[aria-label=Conversation]')
  window.seen = []
  window.ended = new Promise((resolve) => {
    new MutationObserver((changes) => {
      const added = changes.flatMap(({ addedNodes }) => [...addedNodes])
      const text = added.map(({ textContent }) => textContent).join('\n')
      const last = /.*(?:upload|Attempt )(\d+)\D/s.exec(text)?.[1]
      if (last) window.seen.push({ step: Number(last), at: Date.now() })
      if (text.includes('The end.')) resolve(Date.now())
    }).observe(box, { childList: true, subtree: true })
  })
}

test.for([
  ['mixed', 100, '4 s'],
  ['code', 100],
  ['list', 100],
  ['table', 100],
  ['paragraph', 100],
  ['mixed', 25_000],
])('a 100 KB answer: %s in %i pieces', async ([shape, pieces, goal], { visit }) => {
  const { gateway, page, id } = await inChat(visit, PHONE, { env })
  const chat = gateway.chat(id)
  await chat.ask('Ready')
  await conversation(page).locator('.markdown').waitFor()
  await page.evaluate(noteSteps)
  const busy = await throttle(page)
  // The same text as a script receives it, to tell how far the page is behind.
  const sent = []
  chat.on('change', () => {
    const last = /.*(?:upload|Attempt )(\d+)\D/s.exec(
      chat.items('text').at(-1).text.slice(-300),
    )?.[1]
    if (Number(last) > (sent.at(-1)?.step ?? 0)) sent.push({ step: Number(last), at: Date.now() })
  })

  const before = await busy()
  await chat.ask(`Stream ${shape} in ${pieces} pieces over 25 s`)
  const ended = await page.evaluate(() => window.ended)
  const cost = (await busy()) - before
  const seen = await page.evaluate(() => window.seen)
  expect(await page.locator('.problem').allTextContents()).toEqual([])
  const lags = sent.map(
    ({ step, at }) => (seen.find((each) => each.step >= step)?.at ?? ended) - at,
  )
  const name = `100 KB, ${shape}, ${pieces} pieces in 25 s`
  await measure(`${name}: main thread`, { unit: 's', runs: 1, goal }, () => cost / 1000)
  await measure(`${name}: furthest behind`, { unit: 'ms', runs: 1 }, () => Math.max(...lags))
})
