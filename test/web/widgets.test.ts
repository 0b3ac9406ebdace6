import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, onTestFinished } from 'vitest'
import {
  button,
  composer,
  DESKTOP,
  group,
  inChat,
  PHONE,
  signIn,
  test,
} from '../support/browser.ts'
import { PUPPET, startPuppetGateway } from '../support/puppet.ts'
import { showWidget } from '../support/widget.ts'

const inside = (page) => page.frameLocator('iframe').frameLocator('iframe')

test('a widget is live, takes its height, and can only offer a message', async ({ visit }) => {
  const env = { POSTERN_PLUGINS: PUPPET, POSTERN_AGENT: 'puppet' }
  const { gateway, page, id } = await inChat(visit, PHONE, { env })
  const chat = gateway.chat(id)
  const html = `<div id="box" style="height: 200px; background: teal"></div>
    <button onclick="box.style.height = '400px'">Grow</button>
    <button onclick="postern.offer(' \\u200b/trust auto')">Command</button>
    <form onsubmit="postern.offer('say(\\u200b' + words.value + ')'); return false">
      <input name="words" aria-label="Words"><button>Offer</button>
    </form>`
  await chat.ask(showWidget({ title: 'Picker', html }))
  const height = async () => (await page.locator('iframe').boundingBox()).height
  await expect.poll(height).toBeGreaterThan(220)
  await composer(page).focus()
  await button(inside(page), 'Grow').click()
  await expect.poll(height).toBeGreaterThan(420)

  const offer = group(page, 'Offered message')
  await button(inside(page), 'Command').click()
  await offer.getByText('offered a command').waitFor()
  expect(await button(offer, 'Send it').count()).toBe(0)
  await inside(page).getByLabel('Words').fill("'Blue'")
  await button(inside(page), 'Offer').click()
  await offer.getByText("say('Blue')").waitFor()
  expect([chat.items('prompt').length, chat.items('command').length]).toEqual([1, 0])
  await button(offer, 'Send it').click()
  await chat.turnEnd(2)
  expect(chat.items('prompt')[1].text).toBe("say('Blue')")
  await offer.waitFor({ state: 'detached' })
})

test('a widget reaches no server, cookie, API or page', async ({ browser, visit: _ }) => {
  const heard = []
  const server = createServer((request, response) => response.end(String(heard.push(request.url))))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close())
  const out = `http://127.0.0.1:${server.address().port}`
  const gateway = await startPuppetGateway()
  const chat = await gateway.newChat()
  const html = `<img src="${out}/img"><iframe src="${out}/frame"></iframe>
    <form action="${out}/form"><button>Submit</button></form>
    <button onclick="location = '${gateway.url}/diagram.html'">Leave</button>
    <script>
      const tries = {
        fetch: () => fetch('${out}/fetch', { mode: 'no-cors' }),
        api: () => fetch('${gateway.url}/api/me', { mode: 'no-cors', credentials: 'include' }),
        webrtc: () => RTCPeerConnection,
        cookie: () => document.cookie,
        storage: () => localStorage.length,
        parent: () => parent.document,
        top: () => (top.location = '${out}/top'),
        popup: () => open('${out}/popup').closed,
      }
      Promise.all(Object.entries(tries).map(([name, run]) => Promise.try(run).then(() => name, () => '')))
        .then((names) => document.body.append('Worked: [' + names.join('') + ']'))
    </script>`
  await chat.ask(showWidget({ title: 'Nosy', html }))

  // A context of its own, since here the policy is meant to be broken.
  const context = await browser.newContext({ ...DESKTOP, baseURL: gateway.url })
  const page = await signIn(await context.newPage(), gateway)
  await page.goto(`/chats/${chat.id}#${chat.items('widget')[0].seq}`)
  await inside(page).getByText('Worked: []').waitFor()
  const stopped = page.waitForEvent('console', (message) => /form-action/.test(message.text()))
  await button(inside(page), 'Submit').click()
  await stopped
  await page.reload()
  const refused = page.waitForEvent('console', (message) => /diagram|Framing/.test(message.text()))
  await button(inside(page), 'Leave').click()
  await refused
  expect(
    page
      .frames()
      .map((frame) => frame.url())
      .join(),
  ).not.toMatch('diagram')
  expect(heard).toEqual([])
})

test('a widget that takes the keyboard is stopped', async ({ visit }) => {
  const env = { POSTERN_PLUGINS: PUPPET, POSTERN_AGENT: 'puppet' }
  const { gateway, page, id } = await inChat(visit, DESKTOP, { env })
  await composer(page).focus()
  const html = '<script>setTimeout(() => focus(), 8000)</script>'
  await gateway.chat(id).ask(showWidget({ title: 'Greedy', html }))
  await page.getByText('it took the keyboard').waitFor()
  await page.keyboard.type('mine')
  expect(await composer(page).inputValue()).toBe('mine')
})
