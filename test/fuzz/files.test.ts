// The readers of settings, rules, commands and what git prints.
import { expect } from 'vitest'
import { patchIn } from '../../gateway/checkpoint/keeper/patch.ts'
import { readConfigFile } from '../../gateway/settings/read.ts'
import { readCore } from '../../gateway/settings/settings.ts'
import { readLog } from '../../plugins/git/branches.ts'
import { readMarkers, resolved } from '../../plugins/git/markers.ts'
import { readStatus } from '../../plugins/git/status.ts'
import { parseFrontMatter } from '../../plugins/kiro/inventory/parse.ts'
import { readPasted } from '../../plugins/kiro/mcp/paste.ts'
import { loadRules } from '../../policy/index.ts'
import { RuleError } from '../../policy/rule-text.ts'
import { decider } from '../policy/support.ts'
import { fuzz } from './fuzz.ts'

const JSON_PIECES = '{ } [ ] , : // /* null true 1e999 "a": "__proto__":'

fuzz(
  'config.json',
  { pieces: JSON_PIECES, begins: ['', '{"owners":', '{"projects":{"a":', '{"port":"'] },
  (text) => expect(readCore(readConfigFile('config.json', text), {}).port).toBeTypeOf('number'),
)

for (const variable of ['OWNERS', 'PROJECTS', 'PUBLIC_URL', 'TRUST', 'TRUSTED_PROXIES']) {
  const pieces = `${JSON_PIECES} telegram:42 https:// /`
  fuzz(`POSTERN_${variable}`, { pieces, begins: ['', '{"a":'], chars: 100_000 }, (text) =>
    expect(readCore({}, { [`POSTERN_${variable}`]: text }).port).toBe(8080),
  )
}

fuzz(
  'a pasted server',
  { pieces: `${JSON_PIECES} \`\`\` “ "url": https://`, begins: ['', '{"command":"a","args":'] },
  (text) => expect(readPasted(text).size).toBeGreaterThan(0),
)

fuzz(
  'front matter',
  { pieces: '[ ] { : &a *a | ? --- #', begins: ['a: ', ''], chars: 19_000 },
  (text) => expect(parseFrontMatter({ text: `---\n${text}\n---\n` }).fields).toBeTypeOf('object'),
)

fuzz(
  'rule text',
  {
    pieces: '( ) [ ] { } ; // @id( && ! == like * context.path if :: ,',
    begins: ['', 'forbid (principal, action == Action::"read", resource) when { '],
  },
  async (text) => {
    const line = await loadRules(`${text} };`).then(
      () => 1,
      (error) => (error instanceof RuleError ? error.line : Promise.reject(error)),
    )
    expect(line).toBeGreaterThanOrEqual(1)
  },
)

const { effect } = await decider('')

fuzz(
  'a shell command',
  {
    pieces: "$( ) ` ' ${ { } , ; && | < <<E > * [ ../ = sh -c cd env",
    begins: ['', 'ls ', 'git ', 'sed ', 'find . '],
    chars: 99_000,
  },
  async (text) => expect(await effect(`shell ${text}`)).toMatch(/^(allow|ask|deny)$/),
)

const printing = (text) => ({ read: async () => text })

fuzz(
  'git’s status',
  { pieces: '\0? \0u \0# branch.head N... 000000 constructor' },
  async (text) => {
    const { entries } = await readStatus(printing(text))
    expect(entries.length).toBeLessThanOrEqual(text.match(/\0[1u?]/g)?.length ?? 0)
  },
)

fuzz('git’s log', { pieces: '1e999 abc123' }, async (text) => {
  const commits = await readLog(printing(text), 0)
  expect(commits.every(({ at }) => !Number.isNaN(at))).toBe(true)
})

fuzz('git’s diff', { pieces: '\n@@ \ndiff --git + Binary files' }, (text) =>
  expect(patchIn(text).patch).toMatch(/^(@@ |$)/),
)

fuzz(
  'conflict markers',
  {
    pieces: '<<<<<<<\n =======\n >>>>>>>\n |||||||\n < =',
    begins: ['', '<<<<<<< a\nx\n=======\n'],
  },
  (text) => {
    const marked = readMarkers(text, 7)
    if (marked?.hunks.length === 0) expect(resolved(marked, [], {}) === text).toBe(true)
  },
)
