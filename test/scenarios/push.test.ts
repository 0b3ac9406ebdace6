// A notice that must not come is ruled out by one that is due later, and comes alone.
import { once } from 'node:events'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { isKnownService } from '../../plugins/push/subscription.ts'
import { needConfinement } from '../support/confinement.ts'
import { repository } from '../support/git.ts'
import { openGate, sh, startPuppetGateway } from '../support/puppet.ts'
import { APPLE, GOOGLE, heard, signedIn, startPush, subscribed } from '../support/push.ts'

const [FINISHED, ASKS] = ['The turn is finished.', 'The agent asks for permission.']

async function start(env, config) {
  const push = await startPush()
  return { push, gateway: await startPuppetGateway({ ...push.env, ...env }, config) }
}

test('cards and turns reach each device once, with no secret, unless the chat is looked at', async () => {
  const { push, gateway } = await start({ POSTERN_VOICE_API_KEY: 'open-sesame' })
  const [android, iphone] = await Promise.all(
    [GOOGLE, APPLE].map((host) => subscribed(gateway, push, host)),
  )
  const [seen, unseen] = [await gateway.newChat(), await gateway.newChat()]
  const look = gateway.socket(`/api/chats/${seen.id}/looking`)
  await once(look, 'open')
  await seen.ask('say("seen")')
  look.send('')
  await seen.send('x = await Promise.all([ask("rm a"), ask("rm b")])')
  await seen.openCard()

  await unseen.send('say("open-sesame ghp_0123456789abcdefgh")')
  await unseen.ask('say("and a second turn")')
  await Promise.all([heard(android, 1), heard(iphone, 1)])
  const finished = {
    title: expect.stringMatching(/^say\("\[secret\] …$/),
    body: FINISHED,
    path: `/chats/${unseen.id}`,
  }
  expect([android.notices, iphone.notices]).toEqual([[finished], [finished]])

  look.close()
  expect(await heard(android, 2)).toEqual([FINISHED, ASKS])
  expect(android.notices[1].path).toBe(`/chats/${seen.id}`)
  expect(new Set(android.topics).size).toBe(2)

  // The keys and subscriptions are kept, and so is which cards have been told.
  await heard(iphone, 2)
  await gateway.crashAndRestart()
  await gateway.chat(unseen.id).ask('say("again")')
  expect(await heard(android, 3)).toEqual([FINISHED, ASKS, FINISHED])
  expect(android.topics[2]).toBe(android.topics[0])
})

test('a turn and its check make one notice, which is the one that the device asked for', async (context) => {
  needConfinement('bubblewrap', context)
  const site = {
    source: repository({ 'a.txt': 'a' }),
    check: 'until test -e go; do sleep 0.02; done; false',
  }
  const { push, gateway } = await start({ POSTERN_TRUST: 'auto' }, { projects: { site } })
  const [both, turns, neither] = await Promise.all([1, 2, 3].map(() => subscribed(gateway, push)))
  await turns.call('PUT /api/push/wishes', { turns: true, checks: false })
  await neither.call('PUT /api/push/wishes', { turns: false, checks: false })
  const chat = await gateway.newChat()
  await sh(chat, 'echo b >a.txt')
  await heard(turns, 1)
  openGate(gateway, 'go')
  await heard(both, 1)
  for (const device of [both, turns, neither]) await device.call('POST /api/push/test', {})
  const TEST = 'Notices reach this device.'
  expect(await heard(both, 2)).toEqual(['Finished. The checks failed.', TEST])
  expect(await heard(turns, 2)).toEqual([FINISHED, TEST])
  expect(await heard(neither, 1)).toEqual([TEST])
})

test('a busy service is tried again, and the dead, revoked and signed-out get no more', async () => {
  const { push, gateway } = await start()
  const [busy, dead, revoked, left] = await Promise.all(
    [1, 2, 3, 4].map(() => subscribed(gateway, push)),
  )
  busy.faults.push([503, 'ServiceUnavailable'])
  dead.ended = true
  await busy.call(`DELETE /api/devices/${(await revoked.call('GET /api/devices')).current}`)
  await left.call('POST /api/sign-out', {})
  await (await gateway.newChat()).ask('say("hello")')
  expect(await heard(busy, 1)).toEqual([FINISHED])
  const posts = ({ endpoint }) => push.requests.filter((each) => endpoint.endsWith(each)).length
  expect([busy, dead, revoked, left].map(posts)).toEqual([2, 1, 0, 0])
  expect((await dead.call('GET /api/push')).endpoint).toBeUndefined()

  busy.faults.push([307, 'Moved', { location: dead.endpoint }], [403, 'BadJwtToken'])
  for (const answer of ['307 (Moved)', '403 (BadJwtToken)']) {
    const { error } = await busy.call('POST /api/push/test', {})
    expect(error).toBe(`${GOOGLE} answered with ${answer}.`)
  }
  expect(push.requests).toHaveLength(5)
  expect(gateway.output).not.toContain(new URL(busy.endpoint).pathname)
})

test('a subscription that could not work is refused with the cause', async () => {
  const { push, gateway } = await start()
  const call = await signedIn(gateway)
  const good = push.subscribe(GOOGLE).toJSON()
  for (const [change, cause] of [
    [{ endpoint: `${push.url}/push/x` }, 'not at the push service'],
    [{ keys: { ...good.keys, p256dh: 'B'.repeat(87) } }, 'not a P-256'],
    [{ keys: { ...good.keys, auth: 'short' } }, 'not 16 bytes'],
  ]) {
    const refusal = { status: 400, error: expect.stringContaining(cause) }
    expect(await call('PUT /api/push/subscription', { ...good, ...change })).toEqual(refusal)
  }
  expect((await call('POST /api/push/test', {})).error).toBe('Notices are off on this device.')
  expect(push.requests).toEqual([])
})

test('only a push service’s own name counts as one', async () => {
  const hosts = fc.constantFrom(
    GOOGLE,
    APPLE,
    'updates.push.services.mozilla.com',
    'wns2-par02p.notify.windows.com',
  )
  const property = fc.property(hosts, fc.domain(), fc.webPath(), (host, other, path) => {
    expect(isKnownService(`https://${host}${path}`)).toBe(true)
    const others = [
      `${host}.${other}`,
      `${host}@${other}`,
      `${other}/${host}`,
      `${other}#.${host}`,
      `${host}:8443`,
      `me@${host}`,
    ]
    const unknown = [
      `http://${host}`,
      `blob:https://${host}`,
      ...others.map((each) => `https://${each}`),
    ]
    expect(unknown.filter((start) => isKnownService(start + path))).toEqual([])
  })
  await fc.assert(property, { seed: 6 })
})
