// The push services' names lead, through a proxy on loopback, to a stand-in.
import { onTestFinished } from 'vitest'
import { startPushService } from '../stand-ins/push-service.js'
import { startProxy } from './proxy.ts'
import { until } from './until.ts'

export const [GOOGLE, APPLE] = ['fcm.googleapis.com', 'web.push.apple.com']

/** Give `env` to the gateway. */
export async function startPush() {
  const service = await startPushService()
  onTestFinished(service.stop)
  const { env, requests } = await startProxy({ [GOOGLE]: service.url, [APPLE]: service.url })
  return { ...service, env, requests }
}

/** Waits for this many notices, and returns the words of all that have come. */
export async function heard(subscription, count) {
  const { notices } = subscription
  await until(
    subscription,
    () => notices.length >= count,
    () => `notice ${count} after ${JSON.stringify(notices)}`,
  )
  return notices.map(({ body }) => body)
}

/** Signs a browser in. Its `call('PUT /path', body)` gives the status beside the answer's fields. */
export async function signedIn(gateway) {
  const [, code] = /#(?:code=)?(\S+)/.exec((await gateway.cli('link')).stdout)
  const [cookie] = (await gateway.fetch('/api/sign-in', { code })).headers
    .get('set-cookie')
    .split(';')
  return async (route, body) => {
    const [method, path] = route.split(' ')
    const headers = {
      cookie,
      connection: 'close',
      ...(body && { 'content-type': 'application/json' }),
    }
    const response = await fetch(gateway.url + path, {
      method,
      headers,
      body: JSON.stringify(body),
    })
    return { status: response.status, ...(await response.json()) }
  }
}

/** A browser that has turned notices on: its subscription, with its `call`. */
export async function subscribed(gateway, push, host = GOOGLE) {
  const call = await signedIn(gateway)
  const subscription = push.subscribe(host, (await call('GET /api/push')).key)
  await call('PUT /api/push/subscription', subscription)
  return Object.assign(subscription, { call })
}
