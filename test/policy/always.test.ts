import { afterAll, expect, test } from 'vitest'
import { groups, USER_RULES } from './commands.ts'
import { decider, project } from './support.ts'

const { files, folder, gate, remove } = project()
afterAll(remove)

const grants = []
const { decision, effect, effects } = await decider('', files, grants)

/** Accepts the offer for a call, in place of any earlier one. Gives what it said it covers. */
async function always(call, more) {
  grants.length = 0
  const { offer = [] } = await decision(call, more)
  const stored = JSON.parse(JSON.stringify(offer))
  grants.push(...stored.map((cover, at) => ({ id: `grant-${at}`, cover })))
  return offer.map(({ words }) => words)
}

async function expectAllAsk(calls, more) {
  for (const call of calls) expect(await effect(call, more), call).toBe('ask')
}

test('whatever is offered is enough for that call, and is never offered past a rule', async () => {
  let offers = 0
  for (const { commands, expected } of groups) {
    for (const command of commands.filter(({ length }) => length < 100)) {
      const call = `shell ${command.replaceAll('<workspace>', folder)}`
      if (!(await always(call, { trust: 'ask' })).length) continue
      offers++
      expect(expected, command).not.toMatch(/^ask ask/)
      expect(await effect(call, { trust: 'ask' }), command).toBe('allow')
    }
  }
  expect(offers).toBeGreaterThan(200)
})

test('is not offered for a shell, a wrapper, inline code, a redirection or a glob', async () => {
  const unclear = groups.find(({ name }) => name === 'not fully understood').commands
  for (const command of [...unclear, 'npx vitest', 'make > out', 'rm src/*.ts']) {
    expect(await always(`shell ${command}`), command).toEqual([])
  }
})

test('is not offered for a secret, an unknown tool, or more than five things', async () => {
  for (const call of ['read .env', 'write .git/config', 'other teleport', 'a; b; c; d; e; f']) {
    expect(await always(call), call).toEqual([])
  }
})

test('covers a task with any arguments, and nothing that is joined to it', async () => {
  expect(await always('cd src && npm test -- a | tail')).toEqual(['“npm test” with any arguments'])
  expect(await decision('npm test b')).toMatchObject({ effect: 'allow', rule: 'grant-0' })
  await expectAllAsk(['npm tests', 'npm install', "'npm test'", './npm test', 'npm test; make'])
  await expectAllAsk(['npm test > out', 'npm test $(x)', 'X=1 npm test', 'sudo npm test'])
  await expectAllAsk(['cd .. && npm test', 'npm test .env'])
})

test('covers any other command exactly, and what it touches outside the workspace', async () => {
  expect(await always("rm 'a b' && touch ../outside/new")).toEqual([
    "exactly the command “rm 'a b'”",
    'exactly the command “touch ../outside/new”',
    `changing the file “${gate}/outside/new”`,
  ])
  expect(await effects(['rm "a b"', 'rm a b', "rm 'a b' c"])).toBe('allow ask ask')
})

test('covers the file that a link leads to, and only what was asked of it', async () => {
  const words = await always('read links/out/notes.txt')
  expect(words).toEqual([`reading the file “${gate}/outside/notes.txt”`])
  expect(await effect('read ../outside/notes.txt')).toBe('allow')
  await expectAllAsk(['read ../outside/notes.txt.old', 'write ../outside/notes.txt'])
})

test('covers what is in a folder, but for its secrets', async () => {
  expect(await always('read ../outside')).toEqual([`reading everything in “${gate}/outside”`])
  expect(await effect('read ../outside/a/b')).toBe('allow')
  await expectAllAsk(['read ../outside2/a', 'read ../outside/../home', 'read ../outside/.env'])
})

test('covers one host', async () => {
  expect(await always('fetch docs.example/a')).toEqual(['fetching any address at docs.example'])
  expect(await effect('fetch http://DOCS.example/b')).toBe('allow')
  await expectAllAsk(['fetch a.docs.example', 'fetch', 'curl https://docs.example'])
})

test('covers one tool of one server', async () => {
  expect(await always('mcp tracker/search')).toEqual([
    'the tool “search” of the MCP server “tracker”, with any arguments',
  ])
  expect(await effects(['mcp tracker/search', 'mcp tracker/delete', 'mcp wiki/search'])).toBe(
    'allow ask ask',
  )
})

test('never beats a rule that is written later', async () => {
  expect(await always('git push')).toHaveLength(1)
  expect(await (await decider(USER_RULES, files, grants)).effect('git push')).toBe('deny')
  const asks = USER_RULES.replace('forbid', '@ask forbid')
  expect(await (await decider(asks, files, grants)).effect('git push')).toBe('ask')
})
