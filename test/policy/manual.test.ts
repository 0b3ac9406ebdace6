// docs/rules.md says what the rules do.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { bundledRules } from '../../policy/index.ts'
import { usageOf } from '../../policy/shell/programs.ts'
import { ROOT } from '../support/gateway.ts'
import { decider, project } from './support.ts'

const page = readFileSync(join(ROOT, 'docs/rules.md'), 'utf8')
const section = (title) => page.split(/^#+ /m).find((text) => text.startsWith(title))
const found = (text, pattern) => Array.from(text.matchAll(pattern), ([, first]) => first)

test('each example does what is said of it', async () => {
  const examples = found(page, /```cedar\n([^`]*)```/g).join('\n')
  const { decision } = await decider(examples)
  const cases = [
    ['deny no-push', '/usr/bin/git -C src push'],
    ['deny no-push', "sudo sh -c 'git push'"],
    ['allow tests', 'npm test -- a'],
    ['allow documentation', 'fetch docs.python.org/3'],
    ['ask migrations', 'write db/migrations/1.sql', { project: 'api' }],
    ['allow test-settings', 'read .env.test'],
    ['allow look-ups', 'mcp tracker/get_issue', { role: 'member' }],
    ['deny members-in-groups', 'mcp tracker/get_issue', { role: 'member', private: false }],
  ]
  const tried = new Set()
  for (const [expected, call, more] of cases) {
    const { effect, rule } = await decision(call, more)
    expect(`${effect} ${rule}`, call).toBe(expected)
    tried.add(rule)
  }
  expect([...tried]).toEqual(found(examples, /@id\("(.*)"\)/g))
})

test('it lists every attribute and every bundled rule', () => {
  const schema = readFileSync(join(ROOT, 'policy/rules/schema.cedarschema'), 'utf8')
  expect(new Set(found(section('What a rule can test'), /^\|[^|]*\| `(\w+)`/gm))).toEqual(
    new Set(found(schema, /(\w+): (?:String|Bool|Set)/g)),
  )
  expect(found(section('Bundled rules'), /^\| `([\w-]+)`/gm)).toEqual(
    bundledRules.flatMap(({ text }) => found(text, /@id\("(.*)"\)/g)),
  )
})

test('its commands are decided as it says', async () => {
  const { files, remove } = project()
  onTestFinished(remove)
  const { effect } = await decider('', files)
  const rows = [...section('How commands').matchAll(/^\| `(.*?)` +\| (\w+) +\| (\w+)/gm)]
  expect(rows.length).toBeGreaterThan(5)
  for (const [, command, ...expected] of rows) {
    const effects = [await effect(command), await effect(command, { trust: 'auto' })]
    expect(effects, command).toEqual(expected)
  }
})

test('the programs that it says only read are known to', () => {
  const lists = found(section('Commands that only'), /^- (?:Files|Folders|Text): `(.*?)`/gm)
  expect(lists).toHaveLength(3)
  for (const name of lists.join(' ').split(' ')) {
    expect(usageOf(name, name === 'cd' ? ['src'] : [], false).readOnly, name).toBe(true)
  }
})
