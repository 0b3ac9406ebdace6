import { readdirSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { pickRelease } from '../../plugins/kiro/install/manifest.ts'
import { startKiroDownload } from '../stand-ins/kiro-download.js'
import { startGateway } from '../support/gateway.ts'
import { answerCode, KIRO_BIN, kiroStep, startKiroGateway } from '../support/kiro.ts'
import { startProxy } from '../support/proxy.ts'

async function startDownload(options) {
  const server = await startKiroDownload(options)
  onTestFinished(server.stop)
  return server
}

async function downloading({ env, signedIn, ...options } = {}) {
  const server = await startDownload(options)
  const all = { POSTERN_KIRO_BIN: '', ...server.env, ...env }
  const gateway = await startKiroGateway({ env: all, signedIn })
  const versions = join(gateway.state, 'tools/kiro/versions')
  const kept = () => readdirSync(versions).map((name) => name.replace(/_[\da-f]+/, ''))
  return { server, gateway, versions, kept }
}

const reasonOf = async (gateway) => (await (await gateway.fetch('/readyz')).json()).reason
const shows = (gateway, pattern) =>
  kiroStep(gateway, ({ summary, details }) => pattern.test([summary, details].join(' ')))

test('a message sent during the download runs by itself after it and the sign-in', async () => {
  const { server, gateway, versions } = await downloading({ fault: 'stalled', signedIn: false })
  expect((await kiroStep(gateway, (step) => step.progress > 0)).progress).toBeCloseTo(0.5, 1)
  expect(await reasonOf(gateway)).toBe('The agent is being downloaded.')
  const chat = await gateway.newChat()
  await chat.send('say early')
  expect((await chat.openCard('retry')).text).toMatch(/^Kiro is being downloaded/)

  // A change of settings restarts the plugin, and not the download.
  gateway.writeConfig({ kiro: { apiKey: 'ksk_revoked' } })
  await chat.until(() => chat.cards().length === 2)
  server.resume()
  await kiroStep(gateway, (step) => step.state === 'todo')
  expect(server.requests).toHaveLength(2)

  await gateway.act('kiro', 'builder-id')
  answerCode(gateway.userHome, (await kiroStep(gateway, (step) => step.code)).code)
  await chat.until(() => chat.text() === 'early')
  expect((await gateway.cli('doctor')).stdout).toMatch(
    /ok +Kiro: Version 3\.4\.0, downloaded by Postern .* as dev@example\.com with Builder ID/,
  )
  const bin = join(versions, readdirSync(versions)[0], 'kirocli/bin')
  const modeOf = (name) => (statSync(join(bin, name)).mode & 0o7777).toString(8)
  expect(['../..', '.', 'kiro-cli', 'package.json'].map(modeOf).join()).toBe('755,755,755,644')
})

test.for([
  [{ fault: 'corrupt' }, /does not match the manifest’s SHA-256/],
  [{ fault: 'cut' }, /was cut off/],
  [{ fault: 'huge' }, /offers over 2048 MiB/],
  [{ fault: 'stalled', env: { POSTERN_KIRO_STALL_SECONDS: '0.5' } }, /sent nothing for 0.5 s/],
  [{ flaw: 'broken' }, /does not run on this system \(GLIBC_2.99 not found\)/],
  [{ flaw: 'link' }, /could not be downloaded\. .*link/],
])('a bad download is named and never installed: %j', async ([options, cause]) => {
  const { gateway, kept } = await downloading(options)
  // On a busy machine even the manifest can seem to stall, and then the next try gets this far.
  await expect.poll(kept).toBeDefined()
  await shows(gateway, cause)
  expect(await reasonOf(gateway)).toBe('The agent could not be downloaded.')
  expect(kept()).not.toContain('3.4.0')
})

test('a policy block gives the line that lifts it, and the download is tried again', async () => {
  const server = await startDownload()
  const host = 'kiro-download.test'
  const proxy = await startProxy({ [host]: `Blocked by network policy: domain ${host}` })
  const address = { POSTERN_KIRO_BIN: '', POSTERN_KIRO_DOWNLOAD_URL: `https://${host}/stable` }
  const gateway = await startKiroGateway({ env: { ...proxy.env, ...address } })
  await shows(gateway, /sbx policy allow network .* kiro-download\.test/)
  proxy.routes[host] = server.origin
  await kiroStep(gateway, (step) => step.state === 'done')
})

test('a killed download leaves nothing, and updating and going back are the owner’s acts', async () => {
  const { server, gateway, versions, kept } = await downloading({ fault: 'stalled' })
  await kiroStep(gateway, (step) => step.progress > 0)
  await gateway.stop('SIGKILL')
  expect(kept()).toEqual(['3.4.0.tar.gz'])
  server.fault = undefined
  server.publish('3.5.0')
  await gateway.start()
  await shows(gateway, /Kiro 3\.5\.0, downloaded/)
  expect(kept()).toEqual(['3.5.0'])

  async function update(pattern, ...release) {
    if (release.length) server.publish(...release)
    await gateway.act('kiro', 'update')
    await shows(gateway, pattern)
  }
  await update(/3\.5\.0 is the latest/)
  await update(/Kiro 3\.5\.0, .*The update failed/, '3.6.0', 'broken')
  await update(/Kiro 3\.7\.0, /, '3.7.0')
  await update(/Kiro 3\.8\.0, /, '3.8.0')
  expect(kept()).toEqual(['3.7.0', '3.8.0'])
  expect((await gateway.act('kiro', 'go-back')).details[0]).toMatch(/^Kiro 3\.7\.0/)

  const requests = server.requests.length
  await gateway.crashAndRestart()
  await shows(gateway, /Kiro 3\.7\.0, /)
  rmSync(join(versions, readdirSync(versions)[0]), { recursive: true })
  await shows(gateway, /Kiro 3\.8\.0, /)
  expect(server.requests).toHaveLength(requests)
})

test('nothing is downloaded over a named binary, one on the PATH, or for another agent', async () => {
  const server = await startDownload()
  const PATH = `${dirname(KIRO_BIN)}:${process.env.PATH}`
  const [named, onPath, demo] = await Promise.all([
    startKiroGateway({ env: { ...server.env, POSTERN_KIRO_BIN: '/nowhere/kiro-cli' } }),
    startKiroGateway({ env: { ...server.env, POSTERN_KIRO_BIN: '', PATH } }),
    startGateway({ env: server.env }),
  ])
  await shows(named, /is not an executable file/)
  await shows(onPath, /found on the PATH/)
  expect(await demo.step('kiro')).toMatchObject({ state: 'todo', optional: true })
  expect(server.requests).toEqual([])
  await demo.act('kiro', 'download')
  await shows(demo, /Sign in to Kiro/)
})

test('the package suits the system', async () => {
  const { origin } = await startDownload()
  const manifest = await (await fetch(`${origin}/stable/latest/manifest.json`)).text()
  const pick = (platform, arch, glibc) => pickRelease(manifest, { platform, arch, glibc }).path
  expect(pick('linux', 'x64', '2.34')).toBe('3.4.0/kirocli-x86_64-linux.tar.gz')
  expect(pick('linux', 'x64', '2.4')).toBe('3.4.0/kirocli-x86_64-linux-musl.tar.gz')
  expect(pick('linux', 'arm64', '2.36')).toBe('3.4.0/kirocli-aarch64-linux-musl.tar.gz')
  expect(pick('linux', 'arm64')).toBe('3.4.0/kirocli-aarch64-linux-musl.tar.gz')
  expect(pick('darwin', 'arm64')).toBe('3.4.0/kirocli-universal-darwin.tar.gz')
  expect(() => pick('linux', 'riscv64')).toThrow('no build for linux on riscv64')
  expect(() => pickRelease('<html>')).toThrow('not Kiro’s manifest')
})
