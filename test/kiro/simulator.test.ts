// The habits that the plugin avoids, and that no scenario can therefore show the simulator to have.
import { spawn, spawnSync } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { expect, onTestFinished, test } from 'vitest'
import { scratch } from '../support/gateway.ts'
import { KIRO_BIN, signIn } from '../support/kiro.ts'
import { until } from '../support/until.ts'

function connect(knobs) {
  const [cwd, frames, changes] = [scratch(), [], new EventEmitter()]
  signIn(cwd, knobs)
  const env = { PATH: process.env.PATH, HOME: cwd, KIRO_HOME: join(cwd, 'moved') }
  const child = spawn(KIRO_BIN, ['acp', '--agent-engine', 'v3'], { env })
  onTestFinished(() => once(child.stdin.end() && child, 'close'))
  createInterface(child.stdout).on('line', (line) => {
    frames.push(JSON.parse(line))
    changes.emit('change')
  })
  const send = (frame) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...frame })}\n`)
  const next = (check) => until(changes, () => frames.find(check))
  const call = (method, params, id = crypto.randomUUID()) => {
    send({ id, method, params })
    return next((frame) => frame.id === id)
  }
  return { cwd, send, next, call }
}

test('it refuses a v2 flag on v3', () => {
  const args = ['acp', '--agent-engine', 'v3', '--agent', 'x']
  const { stdout, stderr } = spawnSync(KIRO_BIN, args, {
    env: { PATH: process.env.PATH, HOME: scratch() },
    encoding: 'utf8',
  })
  expect([stdout, stderr]).toEqual(['', expect.stringContaining('--agent-engine=v3: --agent')])
})

test('it has the awkward habits of the v3 engine', async () => {
  const { cwd, send, next, call } = connect({ supervised: true, turnStartMs: 100 })
  const initialized = call('initialize', { protocolVersion: 1 })
  expect((await next(({ id }) => id === 0)).method).toBe('_kiro/auth/getAccessToken')
  send({ id: 0, result: { accessToken: 'token' } })
  await initialized

  const sessionId = 'sess_unknown'
  const prompt = (text) => call('session/prompt', { sessionId, prompt: [{ type: 'text', text }] })
  expect((await call('session/load', { sessionId, cwd, mcpServers: [] })).result).toBeDefined()
  expect((await call('_kiro/nothing', { sessionId })).error.code).toBe(-32603)

  const first = prompt('say alive\nhang')
  send({ method: 'session/cancel', params: { sessionId } })
  await next(({ params }) => params?.update?.content?.text === 'alive')
  const second = prompt('write a.txt one')
  expect((await first).result.stopReason).toBe('cancelled')
  await next(({ id }) => id === 1)
  send({ id: 1, result: { outcome: { outcome: 'selected', optionId: 'accept' } } })
  await next(({ id }) => id === 2)
  send({ id: 2, error: { code: -32601, message: 'No' } })
  expect((await second).result.stopReason).toBe('end_turn')
  expect(['a.txt', 'moved/sessions'].map((path) => existsSync(join(cwd, path)))).toEqual([
    true,
    true,
  ])

  await call('session/set_config_option', { sessionId, configId: 'model', value: 'nonsense' })
  expect((await prompt('say hi')).error.data.errorType).toBe('InvalidModelError')
})
