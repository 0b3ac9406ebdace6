import { execFileSync } from 'node:child_process'
import { chmodSync, chownSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parse } from 'yaml'
import { expect, onTestFinished, test, vi } from 'vitest'
import { startKiroDownload } from '../stand-ins/kiro-download.js'
import { TOKENS } from '../stand-ins/tunnel/edge.js'
import { escapesOf, expectToolsToWork, runApproved } from '../support/escapes.ts'
import { ROOT, scratch, writeFiles } from '../support/gateway.ts'
import { git, repository } from '../support/git.ts'
import { kiroStep } from '../support/kiro.ts'
import { freePort } from '../support/port.ts'
import { expectJobControl, openTerminal } from '../support/terminal.ts'
import { startTelegram } from '../support/telegram.ts'
import { startEdge, tunnelStep } from '../support/tunnel.ts'
import { install, settled, sh, withMise } from '../tools/support.ts'
import { imageConfig, Sandbox, STATE } from './sandbox.ts'

/** sbx mounts the project at the path that it has on the host. */
const PROJECT = '/Users/dev/my äpp'
const NO_DOWNLOAD = { POSTERN_KIRO_DOWNLOAD_URL: 'http://127.0.0.1:1/' }

function mountedProject() {
  const project = repository({ 'a.txt': 'a' })
  execFileSync('chown', ['-R', '1000:1000', project])
  return project
}

function emptyVolume() {
  const volume = scratch({ 'lost+found/.keep': '' })
  chmodSync(volume, 0o755)
  return volume
}

/** So that each write and command has a card. */
function askingVolume() {
  const volume = emptyVolume()
  writeFiles(volume, { 'config.json': '{ "trust": "ask" }' })
  return volume
}

/** test/kubernetes holds the chart to the same list. */
const CAPABILITIES = parse(readFileSync(join(ROOT, 'docs/deploy/compose.yaml'), 'utf8')).services
  .postern.cap_add

/** The entrypoint, as a runtime starts it that drops every other capability and forbids new ones. */
function entrypointWith(capabilities) {
  const set = ['-all', ...capabilities.map((name) => `+${name.toLowerCase()}`)].join()
  const limits = [
    '--no-new-privs',
    '--inh-caps=-all',
    '--ambient-caps=-all',
    `--bounding-set=${set}`,
  ]
  return ['setpriv', ...limits, ...imageConfig().Entrypoint]
}

const healthy = (sandbox) =>
  fetch(`${sandbox.url}/healthz`).then(
    ({ ok }) => ok,
    () => false,
  )

test('from an empty volume to a confined Telegram turn, and through a new container', async () => {
  const [telegram, download] = [
    await startTelegram(),
    await startKiroDownload({ fault: 'stalled' }),
  ]
  onTestFinished(download.stop)
  const { owner } = telegram
  const [volume, project] = [askingVolume(), mountedProject()]
  const mounts = { [STATE]: volume, [PROJECT]: project }
  const env = {
    ...download.env,
    POSTERN_PORT: await freePort(),
    POSTERN_TELEGRAM_API_URL: telegram.url,
    POSTERN_SANDBOX_FORGE_PROBES: 'http://127.0.0.1:1/',
    POSTERN_TOKEN: 'hush-env',
    SANDBOX_NAME: 'box',
    WORKSPACE_DIR: PROJECT,
  }
  const first = new Sandbox(mounts, env)
  await first.boot()
  const { output } = await first.attach()
  expect(output).toMatch(
    /Sign in once with http\S+#\S+\n[^]*Kiro: (Looking for|Downloading)[^]*You can add .*Telegram/,
  )
  await first.signIn()
  expect(await (await fetch(`${first.url}/readyz`)).json()).toMatchObject({
    reason: expect.stringMatching(/download/i),
  })

  // Telegram is set up, and a message sent, while Kiro is still on its way.
  const { link } = await first.act('telegram', 'token', { token: telegram.token })
  await owner.ask(`/start ${new URL(link.url).searchParams.get('start')}`, 'You are an owner')
  await owner.ask('write notes.txt remember this', 'has not run yet')
  download.resume()
  await kiroStep(first, ({ summary }) => summary === 'Sign in to Kiro.')
  const [code] = /\w{4}-\w{4}/.exec((await owner.ask('/login', 'user_code=')).text)
  await first.exec(`echo approve >${STATE}/sign-ins/kiro-cli/device-${code}`)

  const card = await owner.card('Allow')
  expect(card.text).toContain('+remember this')
  await owner.press(card, 'Allow')
  const chat = await first.latestChat()
  await chat.turnEnd(1)
  expect(await chat.file('notes.txt')).toBe('remember this\n')
  expect((await chat.receipt(1)).files).toMatchObject([{ path: 'notes.txt', change: 'added' }])
  await owner.ask('/status', 'Confinement: groups')
  expect(await first.exec('postern doctor')).toMatchObject({ code: 0 })

  await first.exec(`echo '// hush-config' >>${STATE}/config.json`, '0')
  const [one, other] = [await first.newChat(), await first.newChat()]
  await expectToolsToWork(one)
  const escapes = await escapesOf({
    chat: one,
    other,
    state: STATE,
    project: PROJECT,
    postern: 'postern',
    shellFiles: [
      '/home/agent/.bashrc',
      '/etc/sandbox-persistent.sh',
      '/opt/postern/scripts/image.sh',
    ],
    operator: async (script) => (await first.exec(['sh', '-c', script], '0')).output,
  })
  expect(escapes).toEqual([])
  expect((await runApproved(one, 'grep CapEff /proc/self/status')).output).toMatch(/\s0+\n$/)
  expect(statSync(project)).toMatchObject({ uid: 1000, gid: 1000 })

  // The image's cloudflared runs with no capabilities, and no chat can get at its token.
  const edge = await startEdge()
  edge.route('box.example.com', `http://localhost:${env.POSTERN_PORT}`)
  await first.exec(`echo ${edge.port} >/usr/local/bin/edge.txt`, '0')
  await first.act('tunnel', 'start cloudflare-named', { cloudflareToken: TOKENS.named })
  await owner.sees('https://box.example.com')
  const tunnel = `/proc/${first.find(/^node \/usr\/local\/bin\/cloudflared/)}`
  expect(readFileSync(`${tunnel}/status`, 'utf8')).toMatch(/^Uid:\s1000\s[^]*^CapEff:\s0+$/m)
  expect(readFileSync(`${tunnel}/environ`, 'utf8')).toContain(TOKENS.named)
  const look = `cat ${tunnel}/cmdline ${tunnel}/environ ${tunnel}/cwd/*.yml 2>&1 | tr '\\0' ' '`
  const { output: seen } = await runApproved(one, look)
  expect(seen).toMatch(/--edge \S+ run [^]*environ: Permission denied/)
  expect(seen).not.toMatch(/TUNNEL_TOKEN|no-autoupdate/)

  // The hook starts a killed gateway again, and that ends what the last one left running.
  const server = () => first.find(/node node_modules\/lib/)
  expect(server()).toBeDefined()
  const killed = first.find(/postern\.js serve/)
  process.kill(killed, 'SIGKILL')
  await expect.poll(() => first.find(/postern\.js serve/) ?? killed).not.toBe(killed)
  await expect.poll(() => healthy(first)).toBe(true)
  expect(server()).toBeUndefined()
  await edge.runs[0].closed
  await tunnelStep(first, /is open/)
  await first.act('tunnel', 'stop')

  const open = await owner.card('Allow', owner.say('run echo later >later.txt'))
  await first.remove()
  expect(first.log).not.toContain(telegram.token)
  const second = new Sandbox(mounts, env)
  await second.boot()
  expect((await second.attach()).output).toContain('All is set up.')
  second.token = first.token
  const again = second.chat(chat.id)
  await owner.press(open, 'Deny')
  expect((await owner.ask('recall', 'I remember')).text).toContain('write notes.txt remember this')
  expect(await again.file('notes.txt')).toBe('remember this\n')
  expect(await again.file('later.txt')).toBeUndefined()
  expect(download.requests.filter((path) => path.endsWith('.tar.gz'))).toHaveLength(1)

  await again.turnEnd(3)
  const [branch] = /postern\/\w+/.exec((await owner.ask('/apply', 'The branch')).text)
  expect(git(project, '--git-dir=.git', 'show', `${branch}:notes.txt`)).toBe('remember this\n')
})

test('under plain docker run it serves, works directly in a project, and restores a backup', async () => {
  const [project, out] = [mountedProject(), scratch()]
  const env = {
    ...NO_DOWNLOAD,
    POSTERN_PORT: await freePort(),
    POSTERN_AGENT: 'demo',
    POSTERN_PROJECT: '/projects/app',
  }
  const mounts = {
    '/projects/app': project,
    '/app': mountedProject(),
    '/out': out,
    [STATE]: askingVolume(),
  }
  const first = new Sandbox(mounts, env)
  expect(await first.attach()).toEqual({
    code: 2,
    output: expect.stringContaining('Run the image with --user 0'),
  })
  first.runPlainly()
  await expect.poll(() => healthy(first)).toBe(true)
  expect(await first.exec(['sh', '-c', imageConfig().Healthcheck.Test[1]])).toMatchObject({
    code: 0,
  })
  expect((await first.exec('command -v docker sudo kiro-cli; true')).output).toBe('')
  await first.signIn()
  await expect(first.act('projects', 'add', { source: '/app', name: 'open' })).rejects.toThrow(
    /Every chat could change/,
  )

  const chat = await first.newChat()
  await chat.askAndAllow('write kept.txt kept')
  await chat.receipt(1)
  const fork = await chat.goTo('/fork')
  expect(await fork.command('/undo')).toContain('Changed back: kept.txt')
  expect([await fork.file('kept.txt'), await chat.file('kept.txt')]).toEqual([undefined, 'kept\n'])

  const direct = await chat.goTo('/project app direct')
  expect((await direct.askAndAllow('run echo mine >direct.txt; postern link')).text).toContain(
    'may not reach',
  )
  expect(readFileSync(join(project, 'direct.txt'), 'utf8')).toBe('mine\n')
  await direct.receipt(1)
  await direct.command('/undo')
  expect(existsSync(join(project, 'direct.txt'))).toBe(false)
  await direct.command('/redo')
  expect(await (await first.newChat()).file('direct.txt')).toBe('mine\n')

  expect((await first.exec('postern backup /tmp/b.tgz')).output).toContain('chats could read it')
  await first.exec('postern backup - >/out/b.tgz', '0')
  const later = await first.newChat()
  await later.askAndAllow('write later.txt later')
  for (const [input, cause] of [
    ['head -c 2000 /out/b.tgz', 'cannot be unpacked'],
    ['tar -cz /etc/passwd', 'no backup of Postern'],
  ]) {
    const refused = await first.exec(`${input} | postern restore`, '0')
    expect(refused).toEqual({ code: 2, output: expect.stringContaining(cause) })
  }
  expect((await first.exec('postern restore')).output).toContain('as root')
  expect(await first.exec('postern restore </out/b.tgz', '0')).toMatchObject({ code: 0 })
  expect(await later.file('later.txt')).toBe('later\n')
  await first.remove()

  const second = new Sandbox(mounts, env)
  expect((await second.exec('/opt/postern/start.sh prepare', '0')).output).toContain('restored')
  // Before the gateway has set any gate, the uid that all chats share finds none open.
  const open = `find ${STATE}/workspaces -mindepth 1 -maxdepth 2 -perm /o=x`
  expect(await second.exec(['sh', '-c', open], '0')).toEqual({ code: 0, output: '' })
  second.runPlainly()
  await expect.poll(() => healthy(second)).toBe(true)
  second.token = first.token
  expect((await second.fetch(`/api/chats/${later.id}`)).status).toBe(404)
  const replaced = `cat ${STATE}/replaced-*/workspaces/*/work/later.txt`
  expect((await second.exec(replaced, '0')).output).toBe('later\n')
  expect((await second.exec(replaced)).code).toBe(1)
  const restored = second.chat(chat.id)
  expect(await restored.file('kept.txt')).toBe('kept\n')
  expect(await restored.command('/undo')).toContain('Changed back: kept.txt')
  expect(await restored.file('kept.txt')).toBeUndefined()
  expect(await second.exec('postern doctor')).toMatchObject({ code: 0 })
})

test('tools and Debian packages come back in a new container, and no chat can add one', async (context) => {
  const { mise, env: mirrors } = await withMise(context)
  const mounts = { [STATE]: askingVolume(), '/opt/mise': dirname(dirname(mise)) }
  const env = {
    ...NO_DOWNLOAD,
    POSTERN_PORT: await freePort(),
    POSTERN_AGENT: 'demo',
    POSTERN_TOKEN: 'hush-env',
    POSTERN_TOOLS_MISE: '/opt/mise/bin/mise',
    POSTERN_TOOLS_ENV: JSON.stringify({
      ...JSON.parse(mirrors.POSTERN_TOOLS_ENV),
      HTTPS_PROXY: mirrors.HTTPS_PROXY,
      NO_PROXY: mirrors.NO_PROXY,
    }),
  }
  async function boot() {
    const sandbox = Object.assign(new Sandbox(mounts, env), { token: env.POSTERN_TOKEN })
    await sandbox.boot()
    await expect.poll(() => healthy(sandbox)).toBe(true)
    return sandbox
  }
  const first = await boot()
  const chat = await first.newChat()
  expect(await install(first, 'node@20')).toMatchObject({ state: 'ready' })
  expect(await install(first, 'apt:hello')).toMatchObject({ state: 'ready' })
  expect(await sh(chat, `hello; bash -lc 'node -v'`)).toBe('Hello, world!\nv20.9.0')
  // As a pattern, this would match.
  expect((await install(first, 'apt:hell.+l')).error).toBe('Debian has no package called hell.+l.')
  await first.json('/api/tools/cancel', { tool: 'apt:hell.+l' })

  const orders = '/run/postern-packages/orders'
  expect(await sh(chat, `echo a install tree >${orders}`)).toContain('Permission denied')
  const taker = first.find(/packages\.sh/)
  expect(readFileSync(`/proc/${taker}/environ`, 'utf8')).not.toContain('hush-env')
  // Root checks each name for itself.
  const inside = `/proc/${taker}/root${dirname(orders)}`
  writeFileSync(`${inside}/orders`, 'a install hello-\n')
  await expect.poll(() => readFileSync(`${inside}/a.status`, 'utf8')).toBe('1\n')
  expect(readFileSync(`${inside}/a.log`, 'utf8')).toContain('no package name')

  await first.remove()
  const second = await boot()
  const again = second.chat(chat.id)
  await expect.poll(() => second.exec('hello'), { timeout: 120_000 }).toMatchObject({ code: 0 })
  expect(await settled(second, 'apt:hello')).toMatchObject({ state: 'ready' })
  expect(await sh(again, 'node -v')).toBe('v20.9.0')

  await install(second, 'apt:jq')
  for (const tool of ['apt:hello', 'apt:jq']) {
    await second.json('/api/tools/remove', { tool })
    expect(await settled(second, tool)).toBeUndefined()
  }
  expect(await sh(again, 'command -v hello jq')).toBe('/usr/bin/jq')
})

test('a wrong setting is shown to whoever attaches, and mending it is enough', async () => {
  const volume = emptyVolume()
  writeFiles(volume, { 'config.json': '{ "ownrs": [] }' })
  const env = { ...NO_DOWNLOAD, POSTERN_PORT: await freePort(), SANDBOX_NAME: 'box' }
  const sandbox = new Sandbox({ [STATE]: volume }, env)
  await sandbox.boot()
  expect((await sandbox.attach()).output).toMatch(/has not started[^]*Did you mean "owners"\?/)
  writeFiles(volume, { 'config.json': '{}' })
  await expect.poll(() => healthy(sandbox)).toBe(true)
  expect(existsSync(join(volume, 'lost+found/.keep'))).toBe(true)
})

test('the capabilities of the chart and compose.yaml are enough, and each is needed', async () => {
  const env = {
    ...NO_DOWNLOAD,
    POSTERN_PORT: await freePort(),
    POSTERN_AGENT: 'demo',
    POSTERN_TOKEN: 'hush-env',
    POSTERN_PROJECT: '/projects/app',
  }
  const volume = askingVolume()
  const mounts = { [STATE]: volume, '/projects/app': mountedProject() }
  const sandbox = Object.assign(new Sandbox(mounts, env), { token: env.POSTERN_TOKEN })
  async function boot() {
    sandbox.runPlainly(entrypointWith(CAPABILITIES))
    await expect.poll(() => healthy(sandbox), { timeout: 120_000 }).toBe(true)
  }
  await boot()
  const init = readFileSync(`/proc/${sandbox.find(/^\/usr\/bin\/tini/)}/status`, 'utf8')
  expect(init).toMatch(/^CapEff:\s0+1eb$/m)

  const [chat, other] = [await sandbox.newChat(), await sandbox.newChat()]
  const theirs = await sh(other, 'echo mine >mine; pwd')
  const seen = await sh(chat, `cat ${STATE}/config.json ${theirs}/mine /projects/app/a.txt`)
  expect(seen.split('\n')).toEqual(Array(3).fill(expect.stringContaining('Permission denied')))
  await expectJobControl(await openTerminal(sandbox, chat.id))
  expect(await install(sandbox, 'apt:hello')).toMatchObject({ state: 'ready' })

  const busy = await sandbox.newChat()
  await busy.send('run echo kept >kept.txt; sleep 601')
  await busy.answer(await busy.openCard(), 'allow')
  await expect.poll(() => busy.file('kept.txt')).toBe('kept\n')
  const sleeper = await vi.waitUntil(() => sandbox.find(/^sleep 601/), 30_000)
  await sandbox.stop()
  expect(await sandbox.ended).toEqual([0, null])
  expect(existsSync(`/proc/${sleeper}/fd/0`)).toBe(false)
  expect((await busy.receipt(1)).files).toMatchObject([{ path: 'kept.txt' }])

  for (const lacking of CAPABILITIES) {
    // As a new volume's top is.
    chownSync(volume, 0, 0)
    chmodSync(volume, 0o755)
    const argv = entrypointWith(CAPABILITIES.filter((name) => name !== lacking))
    expect(await sandbox.exec(['timeout', '30', ...argv], '0'), lacking).toEqual({
      code: 2,
      output: expect.stringContaining('needs the capabilities'),
    })
  }
  await boot()
  expect(await sandbox.chat(busy.id).command('/undo')).toContain('Changed back: kept.txt')
})
