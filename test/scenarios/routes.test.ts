import { expect, onTestFinished, test, vi } from 'vitest'
import { HttpServer } from '../../gateway/http/server.ts'
import { openGateway } from '../../gateway/main.ts'
import { bundled } from '../../plugins/bundled.ts'
import { Gateway } from '../support/gateway.ts'

const PUBLIC = [
  'GET /*',
  'GET /healthz',
  'GET /mcp', // It only says that there is no stream.
  'GET /readyz',
  'POST /api/pairing',
  'POST /api/sign-in',
]

// In this process, since only there can the routes be listed.
test('every route but the public ones refuses whoever is not signed in', async () => {
  const { env, state } = new Gateway()
  const mount = vi.spyOn(HttpServer.prototype, 'mount')
  const gateway = await openGateway(bundled, { ...env, POSTERN_HOME: state })
  onTestFinished(() => gateway.close())
  const url = await gateway.serve()

  const names = mount.mock.calls.map(([{ name }]) => name)
  const answering = []
  for (const name of names) {
    const [method, path] = name.split(' ')
    const { status } = await fetch(url + path.replace(/:\w+|\*/g, 'x'), { method })
    if (status !== 401) answering.push(name)
  }
  expect(names.length).toBeGreaterThan(30)
  expect(answering.sort((one, other) => (one < other ? -1 : 1))).toEqual(PUBLIC)
})
