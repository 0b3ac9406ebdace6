// Chromium's own subscribing would call Google, so the pages get one from the stand-in instead.
import { expect } from 'vitest'
import { button, DESKTOP, newChat, openPage, PHONE, signIn, test } from '../support/browser.ts'
import { startPuppetGateway } from '../support/puppet.ts'
import { GOOGLE, heard, startPush } from '../support/push.ts'

/** Returns the list that gets each subscription that the page makes. */
async function subscribeAt(push, page) {
  const made = []
  await page.context().grantPermissions(['notifications'])
  await page.exposeFunction('subscribeAtStandIn', (key) => {
    made.push(push.subscribe(GOOGLE, key))
    return made.at(-1).toJSON()
  })
  await page.addInitScript(() => {
    PushManager.prototype.getSubscription = async () => {
      const json = JSON.parse(localStorage.getItem('subscription'))
      const unsubscribe = async () => localStorage.removeItem('subscription')
      return json && { ...json, toJSON: () => json, unsubscribe }
    }
    PushManager.prototype.subscribe = async function ({ applicationServerKey }) {
      const json = await window.subscribeAtStandIn(applicationServerKey)
      localStorage.setItem('subscription', JSON.stringify(json))
      return this.getSubscription()
    }
  })
  return made
}

/**
 * Hands a decrypted message to the service worker, as the browser would, and waits until it is
 * shown. Listing the notices sooner can make Chromium drop the one that is still on its way.
 */
async function deliver(page, notice) {
  const [worker] = page.context().serviceWorkers()
  await worker.evaluate(() => {
    const { promise, resolve } = Promise.withResolvers()
    const show = ServiceWorkerRegistration.prototype.showNotification.bind(self.registration)
    self.shown = promise
    self.registration.showNotification = (...given) => show(...given).then(resolve)
  })
  const cdp = await page.context().newCDPSession(page)
  const listed = new Promise((resolve) =>
    cdp.once('ServiceWorker.workerRegistrationUpdated', resolve),
  )
  await cdp.send('ServiceWorker.enable')
  const [{ registrationId, scopeURL: origin }] = (await listed).registrations
  await cdp.send('ServiceWorker.deliverPushMessage', {
    origin,
    registrationId,
    data: JSON.stringify(notice),
  })
  await worker.evaluate(() => self.shown)
}

function shown(page) {
  return page.evaluate(async () => {
    const notices = await (await navigator.serviceWorker.ready).getNotifications()
    return notices.map(({ body }) => body)
  })
}

/** No protocol presses a notice, and only a real press may focus or open a window. */
function press(page) {
  const [worker] = page.context().serviceWorkers()
  return worker.evaluate(async () => {
    const [notification] = await self.registration.getNotifications()
    const { promise, resolve } = Promise.withResolvers()
    WindowClient.prototype.focus = async () => resolve('focus')
    self.clients.openWindow = async (path) => resolve(`open ${path}`)
    const event = new NotificationEvent('notificationclick', { notification })
    self.dispatchEvent(Object.assign(event, { waitUntil() {} }))
    return promise
  })
}

test('a phone turns notices on, and one leads to its chat, which then gives no more', async ({
  visit,
}) => {
  const push = await startPush()
  const gateway = await startPuppetGateway(push.env)
  const page = await visit(gateway, PHONE)
  const made = await subscribeAt(push, page)
  await signIn(page, gateway)
  const [chat, other] = [gateway.chat(await newChat(page)), await gateway.newChat()]
  await openPage(page, 'Devices')
  await button(page, 'Turn on notices').click()
  await button(page, 'Send a test').click()
  await page.getByText('Sent.').waitFor()
  const [phone] = made

  await chat.ask('say("hello")')
  expect(await heard(phone, 2)).toEqual(['Notices reach this device.', 'The turn is finished.'])
  await deliver(page, { ...phone.notices[1], body: 'An earlier one.' })
  await expect.poll(() => shown(page)).toEqual(['An earlier one.'])
  await deliver(page, phone.notices[1])
  await expect.poll(() => shown(page)).toEqual(['The turn is finished.'])
  expect(await press(page)).toBe('focus')
  await page.waitForURL(`/chats/${chat.id}`)
  await expect.poll(() => shown(page)).toEqual([])

  await chat.ask('say("seen")')
  await other.ask('say("unseen")')
  await heard(phone, 3)
  expect(phone.notices.slice(2)).toMatchObject([{ path: `/chats/${other.id}` }])
  await deliver(page, phone.notices[2])
  await expect.poll(() => shown(page)).toHaveLength(1)
  await page.goto(`/chats/${other.id}`)
  await expect.poll(() => shown(page)).toEqual([])

  await openPage(page, 'Devices')
  const saved = page.waitForResponse('/api/push/wishes')
  await page.getByLabel('A turn is finished').uncheck()
  await saved
  await page.reload()
  expect(await page.getByLabel('A turn is finished').isChecked()).toBe(false)
  await button(page, 'Turn off').click()
  await button(page, 'Turn on notices').waitFor()

  await deliver(page, phone.notices[2])
  await expect.poll(() => shown(page)).toHaveLength(1)
  await page.goto('about:blank')
  expect(await press(page)).toBe(`open /chats/${other.id}`)
})

test('where push cannot work, the panel says what to do', async ({ visit }) => {
  const gateway = await startPuppetGateway()
  const page = await signIn(await visit(gateway, DESKTOP), gateway)
  for (const [pretend, advice] of [
    [() => Object.defineProperty(Notification, 'permission', { value: 'denied' }), 'site settings'],
    [
      () =>
        Object.defineProperties(navigator, {
          standalone: { value: false },
          maxTouchPoints: { value: 5 },
        }),
      'Add to Home Screen',
    ],
    [() => Object.defineProperty(window, 'isSecureContext', { value: false }), 'need HTTPS'],
  ]) {
    await page.addInitScript(pretend)
    await page.goto('/devices')
    await page.getByRole('region', { name: 'Notices' }).getByText(advice).waitFor()
    expect(await button(page, 'Turn on notices').count()).toBe(0)
  }
})
