import { self } from '$app/service-worker'

/** What the push plugin sends. The path is also the tag, so a chat has one notice at a time. */
export interface Notice {
  title: string
  body: string
  path: string
}

/** Every push must show one, or Safari ends the subscription. So it is the gateway that holds back. */
export async function showNotice({ title, body, path }: Notice): Promise<void> {
  // Safari does not replace by tag, and others do it without a sound.
  await close(path)
  const pictures = { icon: '/icon-192.png', badge: '/badge.png' }
  await self.registration.showNotification(title, { body, tag: path, ...pictures })
  await countNotices()
}

export async function closeNotices(path: string): Promise<void> {
  await close(path)
  await countNotices()
}

/** An open page goes there by itself, which keeps what it is in the middle of. */
export async function openNotice(path: string): Promise<void> {
  const pages = await self.clients.matchAll({ type: 'window', includeUncontrolled: true })
  const tabs = pages.filter(({ frameType }) => frameType !== 'nested')
  const tab = tabs.find(({ url }) => new URL(url).pathname === path) ?? tabs[0]
  tab?.postMessage(path)
  await Promise.all([tab ? tab.focus() : self.clients.openWindow(path), closeNotices(path)])
}

/** On the app's icon, where there is one. */
export async function countNotices(): Promise<void> {
  const { length } = await self.registration.getNotifications()
  await self.navigator.setAppBadge?.(length)
}

/** A push service may end a subscription, or replace it, while no page is open. */
export async function renew(change: PushSubscriptionChangeEvent): Promise<void> {
  const subscription =
    change.newSubscription ??
    (await self.registration.pushManager.subscribe(change.oldSubscription?.options))
  await fetch('/api/push/subscription', {
    method: 'PUT',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(subscription),
  })
}

async function close(tag: string): Promise<void> {
  for (const notice of await self.registration.getNotifications({ tag })) notice.close()
}
