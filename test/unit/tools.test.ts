import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { causeIn } from '../../plugins/tools/failure.ts'
import { writeLaunchers } from '../../plugins/tools/launchers.ts'
import { parseTool } from '../../plugins/tools/names.ts'
import { scratch } from '../support/gateway.ts'

test.for([
  [' Node ', 'node', 'latest'],
  ['node@v22.1.0', 'node', '22.1.0'],
  ['java@temurin-21.0.2+13', 'java', 'temurin-21.0.2+13'],
  ['Npm:@scope/name@1', 'npm:@scope/name', '1'],
  ['github:BurntSushi/ripgrep', 'github:BurntSushi/ripgrep', 'latest'],
  ['apt: Libstdc++6', 'apt:libstdc++6', 'latest'],
  ['apt:g++', 'apt:g++', 'latest'],
])('%j is a tool', ([typed, name, wanted]) => {
  expect(parseTool(typed)).toEqual({ name, wanted })
})

test.for([
  ...'|-h|a b|node@|node@path:/x|x[postinstall=id]|npm:../x|a/../b'.split('|'),
  ...['-y', 'git-', 'lib*', '~i', './x.deb', 'x=1', 'x/sid', 'x:i386', 'aa\nbb', ''].map(
    (name) => `apt:${name}`,
  ),
])('%j is refused', (typed) => {
  expect(() => parseTool(typed)).toThrow(/one (tool|Debian package)/)
})

test('a launcher hands on any text as it is, and goes with its tool', async () => {
  const folder = join(scratch(), 'tools/bin')
  const text = fc.string({ unit: fc.constantFrom(...`'"$\`\\ \n;ä*a`.split('')) })
  const passes = fc.asyncProperty(text, async (value) => {
    await writeLaunchers(folder, [{ programs: ['/bin/sh'], env: { TOOL_HOME: value } }])
    const args = ['-c', 'printf %s "$TOOL_HOME|$0"', value]
    expect(String(spawnSync(join(folder, 'sh'), args).stdout)).toBe(`${value}|${value}`)
  })
  await fc.assert(passes, { seed: 8, numRuns: 30 })
  await writeLaunchers(folder, [])
  expect(readdirSync(folder)).toEqual([])
})

test('a rate limit is not taken for a blocked host', () => {
  const said =
    'HTTP status client error (403 rate limit exceeded) for url (https://api.github.com/x)'
  expect(causeIn(`mise WARN  retrying\nmise ERROR ${said}\nmise ERROR Run with --verbose`)).toBe(
    said,
  )
})
