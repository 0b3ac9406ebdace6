import { createSocket } from 'node:dgram'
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
  violations,
} from '../support/browser.ts'
import { PUPPET, startPuppetGateway } from '../support/puppet.ts'
import { showWidget } from '../support/widget.ts'

const inside = (page) => page.frameLocator('iframe').frameLocator('iframe')
const start = (page) => button(group(page, 'Widget: '), 'Start').click()

/** In a context of its own, since here the policy is meant to be broken. */
async function openUnwatched(browser, gateway, chat) {
  const context = await browser.newContext({ ...DESKTOP, baseURL: gateway.url })
  const page = await signIn(await context.newPage(), gateway)
  await page.goto(`/chats/${chat.id}#${chat.items('widget')[0].seq}`)
  return page
}

test('a widget waits to be started, takes its height, and can only offer a message', async ({
  visit,
}) => {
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
  await button(page, 'Start').waitFor()
  expect(page.frames()).toHaveLength(1)
  expect(await violations(page)).toEqual([])
  await start(page)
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
  await button(group(page, 'Widget: Picker'), 'Close').click()
  await page.locator('iframe').waitFor({ state: 'detached' })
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
  const page = await openUnwatched(browser, gateway, chat)
  await start(page)
  await inside(page).getByText('Worked: []').waitFor()
  const stopped = page.waitForEvent('console', (message) => /form-action/.test(message.text()))
  await button(inside(page), 'Submit').click()
  await stopped
  await page.reload()
  await start(page)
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

test('a frame within a widget sends nothing by WebRTC', async ({ browser, visit: _ }) => {
  const stun = createSocket('udp4').bind(0, '127.0.0.1')
  onTestFinished(() => stun.close())
  await once(stun, 'listening')
  const gateway = await startPuppetGateway()
  const chat = await gateway.newChat()
  const html = `<iframe srcdoc="<script>
    const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${stun.address().port}' }] })
    peer.onicegatheringstatechange = () => peer.iceGatheringState === 'complete' && console.log('Gathered')
    peer.createDataChannel('out')
    peer.setLocalDescription()
  </script>"></iframe>`
  await chat.ask(showWidget({ title: 'Caller', html }))
  const page = await openUnwatched(browser, gateway, chat)
  const outcome = new Promise((resolve) => {
    stun.on('message', () => resolve('leaked'))
    page.on('crash', () => resolve('stopped'))
    page.on('console', (message) => message.text() === 'Gathered' && resolve('stopped'))
  })
  await button(page, 'Start').evaluate((element) => element.click())
  expect(await outcome).toBe('stopped')
})

test('a widget that takes the keyboard is stopped', async ({ visit }) => {
  const env = { POSTERN_PLUGINS: PUPPET, POSTERN_AGENT: 'puppet' }
  const { gateway, page, id } = await inChat(visit, DESKTOP, { env })
  // Playwright's own look into a frame counts as a touch, until that wears off.
  const html = `<script>
    setInterval(() => navigator.userActivation.isActive || focus(), 50)
  </script>`
  await gateway.chat(id).ask(showWidget({ title: 'Greedy', html }))
  await start(page)
  await composer(page).focus()
  await page.getByText('it took the keyboard').waitFor()
  await page.keyboard.type('mine')
  expect(await composer(page).inputValue()).toBe('mine')
})
