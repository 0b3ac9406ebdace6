import { once } from 'node:events'
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { findOrFetch } from '../../gateway/install/program.ts'
import { Secrets } from '../../gateway/settings/secrets.ts'
import { listProcesses } from '../../gateway/workspace/processes.ts'
import { miseBuild } from '../../plugins/tools/builds.ts'
import { schema } from '../../plugins/tools/settings.ts'
import { needConfinement } from '../support/confinement.ts'
import { runApproved } from '../support/escapes.ts'
import { Gateway, scratch, startGateway, writeFiles } from '../support/gateway.ts'
import { repository } from '../support/git.ts'
import { likeTheImage } from '../support/groups.ts'
import { startSlackBot } from '../support/slack.ts'
import { openTerminal } from '../support/terminal.ts'
import { archive, hash } from './mirror.ts'
import { install, settled, sh, toolOf, withMise } from './support.ts'

const PLANTED =
  '[tools]\nnode = "20.9.0"\n[settings.node]\nmirror_url = "http://127.0.0.1:1/"\n[env]\nPLANTED = "1"\n'
const FILES = { 'mise.toml': PLANTED, '.tool-versions': 'node 20.9.0\n' }

const installs = (gateway) => readdirSync(join(gateway.state, 'tools/installed'))

async function confinedBy(mode, context) {
  const { mise, mirror, env } = await withMise(context)
  if (mode !== 'groups') {
    needConfinement(mode, context)
    const own = { POSTERN_CONFINE: mode, POSTERN_PROJECT: repository(FILES) }
    return { mirror, gateway: new Gateway({ env: { ...env, ...own } }) }
  }
  const image = likeTheImage(FILES, context)
  // Where it was installed, only root may be able to reach it.
  for (const part of ['bin/mise', 'lib'])
    cpSync(join(dirname(mise), '..', part), image.at(`mise/${part}`), {
      recursive: true,
      dereference: true,
    })
  const own = { ...image.env, POSTERN_TOOLS_MISE: image.at('mise/bin/mise') }
  return { mirror, gateway: new Gateway({ env: { ...env, ...own } }), image }
}

test.for(['bubblewrap', 'groups', 'none'])(
  'under %s a tool reaches all that a workspace runs, and none of the gateway’s own programs',
  async (mode, context) => {
    const { gateway, mirror, image } = await confinedBy(mode, context)
    const commands = { setup: 'node -v >set-up.txt', check: 'node -v' }
    const { POSTERN_PROJECT: source } = gateway.env
    delete gateway.env.POSTERN_PROJECT
    gateway.writeConfig({ projects: { app: { source, ...commands } } })
    writeFiles(gateway.state, { 'mise.toml': PLANTED })
    writeFiles(gateway.userHome, { '.config/mise/config.toml': PLANTED })
    image?.install(gateway)
    await gateway.start()
    const chat = await gateway.newChat()
    await chat.ask('hello')
    const terminal = await openTerminal(gateway, chat.id)

    const secret = join(
      gateway.state,
      'workspaces',
      (await sh(chat, 'pwd')).split('/').at(-2),
      'work/mise.toml',
    )
    mirror.addNode(
      '22.3.0',
      `[ -z "$MISE_DATA_DIR" ] || {
        { env; cat ${gateway.state}/config.json ${secret}; } >"$MISE_DATA_DIR/seen" 2>&1
        setsid sleep 98765 >/dev/null 2>&1 &
      }`,
    )
    expect(await install(gateway, 'node@22')).toMatchObject({
      state: 'ready',
      version: '22.3.0',
      commands: ['git', 'node', 'npm'],
    })

    // The agent and the terminal were running already.
    expect((await runApproved(chat, 'node -v; echo "[$PLANTED]"')).output).toBe('v22.3.0\n[]\n')
    await terminal.run('node -v', /v22\.3\.0/)
    expect(await sh(chat, 'node -v')).toBe('v22.3.0')
    // A copy, a checkpoint and an undo all need the real git and the real Node.
    const next = await gateway.newChat()
    await next.askAndAllow('write a.txt a')
    expect(await next.file('set-up.txt')).toBe('v22.3.0\n')
    expect((await next.receipt(1)).files).toMatchObject([{ path: 'a.txt' }])
    expect(await next.command('/undo')).toContain('Changed back: a.txt')
    await next.send('/check')
    await next.until(() => JSON.stringify(next.events).includes('passed.\\nv22.3.0'))

    const [folder] = installs(gateway)
    const seen = readFileSync(join(gateway.state, 'tools/installed', folder, 'seen'), 'utf8')
    expect(seen).not.toContain(gateway.token)
    const lines = listProcesses().map(({ pid }) => commandOf(pid))
    expect(lines.filter((line) => line.includes('sleep\x0098765'))).toEqual([])
    expect(mirror.refused).toEqual([])
    if (mode === 'none') return
    expect(seen).toContain('MISE_DATA_DIR=')
    expect(seen).not.toMatch(/projects|PLANTED/)
    const writable = `find ${gateway.state}/tools ! -type l '(' -writable -o -exec chmod u+w {} ';' ')' -print`
    expect(await sh(chat, `${writable} 2>/dev/null`)).toBe('')
  },
)

function commandOf(pid) {
  return existsSync(`/proc/${pid}`) ? readFileSync(`/proc/${pid}/cmdline`, 'utf8') : ''
}

test('search, pin, update and remove, by command and by route', async (context) => {
  const { mirror, env } = await withMise(context)
  const gateway = await startGateway({ env })
  const chat = await gateway.newChat()
  expect(existsSync(join(gateway.state, 'data/plugin-tools.db'))).toBe(false)
  expect(await chat.command('/tools')).toContain('No tools have been installed.')
  expect(await chat.command('/tools search JQ')).toMatch(/^jq: .*JSON/)
  expect(await gateway.json('/api/tools/versions', { tool: 'node' })).toEqual({
    versions: ['22.2.0', '22.1.0', '20.9.0'],
  })

  expect(await chat.command('/tools add Node@v22.1.0')).toBe('Installing node…')
  await chat.until(() => chat.items('reply').at(-1).text === 'node 22.1.0 (pinned) is ready.')
  expect(await install(gateway, 'node@22')).toMatchObject({ version: '22.2.0', pinned: false })
  const asked = mirror.requests.length
  expect(await install(gateway, 'node@22.2.0')).toMatchObject({ state: 'ready', pinned: true })
  expect(mirror.requests).toHaveLength(asked)
  mirror.addNode('22.3.0')
  expect(await install(gateway, 'node@22')).toMatchObject({ version: '22.3.0' })
  expect(installs(gateway)).toHaveLength(1)

  expect(await install(gateway, 'node@99')).toMatchObject({
    state: 'failed',
    version: '22.3.0',
    error: 'mise found nothing for node@99.',
  })
  expect(await sh(chat, 'node -v')).toBe('v22.3.0')
  expect(await chat.command('/tools remove node')).toBe('node has been removed.')
  expect(await sh(chat, 'node -v')).toBe(process.version)
  expect(installs(gateway)).toEqual([])
  expect((await gateway.cli('audit')).stdout).toMatch(/tools\.remove/)
  expect(mirror.refused).toEqual([])

  expect((await install(gateway, 'nodee')).error).toBe('nodee not found in mise tool registry')
  expect(await chat.command('/tools add apt:tree')).toContain('only in Postern’s image')
  expect(await gateway.call('POST /api/tools/install', { tool: '--help' })).toMatchObject({
    status: 400,
  })
})

test('an install shows its progress, can be cancelled, and outlasts a crash or the loss of its files', async (context) => {
  const { mirror, env } = await withMise(context)
  const gateway = await startGateway({ env })
  const frames = []
  gateway
    .socket('/api/tools/events')
    .on('message', (data) => frames.push(JSON.parse(data)))
    .on('error', () => {})
  mirror.stalls = /tar\.gz$/
  async function stall() {
    const stalled = once(mirror, 'stalled')
    await gateway.json('/api/tools/install', { tool: 'node@20' })
    return (await stalled)[0]
  }

  const cutOff = once(await stall(), 'close')
  await expect.poll(() => frames.at(-1)?.tools[0]?.output).toContain('download node-v20.9.0')
  expect(await gateway.call('POST /api/tools/remove', { tool: 'node' })).toMatchObject({
    status: 409,
  })
  await gateway.json('/api/tools/cancel', { tool: 'node' })
  await cutOff
  await expect.poll(() => installs(gateway)).toEqual([])
  expect(await toolOf(gateway, 'node')).toBeUndefined()

  await stall()
  mirror.stalls = undefined
  await gateway.crashAndRestart()
  // Nobody has to open the page for that.
  await expect.poll(() => existsSync(join(gateway.state, 'tools/tools/bin/node'))).toBe(true)
  expect(await settled(gateway, 'node')).toMatchObject({ state: 'ready', version: '20.9.0' })
  expect(installs(gateway)).toHaveLength(1)

  await gateway.stop()
  rmSync(join(gateway.state, 'tools'), { recursive: true })
  mirror.addNode('20.10.0')
  const index = [...mirror.files]
  mirror.files.clear()
  await gateway.start()
  await expect.poll(() => toolOf(gateway, 'node')).toMatchObject({ state: 'failed' })
  for (const [path, body] of index) mirror.files.set(path, body)
  await gateway.crashAndRestart()
  const chat = await gateway.newChat()
  await expect.poll(() => sh(chat, 'node -v')).toBe('v20.9.0')
})

test('on Slack, an owner installs a tool and a member cannot', async (context) => {
  const { env } = await withMise(context)
  const { owner, member } = await startSlackBot({ env })
  await member.ask('/tools add node', 'Only an owner')
  await owner.card('jq', owner.say('/tools search jq'))
  await owner.ask('/tools add node@22', 'node 22.2.0 is ready.')
  await owner.ask('/tools list', /^node 22\.2\.0 is ready\.\n\nSay !tools search/)
})

test('a token among mise’s variables is masked, and a mirror’s address is not', () => {
  const env = { MISE_GITHUB_TOKEN: 'a-long-token', MISE_NODE_MIRROR_URL: 'https://mirror.example' }
  const secrets = new Secrets()
  secrets.learn(schema, schema.parse({ env }))
  expect(secrets.mask('a-long-token https://mirror.example')).toBe(
    '[secret] https://mirror.example',
  )
})

test('a tool that is a plain download still runs once the caches have gone', async (context) => {
  const { mirror, env } = await withMise(context, ({ url }) => ({
    MISE_URL_REPLACEMENTS: JSON.stringify({ 'regex:^https://.*(json|gz)$': `${url}/julia.$1` }),
  }))
  mirror.files.set('/julia.json', { '1.10.0': { stable: true, files: [] } })
  mirror.files.set('/julia.gz', archive({ 'julia-1.10.0/bin/julia': '#!/bin/sh\necho julia\n' }))
  const gateway = await startGateway({ env })
  expect(await install(gateway, 'julia@1.10.0')).toMatchObject({ state: 'ready' })
  expect(await sh(await gateway.newChat(), 'julia')).toBe('julia')
})

test('a blocked host is named, with the line that lifts the block', async (context) => {
  const { env } = await withMise(context, () => ({ NPM_CONFIG_REGISTRY: 'https://packages.test' }))
  const gateway = await startGateway({ env: { ...env, SANDBOX_NAME: 'box' } })
  const lift = 'sbx policy allow network --sandbox box'
  expect((await install(gateway, 'jq')).error).toContain(`${lift} api.github.com`)
  expect((await install(gateway, 'npm:prettier')).error).toContain(`${lift} packages.test`)
  await gateway.json('/api/tools/cancel', { tool: 'jq' })
  expect(await toolOf(gateway, 'jq')).toBeUndefined()
})

test('mise itself is used only if it matches its checksum', async (context) => {
  const { mirror, env } = await withMise(context)
  const build = miseBuild(env.POSTERN_TOOLS_DOWNLOAD_URL)
  const bytes = archive({ 'mise/bin/mise': '#!/bin/sh\n' })
  mirror.files.set(new URL(build.url).pathname, bytes)
  const own = { POSTERN_TOOLS_MISE: undefined, PATH: '/usr/bin:/bin' }
  const gateway = await startGateway({ env: { ...env, ...own } })
  expect((await install(gateway, 'node')).error).toMatch(/could not be fetched.*pinned SHA-256/)

  const folder = scratch()
  const place = { toolsFolder: () => folder, signal: context.signal }
  const fetched = await findOrFetch(
    place,
    'fetched-mise',
    { ...build, sha256: hash(bytes) },
    () => {},
  )
  expect(readFileSync(fetched, 'utf8')).toBe('#!/bin/sh\n')
})
