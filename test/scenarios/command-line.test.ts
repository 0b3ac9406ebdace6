import { execFileSync, execSync, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
} from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Client } from '../support/client.ts'
import { needConfinement } from '../support/confinement.ts'
import { Gateway, ROOT, scratch, startGateway, writeFiles } from '../support/gateway.ts'
import { repository } from '../support/git.ts'
import { PUPPET, sh, startPuppetGateway } from '../support/puppet.ts'
import { need } from '../support/shared.ts'

test('a token works until reset-token, which signs every device out at once', async () => {
  const gateway = await startGateway({
    env: { POSTERN_TOKEN: '' },
    config: { token: 'in-the-file' },
  })
  const script = new Client(gateway.url, (await gateway.cli('token')).stdout.trim())
  const code = (await gateway.cli('link')).stdout.trim().split('#')[1]
  const socket = script.socket('/api/events')
  await once(socket, 'open')
  const closed = once(socket, 'close')

  expect((await gateway.cli('reset-token')).stdout).toMatch(/^Signed out 1 device/)
  expect((await closed)[0]).toBe(4401)
  for (const client of [script, new Client(gateway.url, 'in-the-file')]) {
    expect((await client.fetch('/api/chats')).status).toBe(401)
  }
  expect((await gateway.fetch('/api/sign-in', { code })).status).toBe(401)
})

test('the audit log has sign-ins and decisions, and believes only a trusted proxy', async () => {
  const gateway = await startGateway({ config: { allowedHosts: ['Gate.example'] } })
  const signIn = async () => {
    const code = (await gateway.cli('link')).stdout.trim().split('#')[1]
    await gateway.fetch('/api/sign-in', { code }, { 'x-forwarded-for': '203.0.113.9' })
  }
  const under = async (host) =>
    (await gateway.fetch('/api/chats', undefined, { 'x-forwarded-host': host })).status
  await signIn()
  expect(await under('other.example')).toBe(200)
  gateway.env.POSTERN_TRUSTED_PROXIES = '127.0.0.1'
  await gateway.crashAndRestart()
  await signIn()
  expect([await under('other.example'), await under('gate.example')]).toEqual([403, 200])
  await (await gateway.newChat()).askAndAllow('run echo "hi"')
  await gateway.stop()

  const entries = (await gateway.cli('audit')).stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(entries.filter(({ event }) => event !== 'link.made')).toMatchObject([
    { event: 'browser.signed_in', address: '127.0.0.1' },
    { event: 'browser.signed_in', address: '203.0.113.9' },
    { event: 'card.answered', by: 'script:token', choice: 'allow', command: 'echo "hi"' },
  ])
})

test('a backup taken mid-turn restores chats, files and settings', async () => {
  const project = scratch()
  const gateway = await startPuppetGateway({ POSTERN_PROJECT: project }, { maxAgents: 2 })
  const chat = await gateway.newChat()
  await sh(chat, 'echo work >"ä file"; chmod +x "ä file"; ln -s /etc/passwd link')
  await chat.send(`say(await ask('make'))`)
  await chat.openCard()
  const file = join(scratch(), 'my backup.tar.gz')
  expect((await gateway.cli('backup', file)).stdout).toMatch(/^Wrote /)
  expect(statSync(file).mode & 0o777).toBe(0o600)
  expect((await gateway.cli('backup', file)).stderr).toMatch(/exists already/)
  expect((await gateway.cli('backup', join(scratch(), 'no/where'))).stderr).toMatch(
    /cannot be written/,
  )
  expect((await gateway.cli('backup', join(project, 'b.tgz'))).stderr).toMatch(
    /chats could read it/,
  )
  expect(readdirSync(project)).toEqual([])

  const state = scratch()
  execFileSync('tar', ['-xzf', file, '-C', state])
  const env = { POSTERN_HOME: state, POSTERN_PLUGINS: PUPPET, POSTERN_AGENT: 'puppet' }
  const restored = (await startGateway({ env })).chat(chat.id)
  expect((await restored.openCard()).command).toBe('make')
  expect(await sh(restored, 'test -x ä*; cat ä*; readlink link')).toBe('work\n/etc/passwd\n')
  expect(JSON.parse(readFileSync(join(state, 'config.json'), 'utf8'))).toEqual({ maxAgents: 2 })
})

test('doctor tries things, with or without a running gateway, and its report is redacted', async (context) => {
  needConfinement('bubblewrap', context)
  const config = { token: 'hush-hush', project: repository({ 'a.txt': 'a' }) }
  const gateway = new Gateway({ config, env: { POSTERN_TOKEN: '' } })
  const report = join(scratch(), 'report.md')
  for (const start of [false, true]) {
    if (start) await gateway.start()
    const { stdout, code } = await gateway.cli('doctor', '--report', report)
    expect(stdout).toMatch(/ok +Confinement: By bubblewrap[^]*ok +ACP handshake: Demo/)
    expect(code).toBe(0)
  }
  const text = readFileSync(report, 'utf8')
  expect(text).toMatch(/> .*"initialize"[^]*< .*"protocolVersion"[^]*"cwd":"~\/\.postern/)
  expect(text).not.toContain(gateway.userHome)
})

test('doctor prints a fix for each failure', async () => {
  const forge = createServer((request, response) =>
    response.writeHead(request.url === '/lent' ? 200 : 401).end(),
  )
  await once(forge.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => forge.close())
  const probe = (path) => `http://127.0.0.1:${forge.address().port}/${path}`
  const gateway = new Gateway({
    env: {
      POSTERN_AGENT: 'gemini',
      POSTERN_CONFINE: 'none',
      POSTERN_PROJECT: join(scratch(), 'absent'),
      NODE_EXTRA_CA_CERTS: join(scratch(), 'absent.pem'),
      SANDBOX_NAME: 'box',
      POSTERN_SANDBOX_FORGE_PROBES: probe('lent'),
    },
  })
  const { stdout, code } = await gateway.cli('doctor')
  expect(code).toBe(1)
  const failed = [...stdout.matchAll(/^FAILED (.*?): .*\n +Fix: \w/gm)].map(([, name]) => name)
  expect(failed).toEqual([
    'Projects',
    'Proxy',
    'Confinement',
    'Agent sign-in',
    'ACP handshake',
    'Forge credentials',
  ])
  expect(stdout).toMatch(/Fix: Set GEMINI_API_KEY[^]*sbx policy allow network --sandbox box/)

  gateway.env.POSTERN_SANDBOX_FORGE_PROBES = probe('refused')
  expect((await gateway.cli('doctor')).stdout).toMatch(/ok +Forge credentials: .*401/)
})

test('doctor notices a hole in the confinement', async (context) => {
  needConfinement('bubblewrap', context)
  // A bwrap that also lends the project, writable.
  const [bin, project] = [scratch(), scratch()]
  const real = execFileSync('sh', ['-c', 'command -v bwrap']).toString().trim()
  const script = `for word; do shift; [ "$word" != --chdir ] || set -- "$@" --bind ${project} ${project}; set -- "$@" "$word"; done`
  writeFiles(bin, { bwrap: `#!/bin/sh\n${script}\nexec ${real} "$@"` })
  chmodSync(join(bin, 'bwrap'), 0o755)
  const gateway = new Gateway({
    env: { PATH: `${bin}:${process.env.PATH}`, POSTERN_PROJECT: project },
  })
  expect((await gateway.cli('doctor')).stdout).toContain(
    `Confinement: A workspace can write to ${project}.`,
  )
})

test('service installs a unit that systemd accepts, reports on it and removes it', async () => {
  // A stand-in, because a test must not touch the real user's services.
  const bin = scratch({
    systemctl: '#!/bin/sh\necho "$*" >>"$HOME/calls"\n[ "$2" != show ] || echo active',
  })
  chmodSync(join(bin, 'systemctl'), 0o755)
  const state = join(scratch(), '100% "odd"')
  const gateway = new Gateway({
    env: { PATH: bin, POSTERN_HOME: state, TELEGRAM_BOT_TOKEN: '1:hush' },
  })
  const unit = join(gateway.userHome, '.config/systemd/user/postern.service')
  expect(await gateway.cli('service', 'status')).toMatchObject({ code: 1 })
  await gateway.cli('service', 'install')
  expect(readFileSync(unit, 'utf8')).toMatch(/^Environment="POSTERN_HOME=.*100%% \\"odd\\""$/m)
  expect(readFileSync(unit, 'utf8')).not.toContain('hush')
  const verified = spawnSync('systemd-analyze', ['verify', unit], { encoding: 'utf8' })
  if (!verified.error)
    expect([verified.status, verified.stderr.includes('postern')]).toEqual([0, false])

  expect((await gateway.cli('service', 'status')).stdout).toMatch(/is active/)
  await gateway.cli('service', 'uninstall')
  expect(existsSync(unit)).toBe(false)
  const calls = readFileSync(join(gateway.userHome, 'calls'), 'utf8')
  expect(calls).toMatch(/--user enable postern[^]*restart[^]*disable --now postern/)

  gateway.env.PATH = scratch()
  expect((await gateway.cli('service', 'install')).stderr).toMatch(/systemctl is not installed/)
  expect(existsSync(unit)).toBe(false)
})

test('start.sh builds anew only to start a gateway, and so never under a running one', () => {
  const clone = scratch({
    'scripts/prepare.sh': '#!/bin/sh\necho built',
    'bin/postern.js': `process.exitCode = process.argv[2] === 'status' ? 2 : 0`,
  })
  copyFileSync(join(ROOT, 'start.sh'), join(clone, 'start.sh'))
  chmodSync(join(clone, 'scripts/prepare.sh'), 0o755)
  const builds = (line) => execSync(`./start.sh ${line}`, { cwd: clone }).length > 0
  const lines = ['', '--demo', 'serve', 'service install', 'link', 'backup -', 'service status']

  expect(lines.filter(builds)).toEqual(lines)
  writeFiles(clone, { 'dist/.built': '' })
  expect(lines.filter(builds)).toEqual(['', '--demo', 'serve', 'service install'])
  writeFiles(clone, { 'bin/postern.js': '' })
  expect(lines.filter(builds)).toEqual(['service install'])
})

test('status says whether a gateway is running', async () => {
  const gateway = await new Gateway().start()
  expect(await gateway.cli('status')).toMatchObject({
    code: 0,
    stdout: `Postern is serving at ${gateway.url}\n`,
  })
  gateway.process.kill('SIGSTOP')
  const suspended = await gateway.cli('status').finally(() => gateway.process.kill('SIGCONT'))
  expect(suspended).toMatchObject({ code: 0, stdout: expect.stringContaining('does not answer') })
  await gateway.stop()
  expect(await gateway.cli('status')).toMatchObject({ code: 2, stdout: '' })
})

test('a damaged database is refused in one line, and left as it is', async () => {
  const gateway = new Gateway()
  writeFiles(gateway.state, { 'data/postern.db': 'not a database'.repeat(100) })
  await expect(gateway.start()).rejects.toThrow(/postern: The database is damaged.*backup.*\n$/)
  expect(readFileSync(join(gateway.state, 'data/postern.db'), 'utf8')).toMatch(/^not a database/)
})

test.for([
  [
    'read-only',
    'mount -t tmpfs -o ro none "$0"',
    /^postern: The state folder is read-only\. .*\n$/,
  ],
  ['full', 'mount -t tmpfs -o size=16k none "$0"', /^postern: The state folder's disk .*full.*\n$/],
])('a %s state folder gives one line', ([, mount, line], context) => {
  need(spawnSync('unshare', ['-Urm', 'true']).status === 0, 'this needs user namespaces', context)
  const { env, state } = new Gateway({ env: { POSTERN_CONFINE: 'none' } })
  mkdirSync(state)
  const launcher = join(import.meta.dirname, '../../bin/postern.js')
  const args = ['-Urm', 'sh', '-c', `${mount} && exec "$@"`, state, process.execPath, launcher]
  const { status, stderr } = spawnSync('unshare', args, { env, encoding: 'utf8', timeout: 30_000 })
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(line) })
})
