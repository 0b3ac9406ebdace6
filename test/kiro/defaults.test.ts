import { existsSync, globSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { whyRefused } from '../../plugins/kiro/flags.ts'
import { needConfinement } from '../support/confinement.ts'
import { scratch, writeFiles } from '../support/gateway.ts'
import { answerCode, launches, startKiroGateway } from '../support/kiro.ts'
import { ENGINES, kiroChat, toolsOf } from './support.ts'

const MCP = { mcpGatewayUrl: 'http://mcp-gateway.test/mcp', mcpTokenName: 'sentinel' }

test('one engine serves every chat, and none can write it', async (context) => {
  needConfinement('bubblewrap', context)
  const { gateway, chat } = await kiroChat({ env: { POSTERN_KIRO_ARGS: '-v' } })
  await chat.askAndAllow('run touch "$KIRO_RUNTIME_DIR/engine/engine.js"')
  expect(toolsOf(chat)[0].output).toMatch(/Read-only file system/)
  await (await gateway.newChat()).ask('say hi')
  const [first, second] = launches(gateway.userHome)
  expect(second.env.KIRO_RUNTIME_DIR).toBe(first.env.KIRO_RUNTIME_DIR)
  expect(first.args.at(-1)).toBe('-v')
})

test('a Kiro that refuses a read-only engine gets one in each workspace', async (context) => {
  needConfinement('bubblewrap', context)
  const { gateway, chat } = await kiroChat({ knobs: { writesRuntime: true } })
  expect((await chat.ask('say hi')).text).toBe('hi')
  const [{ env }] = launches(gateway.userHome)
  expect(env.KIRO_RUNTIME_DIR).toContain(env.HOME)
  expect(readdirSync(join(gateway.state, 'tools/kiro/engines'))).toEqual([])
  expect((await gateway.cli('doctor')).stdout).toMatch(/note +Kiro: .*Each chat unpacks.*EROFS/)
})

test('a confined home gets the defaults and the MCP gateway, and keeps the rest', async (context) => {
  needConfinement('bubblewrap', context)
  const { gateway, chat, got } = await kiroChat({ config: { kiro: MCP } })
  await chat.ask('say hi')
  const folder = join(launches(gateway.userHome)[0].env.HOME, '.kiro/settings')
  const read = (name) => JSON.parse(readFileSync(join(folder, name), 'utf8'))
  expect(read('cli.json')).toMatchObject({
    'telemetry.enabled': false,
    'app.disableAutoupdates': true,
    'chat.enableAutoAgentUpgrade': false,
  })
  const ours = read('mcp.json').mcpServers
  expect(Object.values(ours)).toEqual([
    { url: MCP.mcpGatewayUrl, headers: { Authorization: 'Bearer sentinel' } },
  ])

  const theirs = { mcpServers: { mine: { command: 'x' } }, unknown: 1 }
  const both = JSON.stringify({ ...theirs, mcpServers: { ...theirs.mcpServers, ...ours } })
  writeFiles(folder, { 'mcp.json': `\uFEFF${both}\r\n`, 'cli.json': '{ half' })
  await gateway.stop()
  gateway.writeConfig({})
  await (await gateway.start()).chat(chat.id).ask('say again')
  expect(read('mcp.json')).toEqual(theirs)
  expect(readFileSync(join(folder, 'cli.json'), 'utf8')).toBe('{ half')
  expect(got('session/load')).toHaveLength(1)
  const set = got('session/set_config_option').map(({ params }) => [params.configId, params.value])
  expect(set.join(' ')).toBe('contentCollection,disabled contentCollection,disabled')
})

test('unconfined, the user’s files are left alone, and sharing can be turned on', async () => {
  const env = {
    POSTERN_CONFINE: 'none',
    POSTERN_KIRO_TELEMETRY: 'true',
    POSTERN_KIRO_CONTENT_COLLECTION: 'true',
    MCP_GATEWAY_URL: MCP.mcpGatewayUrl,
    MCP_SENTINEL_TOKEN_NAME: 'sentinel',
  }
  const { gateway, chat, got } = await kiroChat({ env })
  await chat.ask('say hi')
  expect(existsSync(join(gateway.userHome, '.kiro'))).toBe(false)
  const servers = join(launches(gateway.userHome)[0].env.KIRO_HOME, 'settings/mcp.json')
  expect(readFileSync(servers, 'utf8')).toContain('Bearer sentinel')
  expect(got('initialize')[0].params.clientCapabilities._meta.kiro.telemetryEnabled).toBe(true)
  expect(launches(gateway.userHome)[0].env).not.toHaveProperty('KIRO_DISABLE_TELEMETRY')
  expect(got('session/set_config_option')).toEqual([])
})

test.for(ENGINES)(
  'unconfined, %s changes no file of the user’s or the project’s',
  async (engine) => {
    const agent = '{"name":"old","allowedTools":["read"]}'
    const own = {
      '.kiro/agents/old.json': agent,
      '.kiro/settings/cli.json': '{"chat.defaultModel":"auto","telemetry.enabled":true}',
      '.kiro/settings/mcp.json': '{"mcpServers":{}}',
      '.kiro/settings/permissions.yaml': 'rules:\n',
      '.kiro/steering/mine.md': 'Be brief.',
    }
    const userHome = scratch(own)
    const { gateway, chat } = await kiroChat({
      userHome,
      signedIn: false,
      files: { '.kiro/agents/old.json': agent },
      config: { kiro: MCP },
      engine,
      env: { POSTERN_CONFINE: 'none' },
    })
    const [code] = /\w{4}-\w{4}/.exec(await chat.command('/login'))
    answerCode(userHome, code)
    await expect.poll(async () => (await gateway.fetch('/readyz')).status).toBe(200)
    await chat.send('say hi')
    await chat.answer(await chat.openCard('config'), 'allow')
    await chat.turnEnd(1)
    await gateway.cli('doctor')

    const found = globSync('.kiro/**/*.*', { cwd: userHome })
    const read = (folder, path) => readFileSync(join(folder, path), 'utf8')
    expect(Object.fromEntries(found.map((path) => [path, read(userHome, path)]))).toEqual(own)
    expect(await chat.file('.kiro/agents/old.json')).toBe(agent)
    const { KIRO_HOME } = launches(userHome)[0].env
    expect(read(KIRO_HOME, 'steering/mine.md')).toBe('Be brief.')
    expect(JSON.parse(read(KIRO_HOME, 'settings/cli.json'))).toMatchObject({
      'chat.defaultModel': 'auto',
      'telemetry.enabled': false,
    })
  },
)

test('no prompt reaches a Kiro that keeps collecting content', async () => {
  const { chat, got } = await kiroChat({ knobs: { alwaysCollects: true } })
  await chat.send('say private')
  expect((await chat.openCard('retry')).text).toMatch(/did not turn content collection off/)
  expect(got('session/prompt')).toEqual([])
})

test('flags that switch the engine or skip approvals or auth stop the start', async () => {
  const refused =
    '-a -va -av --trust-all-tools --trust-tools=x --agent-engine=v2 --auth-method --login'
  for (const flag of refused.split(' ')) expect(whyRefused([`-v ${flag}`])).toContain(flag)
  expect(whyRefused(['-vv', '--agent=a', '--model', 'auto'])).toBeUndefined()
  await expect(startKiroGateway({ env: { POSTERN_KIRO_ARGS: '-v,-va' } })).rejects.toThrow(
    'POSTERN_KIRO_ARGS is wrong: -va would let Kiro act without asking',
  )
})
