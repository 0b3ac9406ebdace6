import { cpSync, existsSync, globSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { Gateway, scratch, writeFiles } from '../support/gateway.ts'
import { likeTheImage } from '../support/groups.ts'
import { KIRO_BIN, launches, startKiroGateway } from '../support/kiro.ts'
import { consent, notes, remote, SERVERS, statusIn } from '../support/mcp.ts'
import { directAgent, directWorkspace } from './direct.ts'
import { kiroChat } from './support.ts'

const INSTRUCTIONS = 'PUT /api/kiro/instructions'
const read = (...path) => readFileSync(join(...path), 'utf8')

test.for(['bubblewrap', 'none'])(
  'under %s a chat gets the user’s ~/.kiro, and nothing is written to it',
  async (mode, context) => {
    needConfinement(mode, context)
    const own = {
      'agents/mine.json': '{"name":"mine"}',
      'hooks/lint.json': '{"enabled":true}',
      'skills/my skill/SKILL.md': 'A skill',
      'steering/style.md': 'Be brief.',
      'settings/mcp.json': `\uFEFF// Mine\r\n{"mcpServers":{"notes":${JSON.stringify(notes())},},"later":1}`,
    }
    const userHome = scratch()
    const folder = join(userHome, '.kiro')
    // As a manager of dotfiles leaves it.
    symlinkSync(scratch(own), folder)
    const { gateway, chat } = await kiroChat({ userHome, env: { POSTERN_CONFINE: mode } })
    await gateway.call(INSTRUCTIONS, { text: 'Answer in French.\r\n' })
    await statusIn(chat, /notes: connected/)
    expect(await chat.command('/status')).not.toContain('~/.kiro')
    const home = launches(userHome)[0].env.KIRO_HOME
    expect(read(home, 'skills/my skill/SKILL.md')).toBe('A skill')
    expect(read(home, 'steering/postern-instructions.md')).toMatch(
      /always\n---\n\nAnswer in French\.\n$/,
    )
    expect(JSON.parse(read(home, 'settings/mcp.json')).later).toBe(1)

    writeFiles(home, { 'agents/mine.json': 'changed', 'hooks/lint.json': '{"enabled":false}' })
    const server = `${SERVERS}/notes`
    expect((await gateway.call(`DELETE ${server}`)).error).toMatch(/your ~\/.kiro.*disable it/)
    await gateway.call(`PUT ${server}`, { entry: notes('key-of-bo') })
    await statusIn(chat, /notes: connected/)
    expect((await chat.askAndAllow('tool notes/whoami')).text).toBe('You are bo')
    expect((await gateway.call(`DELETE ${server}`)).servers).toMatchObject([{ source: 'own' }])
    expect(read(home, 'agents/mine.json')).toBe(own['agents/mine.json'])
    expect(read(home, 'hooks/lint.json')).toBe(own['hooks/lint.json'])
    const found = globSync('**/*.*', { cwd: folder }).map((path) => [path, read(folder, path)])
    expect(Object.fromEntries(found)).toEqual(own)

    rmSync(join(folder, 'agents'), { recursive: true })
    expect((await gateway.call(INSTRUCTIONS, { text: '', was: 'Other' })).status).toBe(409)
    await gateway.call(INSTRUCTIONS, { text: '', was: 'Answer in French.' })
    await chat.ask('say hi')
    expect(globSync('{agents,steering}/*', { cwd: home })).toEqual(['steering/style.md'])
  },
)

test('in the image a chat gets the operator’s ~/.kiro, which stays closed to it', async (context) => {
  const [{ at, env, install }, wiki] = [likeTheImage({ 'a.txt': '' }, context), await remote()]
  cpSync(dirname(KIRO_BIN), at('kiro'), { recursive: true })
  writeFiles(at('home/.kiro'), {
    'steering/style.md': 'Be brief.',
    'settings/mcp.json': JSON.stringify({ mcpServers: { wiki: { url: wiki.url } } }),
  })
  const kiro = {
    POSTERN_AGENT: 'kiro',
    POSTERN_KIRO_BIN: at('kiro/kiro-cli'),
    KIRO_API_KEY: 'ksk_test',
  }
  const gateway = await install(new Gateway({ env: { ...env, ...kiro } })).start()
  const chat = await gateway.newChat()
  await chat.askAndAllow(`run cat ~/.kiro/steering/style.md ${at('home/.kiro/steering/style.md')}`)
  expect(chat.items('tool')[0].tool.output).toMatch(/^(?=.*Be brief)(?=.*Permission denied)/s)
  const { signIn } = await gateway.json(`${SERVERS}/wiki/sign-in`, {})
  expect(await chat.command(`/mcp ${await consent(signIn.url)}`)).toMatch(/is signed in/)
  await statusIn(chat, /wiki: connected/)
})

test('what a chat has planted beside the user’s own is still a gap', async () => {
  const servers = (...names) =>
    JSON.stringify({
      mcpServers: Object.fromEntries(names.map((name) => [name, { command: 'x' }])),
    })
  const userHome = scratch({ '.kiro/agents/a.json': '{}', '.kiro/settings/mcp.json': servers('a') })
  const workspace = directWorkspace({ userHome })
  const agent = directAgent(workspace)
  async function gaps() {
    await agent.program(workspace)
    const whys = agent
      .dialect({ workspace, closed: Promise.resolve() })
      .gaps()
      .map(({ why }) => why)
    return whys.join().match(/~\/\S+\w/g)
  }
  expect(await gaps()).toBeNull()
  writeFiles(join(workspace.home, '.kiro'), {
    'agents/b.json': '{}',
    'settings/mcp.json': servers('a', 'b').replaceAll('command', '\\u0063ommand'),
  })
  expect(await gaps()).toEqual(['~/.kiro/settings/mcp.json', '~/.kiro/agents/b.json'])
})

test('a home of links, as an earlier release made it, is not written through', async () => {
  const userHome = scratch({ '.kiro/steering/a.md': 'Mine', '.kiro/settings/mcp.json': '{}' })
  const workspace = directWorkspace({ userHome, confined: false })
  const home = join(workspace.home, '.kiro')
  writeFiles(home, { 'settings/cli.json': '{}' })
  for (const path of ['steering', 'settings/mcp.json']) {
    symlinkSync(join(userHome, '.kiro', path), join(home, path))
  }
  await directAgent(workspace, { mcpGatewayUrl: 'http://127.0.0.1:1/' }).program(workspace)
  writeFiles(home, { 'steering/a.md': 'Changed' })
  expect(read(userHome, '.kiro/steering/a.md')).toBe('Mine')
  expect(read(userHome, '.kiro/settings/mcp.json')).toBe('{}')
})

test('a spare is not used once the user’s ~/.kiro has changed', async () => {
  const gateway = await startKiroGateway({ env: { POSTERN_SPARE: 'true' } })
  await gateway.logged(/A spare is ready/)
  writeFiles(gateway.userHome, { '.kiro/steering/new.md': 'New' })
  const chat = await gateway.newChat()
  await chat.ask('say hi')
  const [spare, fresh] = launches(gateway.userHome).map(({ env }) => env.KIRO_HOME)
  expect([spare, fresh].map((home) => existsSync(join(home, 'steering/new.md')))).toEqual([
    false,
    true,
  ])
})

test('a settings file in UTF-16 costs a chat nothing else of the user’s', async () => {
  const userHome = scratch({
    '.kiro/settings/cli.json': Buffer.from('\uFEFF{"a": 1}', 'utf16le'),
    '.kiro/settings/mcp.json': '{"mcpServers": {"mine": {"command": "x"}}}',
    '.kiro/steering/a.md': 'Mine',
  })
  const workspace = directWorkspace({ userHome })
  await directAgent(workspace).program(workspace)
  expect(read(workspace.home, '.kiro/steering/a.md')).toBe('Mine')
  expect(read(workspace.home, '.kiro/settings/mcp.json')).toContain('"mine"')
})

test('with nothing set up, the plugin opens no database', async () => {
  const { gateway, chat } = await kiroChat()
  await chat.ask('say hi')
  await Promise.all([gateway.json(SERVERS), gateway.fetch('/readyz'), chat.command('/hooks')])
  const isOpened = () => existsSync(join(gateway.state, 'data/plugin-kiro.db'))
  expect(isOpened()).toBe(false)
  await gateway.call(INSTRUCTIONS, { text: 'Be brief.' })
  expect(isOpened()).toBe(true)
})
