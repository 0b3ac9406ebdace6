import { expect, onTestFinished, test, vi } from 'vitest'
import { Gate } from '../../gateway/http/gate.ts'
import { Router } from '../../gateway/http/router.ts'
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

/** In this process, since only there can the routes be listed. */
async function serve() {
  const { env, state } = new Gateway()
  const noted = vi.spyOn(Router.prototype, 'note')
  onTestFinished(() => vi.restoreAllMocks())
  const gateway = await openGateway(bundled, { ...env, POSTERN_HOME: state })
  onTestFinished(() => gateway.close())
  const url = await gateway.serve()
  const names = noted.mock.calls.map(([name]) => name).sort((a, b) => (a < b ? -1 : 1))
  async function statusOf(name) {
    const [method, path] = name.split(' ')
    return (await fetch(url + path.replace(/:\w+|\*/g, 'x'), { method })).status
  }
  return { names, statusOf }
}

test('every route but the public ones refuses whoever is not signed in', async () => {
  const { names, statusOf } = await serve()
  const answering = []
  for (const name of names) if ((await statusOf(name)) !== 401) answering.push(name)
  expect(names.length).toBeGreaterThan(30)
  expect(answering).toEqual(PUBLIC)
})

test('policy, usage, set-up, devices, the workbench and search are refused to all but owners', async () => {
  const { names, statusOf } = await serve()
  // Every browser and token is an owner's, so no request can bring another role by itself.
  vi.spyOn(Gate.prototype, 'identify').mockReturnValue({ id: 'chatapp:7', role: 'approver' })
  const guarded = names.filter((name) =>
    /\/(schedules(?!.*trigger)|policy|grants|usage|setup|search|devices|forges|tools|worker|terminals|git|review|folder|matches|pairing\/)/.test(
      name,
    ),
  )
  expect(guarded.length).toBeGreaterThan(15)
  for (const name of guarded) expect(await statusOf(name), name).toBe(403)
})
