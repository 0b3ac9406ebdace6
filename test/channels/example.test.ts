// The example of docs/plugins.md, on the packed package, installed outside the checkout.
import { execFile } from 'node:child_process'
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, beforeAll, expect, test } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { installedGateway, npm, pack } from '../package/support.ts'
import { Relay } from '../stand-ins/relay.ts'
import { ROOT, writeFiles } from '../support/gateway.ts'
import { channelContract } from './contract.ts'

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'postern-')))
const run = (command, ...args) => promisify(execFile)(command, args, { cwd: folder })
const example = /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/plugins.md'), 'utf8'))[1]

beforeAll(async () => {
  writeFiles(folder, { 'package.json': '{"type":"module"}', 'relay/index.ts': example })
  // As the page says, but zod is found in the folder above.
  await npm(join(folder, 'relay'), ['init', '-y', '--init-type=module'])
  // It is built already, and other tests are running that build.
  const tarball = await pack(ROOT, folder, '--ignore-scripts')
  const others = ['zod', '@types/node'].map((name) => `${name}@${manifest.devDependencies[name]}`)
  await npm(folder, ['install', '--ignore-scripts', tarball, ...others])
}, 300_000)
afterAll(() => rmSync(folder, { recursive: true, force: true }))

async function start(env, settings) {
  const relay = await new Relay().start()
  const config = {
    plugins: [join(folder, 'relay')],
    relay: { ...relay.settings, ...settings },
    owners: ['relay:42'],
  }
  const gateway = installedGateway(join(folder, 'node_modules/.bin'), { env, config })
  return { gateway: await gateway.start(), owner: relay }
}

channelContract(start)

test('the package’s types take the example, and catch a mistake in it', async () => {
  const options = '--noEmit --strict --skipLibCheck --module nodenext --lib esnext --types node'
  const check = (file) =>
    run(join(ROOT, 'node_modules/.bin/tsc'), ...options.split(' '), file).catch((error) => error)
  expect((await check('relay/index.ts')).stdout).toBe('')
  writeFiles(folder, { 'wrong.ts': example.replace('sendEveryMs', 'sendEvery') })
  expect((await check('wrong.ts')).stdout).toContain("'sendEvery' does not exist")
})

test('its refusal is known to the gateway, which names it and waits for other settings', async () => {
  const { gateway, owner } = await start({}, { token: 'a-revoked-token' })
  await expect
    .poll(async () => (await gateway.json('/api/status')).problems)
    .toEqual([expect.stringMatching(/^relay: Relay answered 401.*Check relay\.token/)])
  const plugins = [join(folder, 'relay')]
  gateway.writeConfig({ plugins, relay: owner.settings, owners: ['relay:42'] })
  await owner.ask('/help', '/schedule')
})
