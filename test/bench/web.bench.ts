import { once } from 'node:events'
import { DESKTOP, PHONE, signIn, test } from '../support/browser.ts'
import { Gateway } from '../support/gateway.ts'
import { addChat, withDatabase } from '../support/history.ts'
import { measure, timed } from './measure.ts'

/** Words that are as unevenly common as a language's, the same on each run. */
function speaker() {
  let seed = 1
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
  const word = () =>
    (Math.floor(30_000 ** random()) * 7919 + 5000)
      .toString(36)
      .replace(/\d/g, (digit) => 'aeioutnsrl'[digit])
  return (count) => Array.from({ length: count }, word).join(' ')
}

/** A prompt, two calls, and an answer with a list and code that comes in 40 pieces. */
function turnOf(words, number) {
  const tool = (id) => ({
    type: 'tool',
    tool: { id, title: words(3), kind: 'read', status: 'completed', output: words(80) },
  })
  const answer = `${words(50)}\n\n- ${words(8)}\n- ${words(8)}\n\n\`\`\`js\nconst a = f(${number})\n\`\`\`\n\nEnd ${number}.`
  const size = Math.ceil(answer.length / 40)
  return [
    `Question ${number}. ${words(15)}`,
    tool('a'),
    tool('b'),
    ...answer.match(new RegExp(`.{1,${size}}`, 'gs')),
  ]
}

async function gatewayWith(write) {
  const gateway = new Gateway()
  withDatabase(gateway, write)
  return gateway.start()
}

/** A phone that is signed in, with nothing cached and its CPU four times slower. */
async function phoneFor(browser, gateway) {
  const options = { ...PHONE, baseURL: gateway.url, serviceWorkers: 'block' }
  const first = await browser.newContext({ ...options, ...DESKTOP })
  await signIn(await first.newPage(), gateway)
  const storageState = await first.storageState()
  await first.close()
  return async (work) => {
    const context = await browser.newContext({ ...options, storageState })
    const page = await context.newPage()
    // A new window has work of its own, which is no part of loading a page.
    await page.goto('/healthz')
    await page.waitForTimeout(1000)
    const session = await context.newCDPSession(page)
    await session.send('Emulation.setCPUThrottlingRate', { rate: 4 })
    await page.addInitScript(() => {
      // Resolves with the time at which the first frame that has such an element was drawn.
      const drawn = (selector) =>
        new Promise((resolve) => {
          new MutationObserver((_, observer) => {
            if (!document.querySelector(selector)) return
            observer.disconnect()
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now())))
          }).observe(document, { childList: true, subtree: true })
        })
      window.blank = drawn('pre')
      window.usable = drawn('textarea')
      window.ended = drawn('.markdown')
    })
    return work(page).finally(() => context.close())
  }
}

function loadedKilobytes(page) {
  return page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .filter(({ name }) => /\.(js|css)$/.test(name))
      .reduce((sum, { encodedBodySize }) => sum + encodedBodySize / 1000, 0),
  )
}

test('loading', async ({ browser }) => {
  const gateway = await gatewayWith((db) => {
    addChat(db, 'empty', [])
    addChat(db, 'short', [['Hello', 'A **short** answer.']])
  })
  const onPhone = await phoneFor(browser, gateway)
  const pages = {
    'the list': ['/', 'nav li'],
    'a new chat': ['/chats/empty', 'h2'],
    'a chat with an answer': ['/chats/short', '.markdown strong'],
  }
  for (const [name, [path, ready]] of Object.entries(pages)) {
    await measure(`JS and CSS on a first visit: ${name}`, { unit: 'KB', runs: 1, goal: '90' }, () =>
      onPhone(async (page) => {
        await page.goto(path)
        await page.locator(ready).first().waitFor()
        return loadedKilobytes(page)
      }),
    )
  }
  await measure('For scale, a page of one line', { unit: 'ms' }, () =>
    onPhone(async (page) => {
      await page.goto('/healthz?again', { waitUntil: 'commit' })
      return page.evaluate(() => window.blank)
    }),
  )
  await measure('First visit to a usable composer', { unit: 'ms', goal: '500' }, () =>
    onPhone(async (page) => {
      await page.goto('/chats/empty', { waitUntil: 'commit' })
      return page.evaluate(() => window.usable)
    }),
  )
})

test('a long chat', async ({ browser }) => {
  const words = speaker()
  const turns = Array.from({ length: 1000 }, (_, index) => turnOf(words, index + 1))
  const gateway = await gatewayWith((db) => addChat(db, 'long', turns))
  await gateway.json('/api/search?words=indexed')
  const onPhone = await phoneFor(browser, gateway)

  await measure('Opening a 1,000-turn chat from the list', { unit: 'ms', goal: '400' }, () =>
    onPhone(async (page) => {
      await page.goto('/')
      await page.locator('nav li').waitFor()
      // As long as it takes to pick a chat.
      await page.waitForTimeout(1000)
      return page.evaluate(async () => {
        const began = performance.now()
        document.querySelector('a[href$=long]').click()
        return (await window.ended) - began
      })
    }),
  )
  await measure('The same by its address, with nothing cached', { unit: 'ms' }, () =>
    onPhone(async (page) => {
      await page.goto('/chats/long', { waitUntil: 'commit' })
      return page.evaluate(() => window.ended)
    }),
  )

  const frames = await onPhone(async (page) => {
    await page.goto('/chats/long')
    await page.evaluate(() => window.ended)
    return page.evaluate(async () => {
      const box = document.querySelector('[aria-label=Conversation]')
      const times = []
      let last = performance.now()
      while (box.scrollTop > 0 || !box.querySelector('[data-seq="1"]')) {
        box.scrollTop -= 150
        await new Promise(requestAnimationFrame)
        times.push(performance.now() - last)
        last = performance.now()
      }
      return times.sort((a, b) => a - b)
    })
  })
  for (const [name, share] of Object.entries({
    median: 0.5,
    '95th percentile': 0.95,
    longest: 1,
  })) {
    const label = `Scrolling to its start, 150 px a frame: ${name} frame`
    await measure(
      label,
      { unit: 'ms', runs: 1 },
      () => frames[Math.floor(share * (frames.length - 1))],
    )
  }
})

test('search', async () => {
  const words = speaker()
  const gateway = await gatewayWith((db) => {
    for (let chat = 0; chat < 500; chat++)
      addChat(
        db,
        `chat${chat}`,
        Array.from({ length: 100 }, () => [words(20), words(120)]),
      )
  })
  const search = (text) => gateway.json(`/api/search?${new URLSearchParams({ words: text })}`)
  await measure(
    'Indexing 100,000 messages, once after an upgrade',
    { unit: 's', runs: 1 },
    async () => (await timed(() => search('anything'))) / 1000,
  )
  const common = words(5000).split(' ')
  const [commonest] = Object.entries(Object.groupBy(common, String)).sort(
    ([, a], [, b]) => b.length - a.length,
  )[0]
  const queries = {
    'one word': () => words(1),
    'three words': () => words(3),
    'the commonest word': () => commonest,
    'a phrase': () => `"${words(2)}"`,
  }
  for (const [name, query] of Object.entries(queries)) {
    const how = { unit: 'ms', runs: 21, goal: '50' }
    await measure(`Search over 100,000 messages: ${name}`, how, () => timed(() => search(query())))
  }
})

test('catching up', async () => {
  const words = speaker()
  const chunks = Array.from({ length: 5000 }, () => `${words(4)} `)
  const gateway = await gatewayWith((db) => addChat(db, 'missed', [['Go on', ...chunks]]))
  let bytes
  await measure('Catching up on 5,000 chunks, each stored apart', { unit: 'ms', goal: '25' }, () =>
    timed(async () => {
      const socket = gateway.socket('/api/chats/missed/events?after=3')
      bytes = 0
      socket.on('message', (frame) => {
        bytes += frame.length
        if (JSON.parse(frame).type === 'turn_end') socket.emit('whole')
      })
      await once(socket, 'whole')
      socket.close()
    }),
  )
  const label = `The same, in frames, for ${Math.round(chunks.join('').length / 1000)} KB of text`
  await measure(label, { unit: 'KB', runs: 1, goal: '150' }, () => bytes / 1000)
})
