import { cpSync, readdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bundledRules } from '../../policy/index.ts'
import { readRules } from '../../policy/rule-text.ts'
import { loadCedar } from '../../policy/wasm.ts'
import { Gateway, ROOT, scratch } from '../support/gateway.ts'

test.each(bundledRules)(
  '$name passes the validation that a user’s rules must',
  async ({ text }) => {
    expect(readRules(await loadCedar(), text)).toHaveLength(text.match(/^@id/gm).length)
  },
)

test('the bundle decides with no node_modules, and loads each engine only when it must', async () => {
  const copy = scratch()
  for (const path of ['package.json', 'bin/postern.js', 'dist/server']) {
    cpSync(join(ROOT, path), join(copy, path), { recursive: true })
  }
  const assets = join(copy, 'dist/server/policy')
  const engines = readdirSync(assets).filter((name) => name.endsWith('.wasm'))
  expect(engines).toEqual(['cedar_wasm_bg.wasm', 'tree-sitter-bash.wasm', 'web-tree-sitter.wasm'])
  for (const name of engines) renameSync(join(assets, name), join(copy, name))
  const putBack = (name) => renameSync(join(copy, name), join(assets, name))

  const gateway = new Gateway({ env: { POSTERN_TRUST: 'edits' } })
  gateway.launcher = [process.execPath, join(copy, 'bin/postern.js')]
  await gateway.start()
  const decide = async (call) => (await gateway.cli('policy', 'test', call)).stdout

  expect(await decide('read a')).toMatch(/^deny.*cedar_wasm_bg/)
  putBack(engines[0])
  await gateway.crashAndRestart()
  expect(await decide('read a')).toMatch(/^allow.*reads/)
  engines.slice(1).forEach(putBack)
  expect(await decide('ls | wc -l')).toMatch(/^allow.*read-only-commands/)
})
