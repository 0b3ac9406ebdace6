import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { trustLevels } from '../../policy/contract.ts'
import { actFrom, decide, loadRules, noFiles } from '../../policy/index.ts'
import { Likeness } from '../../policy/likeness.ts'
import { loadCedar } from '../../policy/wasm.ts'
import { decider, rule, seed, situation } from './support.ts'

describe('levels of trust', async () => {
  const { effect } = await decider('')
  test.each([
    // ask, supervised, edits, auto
    ['read src/a.ts', 'allow allow allow allow'],
    ['read /workspace/src/a.ts', 'allow allow allow allow'],
    ['read .git/config', 'allow allow allow allow'],
    ['read .env.example', 'allow allow allow allow'],
    ['read /etc/hosts', 'ask ask ask allow'],
    ['read /workspace-2/a.ts', 'ask ask ask allow'],
    ['read ../a.ts', 'ask ask ask allow'],
    ['read .env', 'ask ask ask ask'],
    ['read deploy/Server.PEM', 'ask ask ask ask'],
    ['read ~/.aws/credentials', 'ask ask ask ask'],
    ['read ~/.local/share/kiro-cli/data.sqlite3', 'ask ask ask ask'],
    ['read /proc/1/environ', 'ask ask ask ask'],
    ['write src/a.ts', 'ask allow allow allow'],
    ['write .gitignore', 'ask allow allow allow'],
    ['write /tmp/a', 'ask ask ask allow'],
    ['write .kiro/specs/a/tasks.md', 'ask ask ask allow'],
    ['write .kiro/steering/a.md', 'ask ask ask ask'],
    ['write .env.local', 'ask ask ask ask'],
    ['write vendor/lib/.git/config', 'ask ask ask ask'],
    ['write ~/.bashrc', 'ask ask ask ask'],
    ['shell ls', 'ask allow allow allow'],
    ['shell npm test', 'ask ask ask allow'],
    ['fetch docs.example', 'ask ask ask allow'],
    ['fetch', 'ask ask ask allow'],
    ['fetch file:///etc/hosts', 'ask ask ask ask'],
    ['mcp tracker/search', 'ask ask ask allow'],
    ['other subagent', 'allow allow allow allow'],
    ['other teleport', 'ask ask ask ask'],
  ])('%s', async (call, expected) => {
    const effects = await Promise.all(trustLevels.map((trust) => effect(call, { trust })))
    expect(effects.join(' ')).toBe(expected)
  })
})

describe('which rule decides', () => {
  const docs = 'context.path like "docs/*"'
  const three = ['allow', 'ask', 'deny'].map((one) => `@id("${one}") ${rule(one, 'write', docs)}`)

  test.each([
    [[0], 'allow'],
    [[0, 1], 'ask'],
    [[1, 0], 'ask'],
    [[0, 2], 'deny'],
    [[1, 2], 'deny'],
    [[2, 1, 0], 'deny'],
    [[0, 1, 2], 'deny'],
  ])('deny beats ask, and ask beats allow, in any order: %j', async (order, effect) => {
    const { decision } = await decider(order.map((at) => three[at]).join('\n'))
    for (const trust of trustLevels) {
      expect(await decision('write docs/a.md', { trust })).toMatchObject({ effect, rule: effect })
    }
  })

  test('the strictest of several paths decides', async () => {
    const act = { capability: 'write', paths: ['a.ts', '.env', 'docs/a.md'] }
    const decision = await decide(await loadRules(three[2]), act, situation(), noFiles, [])
    expect(decision).toMatchObject({ effect: 'deny', rule: 'deny' })
  })

  test('a rule without an id is named by its line, and its reason is passed on', async () => {
    const { decision } = await decider(
      `// Ours\n\n@reason("Generated.")\n${rule('deny', 'write', docs)}`,
    )
    expect(await decision('write docs/a.md')).toEqual({
      effect: 'deny',
      rule: 'line-3',
      reason: 'The rule “line-3” denies changing “docs/a.md”: Generated.',
    })
  })

  test('a permit lifts a bundled ask only by naming it, and only where it matches', async () => {
    const permit = rule('allow', 'read', 'context.path == ".env"')
    expect(await (await decider(permit)).effect('read .env')).toBe('ask')
    const { effects } = await decider(`@waives("secrets") ${permit}`)
    expect(await effects(['read .env', 'read a/.env', 'write .env'])).toBe('allow ask ask')
  })

  test("no rule lets the agent's own settings be changed unasked", async () => {
    const { decision } = await decider(`@waives("kiro-folder") ${rule('allow', 'write', 'true')}`)
    const write = (path) => decision(`write ${path}`, { trust: 'auto' })
    for (const path of ['.kiro/hooks/a.json', '.KIRO/Hooks/a.json', '.kiro']) {
      expect(await write(path)).toMatchObject({ effect: 'ask', ownerOnly: true })
    }
    expect(await write('.kiro/steering/a.md')).toMatchObject({ effect: 'allow' })
  })

  test('a permit does not cover a command that is not understood', async () => {
    const { effects } = await decider(rule('allow', 'shell', 'true'))
    expect(await effects(['shell make', 'shell make $X', 'shell make > out'])).toBe('allow ask ask')
  })
})

describe('what a rule can test', () => {
  test('the host, however the address dresses it up', async () => {
    const { effect } = await decider(
      rule('allow', 'fetch', 'context.host == "docs.example"') +
        rule('deny', 'fetch', 'context.host like "*.paste.example" || context.host == "192.0.2.1"'),
    )
    const expected = {
      'https://docs.example/a?b': 'allow',
      'HTTP://DOCS.Example.:8080': 'allow',
      'https://docs.example.other.example': 'ask',
      'https://docs.example@other.example': 'ask',
      'https://other.example/docs.example': 'ask',
      'https://other.example\\@docs.example': 'ask',
      'https://dоcs.example': 'ask',
      'ftp://docs.example': 'ask',
      'https://docs.example@a.PASTE.example./': 'deny',
      'http://0xc0000201/': 'deny',
    }
    for (const [url, wanted] of Object.entries(expected)) {
      expect(await effect(`fetch ${url}`), url).toBe(wanted)
    }
  })

  test('an MCP server and its tool', async () => {
    const { effects } = await decider(
      rule('allow', 'mcp', 'context.server == "tracker"') +
        rule('deny', 'mcp', 'context.tool like "delete_*"'),
    )
    const calls = ['mcp tracker/search', 'mcp tracker/delete_all', 'mcp wiki/search']
    expect(await effects(calls)).toBe('allow deny ask')
  })

  test.each([
    ['project', 'api'],
    ['place', 'chatapp:-100'],
    ['role', 'member'],
    ['person', 'chatapp:8'],
    ['private', false],
  ])('the %s', async (name, value) => {
    const condition = `context.${name} == ${JSON.stringify(value)}`
    const { effect } = await decider(`forbid (principal, action, resource) when { ${condition} };`)
    for (const call of ['read a', 'write a', 'shell ls', 'fetch a.example', 'mcp a/b', 'other a']) {
      expect(await effect(call, { trust: 'auto' }), call).not.toBe('deny')
      expect(await effect(call, { trust: 'auto', [name]: value }), call).toBe('deny')
    }
  })

  test('a rule for others does not make an unclear command ask under auto', async () => {
    const push = 'context.role == "member" && context.program == "git"'
    const { effect } = await decider(rule('deny', 'shell', push))
    expect(await effect('shell $TOOL', { trust: 'auto' })).toBe('allow')
    expect(await effect('shell $TOOL', { trust: 'auto', role: 'member' })).toBe('ask')
  })

  test('a name, however its accents are encoded', async () => {
    const { effects } = await decider(rule('deny', 'read', 'context.path == "cafe\u0301"'))
    expect(await effects(['read caf\u00e9', 'read cafe\u0301'])).toBe('deny deny')
  })

  test('paths that share a remembered answer would get the same answer afresh', async () => {
    const name = fc.constantFrom('a', 'b', 'ab', 'A', 'a.b', '.env')
    const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'))
    const atom = fc.constantFrom(
      'context.path == "a/b"',
      '"ab" == context.path',
      'context.path like "a*b*b"',
      'context.name != "a"',
      'context.name like "*b"',
      '["a", "ab"].contains(context.name)',
      'context.parts.contains("b")',
      'context.parts.containsAll(["a", "b"])',
      'context.parts == ["a"]',
      '["a", "b"].containsAll(context.parts)',
      'context.name == context.path',
      '(if context.inside then context.path else "") like "b*"',
    )
    const condition = fc
      .tuple(atom, fc.constantFrom('&&', '||', '&& !'), atom)
      .map(([left, operator, right]) => `(${left}) ${operator} (${right})`)
    const paths = fc.array(path, { minLength: 20, maxLength: 20 })
    const property = fc.asyncProperty(condition, paths, async (when, some) => {
      const text = rule('deny', 'read', when)
      const [usual, afresh] = [await decider(text), await decider(text)]
      afresh.rules.likeness = Object.assign(new Likeness([]), { of: (one) => one })
      const calls = some.map((one) => `read ${one}`)
      expect(await usual.effects(calls)).toBe(await afresh.effects(calls))
    })
    await fc.assert(property, { seed, numRuns: 40 })
  })
})

describe('an error denies', () => {
  const overflow = '9223372036854775807 + (if context.inside then 1 else 0) > 0'

  test('though Cedar itself skips a forbid that fails, and answers allow', async () => {
    const answer = (await loadCedar()).isAuthorized({
      principal: { type: 'Agent', id: 'agent' },
      action: { type: 'Action', id: 'read' },
      resource: { type: 'Workspace', id: 'workspace' },
      context: { inside: true },
      entities: [],
      policies: { staticPolicies: rule('allow', 'read', 'true') + rule('deny', 'read', overflow) },
    })
    expect(answer.response.decision).toBe('allow')

    for (const effect of ['deny', 'ask', 'allow']) {
      const { decision } = await decider(`@id("sum") ${rule(effect, 'read', overflow)}`)
      const reason = expect.stringMatching(/could not be checked.*rule sum.*overflow/)
      // The second answer must not come from memory as a yes.
      for (const call of ['read a', 'read a', 'shell cat a']) {
        expect(await decision(call, { trust: 'auto' })).toEqual({ effect: 'deny', reason })
      }
    }
  })

  test('when an attribute is missing', async () => {
    const { effect } = await decider(rule('deny', 'read', 'context.person == "chatapp:8"'))
    expect(await effect('read a', { trust: 'auto', person: undefined })).toBe('deny')
  })

  test('when the files cannot be looked at', async () => {
    const files = { ...noFiles, resolve: () => Promise.reject(new Error('the disk is gone')) }
    const act = actFrom('read', 'a')
    expect(await decide(await loadRules(''), act, situation('auto'), files, [])).toEqual({
      effect: 'deny',
      reason: 'It could not be checked against the rules: the disk is gone.',
    })
  })
})
