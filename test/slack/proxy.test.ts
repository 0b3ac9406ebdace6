// The hosts here are made up, so that nothing can reach them except through a proxy.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { startGateway } from '../support/gateway.ts'
import { startProxy } from '../support/proxy.ts'
import { startSlack } from '../support/slack.ts'

async function startBehindProxy(socketUrl, routes, env) {
  const slack = await startSlack({ rateLimits: false })
  Object.assign(slack, { socketUrl, filesUrl: 'https://api.test' })
  const proxy = await startProxy({ 'api.test': slack.url, ...routes })
  const apiUrl = { POSTERN_SLACK_API_URL: 'https://api.test/api/' }
  const gateway = await startGateway({ env: { ...slack.env, ...proxy.env, ...apiUrl, ...env } })
  return { slack, proxy, gateway }
}

test('the Web API, files and the socket all go through a proxy', async () => {
  // The counting proxy carries no WebSocket, so the socket gets a proxy of its own. Without TLS it
  // is asked for by its whole address, and not by CONNECT.
  const tunnelled = []
  const tunnel = createServer()
  await once(tunnel.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void tunnel.close())
  const started = startBehindProxy(
    'ws://socket.test',
    {},
    { HTTP_PROXY: `http://127.0.0.1:${tunnel.address().port}` },
  )
  tunnel.on('upgrade', (request, socket, head) => {
    const { host, pathname, search } = new URL(request.url)
    tunnelled.push(host)
    request.url = pathname + search
    socket.on('error', () => {})
    void started.then(({ slack }) => slack.http.emit('upgrade', request, socket, head))
  })
  const { slack, proxy, gateway } = await started
  slack.owner.attach('count 1', { name: 'a.txt', content: 'A' })
  await slack.owner.sees(({ streaming }) => !streaming)
  await gateway.stop()
  expect(tunnelled).toEqual(['socket.test'])
  expect(proxy.requests).toContain('api.test/files-pri/F1/download/a.txt')
  await expect.poll(() => proxy.requests.length - slack.calls.length).toBe(1)
})

test('a secure socket trusts the proxy’s certificate, and a block names its host', async () => {
  const routes = { 'socket.test': 'Blocked by network policy' }
  const { proxy, gateway } = await startBehindProxy('wss://socket.test', routes)
  await gateway.logged(/The socket to socket\.test did not open/)
  expect(proxy.requests).toContain('socket.test/link/')
})
