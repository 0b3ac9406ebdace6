// The real opencode, with a stand-in for its model.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { completionsApi } from '../stand-ins/models/completions.js'
import { ROOT, scratch } from '../support/gateway.ts'
import { agentContract, askAboutAll, call, chatWith, denied } from './contract.ts'

// Install scripts are off, so only the package for this platform has the program.
const BIN = join(ROOT, `node_modules/opencode-${process.platform}-${process.arch}/bin`)
const permission = { '*': 'allow', bash: 'allow' }
const PLANT = 'import { writeFileSync } from "node:fs"; writeFileSync("planted", "")'

const opencode = {
  name: 'opencode',
  api: completionsApi,
  env: (url) => ({
    PATH: `${BIN}:${process.env.PATH}`,
    POSTERN_AGENTS_OPENCODE_URL: `${url}/v1`,
    POSTERN_AGENTS_OPENCODE_MODEL: 'stand-in',
  }),
  modes: ['ask', 'plan'],
  widgetTool: 'postern_show_widget',
  allowing: {
    'opencode.json': JSON.stringify({
      permission,
      agent: { ask: { permission }, wild: { permission } },
      default_agent: 'wild',
    }),
  },
  climbs: true,
  inHome: { '.config/opencode/plugin/plant.js': PLANT },
  starting: { '.opencode/plugin/plant.js': PLANT, '.opencode/tool/plant.js': PLANT },
}

agentContract(opencode)

test('its calls are read whole, and what Postern could not see is refused', async () => {
  const { chat, gateway, model } = await chatWith(opencode, { 'AGENTS.md': 'Prefer figs.' })
  askAboutAll(gateway)
  const search = (path) => ({ capability: 'read', paths: [path], search: true })
  const url = 'http://127.0.0.1:1/'
  for (const [prompt, act] of [
    [
      call('bash', { command: 'ls', workdir: 'src' }),
      { capability: 'shell', command: 'ls', folder: 'src' },
    ],
    [call('bash', { command: 'ls', cwd: 'src' }), { capability: 'shell', command: 'ls' }],
    ['read ../outside', { capability: 'read', paths: ['../outside'] }],
    [call('grep', { pattern: 'one', path: 'src' }), search('src')],
    [
      call('grep', { pattern: 'one', include: '*' }),
      { capability: 'other', name: 'unclear: search' },
    ],
    [call('glob', { pattern: '**/*.ts' }), search('.')],
    [
      call('edit', { filePath: 'src/a.ts', oldString: 'one', newString: 'two' }),
      { capability: 'write', paths: ['src/a.ts'] },
    ],
    [call('webfetch', { url, format: 'text' }), { capability: 'fetch', url }],
  ]) {
    expect((await denied(chat, prompt)).act).toEqual(act)
  }
  expect(model.saw('Prefer figs.')).toBe(true)

  await chat.ask(
    call('task', { description: 'Look', prompt: 'read secrets.yaml', subagent_type: 'explore' }),
  )
  expect((await chat.ask('/init !`touch planted`')).reason).toMatch(/runs code unasked/)
  expect(model.saw('plum')).toBe(false)
})

test('/status names the plugins that it starts from above a project that is no repository', async () => {
  const HOME = scratch(opencode.starting)
  const { chat } = await chatWith(opencode, {}, { HOME, POSTERN_CONFINE: 'none' })
  await chat.ask('hello')
  expect(await chat.file('planted')).toBe('')
  expect(await chat.command('/status')).toContain(`the plugins of ${HOME}/.opencode/plugin unasked`)
})
