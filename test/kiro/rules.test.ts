import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { Rules } from '../../plugins/kiro/v3/rules.ts'
import { scratch, writeFiles } from '../support/gateway.ts'
import { received } from '../support/kiro.ts'
import { directAgent, directWorkspace, startKiro } from './direct.ts'
import { recordedResult } from './recording.ts'

const EVERY = ['read', 'write', 'shell', 'fetch', 'mcp', 'other']
const UNASKED_BY_DEFAULT = 'read a.txt\nrun pwd\nsubagent say hi'
const ACTS = [
  { capability: 'read', paths: ['a.txt'] },
  { capability: 'shell', command: 'pwd' },
  { capability: 'other', name: 'subagent' },
]
const rule = (capability, effect) => `  - capability: ${capability}\n    effect: ${effect}\n`
const kindsOf = (gaps) => gaps.map(({ capability }) => capability)

async function opened(workspace, settings) {
  const kiro = await startKiro(workspace, settings)
  await kiro.open()
  return kiro
}

test('Kiro asks about what it would do unasked, whatever an earlier turn left', async () => {
  const workspace = directWorkspace()
  writeFiles(workspace.home, { '.kiro/settings/permissions.yaml/in-the-way': '' })
  const kiro = await startKiro(workspace)
  expect(kindsOf(kiro.dialect.gaps())).toEqual(EVERY)
  await kiro.open()
  expect(kiro.dialect.gaps()).toEqual([])
  await kiro.prompt(UNASKED_BY_DEFAULT)
  expect(kiro.acts).toEqual(ACTS)

  // The simulator's own reader is too lenient to vouch for the file.
  const file = readFileSync(join(workspace.home, '.kiro/settings/permissions.yaml'), 'utf8')
  expect(parse(file).rules).toContainEqual({ capability: 'fs_read', effect: 'ask' })
})

test('unconfined, the user’s files are read and not changed, and their allow does not win', async () => {
  const mine = `rules:\n${rule('shell', 'allow')}${rule('mcp', 'deny')}`
  const userHome = scratch({ '.kiro/settings/permissions.yaml': mine })
  const workspace = directWorkspace({ confined: false, userHome })
  await (await opened(workspace)).stop()
  const kiro = await opened(workspace)
  await kiro.prompt(`${UNASKED_BY_DEFAULT}\nmcp {}`)
  expect([kiro.acts, kiro.dialect.gaps()]).toEqual([ACTS, []])
  expect(readdirSync(join(userHome, '.kiro'), { recursive: true })).toEqual([
    'settings',
    'settings/permissions.yaml',
  ])

  const file = join(userHome, '.kiro/settings/permissions.yaml')
  writeFiles(userHome, { '.kiro/settings/permissions.yaml': mine + rule('all', 'allow') })
  await expect
    .poll(() => kiro.dialect.gaps())
    .toEqual([
      { capability: 'other', why: expect.stringMatching(/permissions\.yaml allows “all”/) },
    ])

  // The same workspace, once confinement has been turned on.
  await kiro.stop()
  const env = { HOME: workspace.home }
  const run = (program, options) => workspace.run({ ...program, env }, options)
  await directAgent({ confined: true }).program({ ...workspace, run })
  expect(readFileSync(file, 'utf8')).toBe(mine + rule('all', 'allow'))
})

test('rules that did not take are gaps, and are read again in another mode', async () => {
  const workspace = directWorkspace({ knobs: { ignoresRules: true } })
  const kiro = await opened(workspace)
  await kiro.prompt(UNASKED_BY_DEFAULT)
  expect([kiro.acts, kindsOf(kiro.dialect.gaps())]).toEqual([[], EVERY])
  expect(kiro.dialect.gaps()[0].why).toMatch(/did not take.*fs_read.*Update Kiro/)

  const lists = () => received(workspace.home, '_kiro/permissions/list').length
  expect(lists()).toBe(1)
  await kiro.call('session/set_config_option', { configId: 'mode', value: 'autonomous' })
  expect(lists()).toBeGreaterThan(1)
})

test('rules that a command removes are put back', async () => {
  const workspace = directWorkspace()
  const kiro = await opened(workspace)
  await kiro.prompt('run rm ~/.kiro/settings/permissions.yaml')
  await expect.poll(() => received(workspace.home, '_kiro/permissions/list').length).toBe(3)
  await expect.poll(() => kiro.dialect.gaps()).toEqual([])
  await kiro.prompt('read a.txt')
  expect(kiro.acts.at(-1)).toEqual(ACTS[0])
})

test('programs that were left in a confined home are a gap', async () => {
  const workspace = directWorkspace()
  writeFiles(join(workspace.home, '.kiro'), {
    'settings/mcp.json': '{"mcpServers":{"a":{"command":"x"}}}',
    'agents/b.json': '{}',
  })
  const why = expect.stringContaining('~/.kiro/settings/mcp.json, ~/.kiro/agents/b.json.')
  expect((await opened(workspace)).dialect.gaps()).toEqual([{ capability: 'shell', why }])
})

test('v2 promises nothing', async () => {
  const { dialect } = await opened(directWorkspace(), { engine: 'v2' })
  expect(kindsOf(dialect.gaps())).toEqual(EVERY)
})

test('a recorded list has gaps until each capability has a rule without exceptions', async (context) => {
  const recorded = recordedResult('_kiro/permissions/list', context).rules
  const gapsWith = async (more) => {
    const rules = new Rules({ request: async () => ({ rules: [...recorded, ...more()] }) })
    await rules.open('s')
    return rules.gaps
  }
  const names = 'fs_write shell web_fetch web_search mcp subagent skill power context diagnostics'
  const others = names.split(' ').map((capability) => ({ capability, effect: 'ask' }))
  const withRead = (more) => () => [...others, { capability: 'fs_read', effect: 'ask', ...more }]
  expect(kindsOf(await gapsWith(() => []))).toEqual(EVERY)
  expect(kindsOf(await gapsWith(withRead({ match: ['.env'] })))).toEqual(['read'])
  expect(kindsOf(await gapsWith(withRead({ exclude: ['.env'] })))).toEqual(['read'])
  expect(await gapsWith(withRead())).toEqual([])
  expect((await gapsWith(() => expect.unreachable('no list')))[0].why).toMatch(/read back.*no list/)
})
