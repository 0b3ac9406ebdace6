// This browser's subscription, which both its push service and the gateway have to know.
import { messageOf, request } from '../request.ts'

const SUBSCRIPTION = '/api/push/subscription'

export interface Wishes {
  turns: boolean
  checks: boolean
}

export interface Standing {
  key: string
  /** Only while notices are on. */
  wishes?: Wishes
}

/** Why notices cannot work here, and what to do about it. */
export function obstacle(): string | undefined {
  if (!isSecureContext)
    return 'Notices need HTTPS, and this page came over plain HTTP. Open Postern through a tunnel, or at localhost.'
  // Only Apple's phones and tablets have both.
  if ('standalone' in navigator && !navigator.standalone && navigator.maxTouchPoints)
    return 'On an iPhone or iPad, notices need the app on the Home Screen. Tap Share, then Add to Home Screen. Open it from there, pair it, and come back to this page.'
  if (!('serviceWorker' in navigator && 'PushManager' in window && 'Notification' in window))
    return 'This browser cannot get notices. Leave its private mode, update it, or use another.'
  if (Notification.permission === 'denied')
    return 'Notices are blocked for this site. Allow them in the browser’s site settings, or for an installed app in the device’s settings. Private windows always block them.'
  return undefined
}

export async function readStanding(): Promise<Standing> {
  const { key, endpoint, wishes } = await request<Standing & { endpoint?: string }>('/api/push')
  const isOn = endpoint && endpoint === (await current())?.endpoint
  return { key, wishes: isOn ? wishes : undefined }
}

export async function turnOn(key: string): Promise<void> {
  // First of all, since Safari asks only straight after a tap.
  if ((await Notification.requestPermission()) !== 'granted')
    throw new Error('The browser was not given permission to show notices.')
  if (!(await navigator.serviceWorker.getRegistration()))
    throw new Error(
      'The app’s service worker did not start. Reload, and check the site’s certificate.',
    )
  // One that the gateway does not know may be dead, or made for another key.
  await (await current())?.unsubscribe()
  const { pushManager } = await navigator.serviceWorker.ready
  const subscription = await pushManager
    .subscribe({ userVisibleOnly: true, applicationServerKey: key })
    .catch((error: unknown) => {
      const advice = 'Check the network, and that push is not switched off in its settings.'
      throw new Error(`The browser could not subscribe (${messageOf(error)}). ${advice}`)
    })
  await request(SUBSCRIPTION, subscription.toJSON(), { method: 'PUT' })
}

export async function turnOff(): Promise<void> {
  await request(SUBSCRIPTION, undefined, { method: 'DELETE' })
  await (await current())?.unsubscribe()
}

export function wish(wishes: Wishes): Promise<unknown> {
  return request('/api/push/wishes', wishes, { method: 'PUT' })
}

export function sendTest(): Promise<unknown> {
  return request('/api/push/test', {})
}

async function current(): Promise<PushSubscription | null | undefined> {
  return (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription()
}
