import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { hooksIn } from '../../plugins/kiro/inventory/hook-files.ts'
import { parseFrontMatter } from '../../plugins/kiro/inventory/parse.ts'
import { launches } from '../support/kiro.ts'
import { hookFile } from './features.ts'
import { kiroChat } from './support.ts'

const files = {
  '.kiro/steering/api style.md':
    '---\ninclusion: fileMatch\nfileMatchPattern: ["*.ts"]\nmine: 1\n---\nBe brief.\n',
  '.kiro/steering/bad.md': '---\ninclusion: always\ninclusion: manual\n---\n',
  '.kiro/skills/pdf/SKILL.md': '---\ndescription: >\n  Reads\n  PDFs.\n---\n',
  '.kiro/agents/bad.json': '{\n  "name": "a"\n  "tools": []\n}\n',
  '.kiro/agents/good.json': '{"mcpServers": {"db": {"env": {"KEY": "hush"}}}}',
  '.kiro/specs/login/design.md': '# Design\n',
  '.kiro/specs/login/tasks.md':
    '- [x] 1. Form\n  - [-] 1.1 Field\n- [ ]* 2. Tests\n```\n- [ ] no task\n```\n',
  '.kiro/hooks/a.json': hookFile(
    ['lint', 'Stop', 'true'],
    ['odd', 'Stop', 7],
    ['task', 'PreTaskExec', 'true'],
  ),
  '.kiro/hooks/old.kiro.hook': '{"name": "Old"}',
}

async function inventoryOf(given) {
  const { gateway, chat } = await kiroChat({ files: given })
  return { gateway, chat, found: await gateway.json(`/api/chats/${chat.id}/kiro/inventory`) }
}

test('it is listed with the agent asleep, the same from Windows, and each fault has its place', async () => {
  const { gateway, chat, found } = await inventoryOf(files)
  expect(found).toMatchObject({
    steering: [
      {
        name: 'api style',
        fields: [{ key: 'inclusion', value: 'fileMatch' }, { value: '["*.ts"]' }, { key: 'mine' }],
      },
      { name: 'bad', problem: expect.stringMatching(/line 3, column 1: Map keys must be unique/) },
    ],
    skills: [{ name: 'pdf', description: 'Reads PDFs.' }],
    agents: [
      { problem: 'It cannot be read as JSON: comma expected at line 3, column 3.' },
      { fields: [{ key: 'mcpServers', value: 'db' }] },
    ],
    specs: [
      {
        name: 'login',
        tasks: [
          { status: 'completed' },
          { status: 'in_progress', nested: true },
          { text: '2. Tests', optional: true },
        ],
      },
    ],
    hooks: [
      { name: 'lint', enabled: true },
      { enabled: false, problem: expect.stringMatching(/^hooks\[1\].action.command: /) },
      { enabled: false, problem: expect.stringMatching(/no hook on PreTaskExec/) },
      { name: 'Old', problem: expect.stringMatching(/older format/) },
    ],
  })
  expect(await chat.command('/kiro')).toContain('• login – 1 of 3 tasks done')
  expect(await chat.command('/hooks on odd')).toMatch(/cannot run/)
  expect((await gateway.json('/api/status')).panels.at(-1).name).toBe('kiro')
  expect(launches(gateway.userHome)).toEqual([])

  const saved = Object.entries(files).map(([path, text]) => [
    path,
    `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  ])
  expect((await inventoryOf(Object.fromEntries(saved))).found).toEqual(found)
})

test('no text makes a reader throw', async () => {
  const pieces = [
    '---\n',
    'a: ',
    '&x ',
    '*x',
    '[',
    ']',
    '{',
    '}',
    '"',
    '\n',
    '- ',
    '{"version":"v1","hooks":[',
    'null',
    ',',
  ]
  const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 12 }), (parts) => {
    const file = { path: '.kiro/hooks/a.json', text: parts.join(''), isCut: false }
    expect(hooksIn(file).every(({ problem }) => problem)).toBe(true)
    expect(JSON.stringify(parseFrontMatter(file).fields)).toMatch(/^{/)
  })
  await fc.assert(property, { seed: 8, numRuns: 500 })
})
