import { describe, expect, test } from 'vitest'
import { loadRules } from '../../policy/index.ts'
import { decider, rule } from './support.ts'

const GOOD = `// Café; "rules"\n@id("first") @reason("Déjà vu; // 🙂") ${rule('deny', 'read', 'context.path == "é"')}\n`
const head = (action) => `forbid (principal, action == Action::"${action}", resource)`
const when = (condition, action = 'read') => `${head(action)}\nwhen { ${condition} };`

describe('a bad rule is refused with its line', () => {
  test.each([
    ['deny (principal, action, resource);', 3, /deny/],
    [`${head('read')}\nwhen { context.inside }`, 4, /end of input/],
    [`${head('read')}\nwhen { context.inside }\n${head('write')};`, 5, /unexpected token/],
    [when('context.path = "a"'), 4, /'=='/],
    [when('context.path == "a'), 4, /invalid token/],
    [when('context.path == “a”'), 4, /straight double quotes/],
    [when("context.path == 'a'"), 4, /straight double quotes/],
    [when('context.path == "ééééééééééééé" &&\ncontext.paht == "a"'), 5, /`paht`/],
    [when('context.command == "ls"'), 4, /`command`/],
    ['forbid (principal, action, resource)\nwhen { context.path == "a" };', 4, /`path`/],
    [when('context.inside == "yes"'), 4, /Bool.*String/],
    [`${head('run')};`, 3, /run/],
    ['forbid (principal == User::"a", action, resource);', 3, /User/],
    ['forbid (principal == ?principal, action, resource);', 3, /template/],
    [when('false'), 3, /impossible/],
    [`@id("first") ${head('read')};`, 3, /already has the id "first"/],
    [`@id("secrets") ${head('read')};`, 3, /already has the id "secrets"/],
    [`@aks ${head('read')};`, 3, /@aks is not one of/],
    [`@ask("Why?") ${head('read')};`, 3, /@ask takes no text/],
    ['@ask permit (principal, action, resource);', 3, /@ask belongs on a forbid/],
    [`@waives("secrets") ${head('read')};`, 3, /@waives belongs on a permit/],
    ['@waives("first") permit (principal, action, resource);', 3, /@waives takes one of secrets/],
    [when('context.role == "admin"'), 4, /one of owner, approver, member, and not "admin"/],
    [when('["auto",\n"full"].contains(context.trust)'), 5, /not "full"/],
    [when('context.name == "Dockerfile"'), 4, /write "dockerfile"/],
    [when('context.parts.containsAny(["a", "b/c"])'), 4, /"b\/c" is more than one name/],
    [when('context.path like "./src/*"'), 4, /No path looks like/],
    [when('context.path like "~/.ssh/*"'), 4, /No path looks like/],
    [when('context.path == "src/"'), 4, /No path looks like/],
    [when('context.host == "https://a.example"', 'fetch'), 4, /No host looks like/],
  ])('%j', async (bad, line, problem) => {
    const error = await loadRules(GOOD + bad).catch((thrown) => thrown)
    expect(error.message).toMatch(new RegExp(`^Line ${line}: .*${problem.source}`))
  })

  test.each([
    when('context.name == "WebSearch"', 'other'),
    when('context.path == "Dockerfile" || context.path == "/" || context.path == "."'),
    when('context.role like "*er" // context.role == "admin"\n'),
    when('context.command == "context.role == \\"admin\\""', 'shell'),
  ])('but not %j', async (good) => {
    await expect(loadRules(GOOD + good)).resolves.toBeDefined()
  })
})

describe('a file as people save it', () => {
  const text = `${GOOD}\n${when('context.path == "b"')}\n`
  test.each([
    ['a byte-order mark', `\uFEFF${text}`],
    ['a mark in the middle, as from joining files', text.replace('\n\n', '\n\n\uFEFF')],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['no last new line', text.trimEnd()],
    ['tabs and spaces at the ends', text.replaceAll('\n', ' \t\n\t')],
    ['no-break spaces from a web page', text.replaceAll(', ', ',\u00a0')],
    ['accents as a Mac writes them', text.normalize('NFD')],
    ['a comment in another encoding', text.replace('Café', 'Caf\uFFFD')],
    ['a line separator in a comment', text.replace('Café', 'Ca\u2028fé')],
  ])('with %s means the same', async (_, saved) => {
    const { decision } = await decider(saved)
    const decisions = await Promise.all(['é', 'b', 'c'].map((path) => decision(`read ${path}`)))
    expect(decisions.map((one) => one.rule)).toEqual(['first', 'line-4', 'reads'])
  })

  test.each([
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le'), 1],
    ['UTF-16 without a mark', Buffer.from(text, 'utf16le').swap16(), 1],
    ['Latin-1', Buffer.from(when('context.path == "é"'), 'latin1'), 2],
  ])('in %s is refused, and not misread', async (_, bytes, line) => {
    await expect(loadRules(bytes.toString())).rejects.toThrow(
      `Line ${line}: The file is not in UTF-8`,
    )
  })
})

describe('limits', () => {
  const repeat = (count, each, joint) =>
    Array.from({ length: count }, (_, n) => each(n)).join(joint)
  const nested = (depth) => when(`${'('.repeat(depth)}context.path == "7"${')'.repeat(depth)}`)
  const chain = (count) => when(repeat(count, (n) => `context.path == "${n}"`, ' || '))
  const rules = (count) => repeat(count, (n) => when(`context.path == "${n}"`), '\n')
  const list = (count) => when(`[${repeat(count, (n) => `"${n}"`, ',')}].contains(context.path)`)
  const branches = (count) => when(`${'if false then false else '.repeat(count)}context.inside`)
  const sum = (count) => when(`${'1 + '.repeat(count)}1 > 0`)
  const clauses = (count) => `${head('read')}${' when { true }'.repeat(count)};`

  test.each([
    ['brackets', nested, 15, 16, /nest more than 16 deep/],
    ['alternatives', chain, 100, 101, /over 200 operators/],
    ['branches', branches, 198, 199, /over 200 operators/],
    ['sums', sum, 199, 200, /over 200 operators/],
    ['clauses', clauses, 200, 201, /over 200 operators/],
    ['rules', rules, 1000, 1001, /^Line 2001: There are more than 1000 rules/],
    ['a list', list, 5000, 40_000, /longer than 256 KiB/],
  ])(
    '%s work up to the limit, and are refused past it',
    async (_, make, most, tooMany, problem) => {
      await expect(loadRules(make(tooMany))).rejects.toThrow(problem)
      const { effect } = await decider(make(most))
      expect(await effect('read 7')).toBe('deny')
      expect(await effect('shell $X', { trust: 'auto' })).toBe('ask')
    },
  )

  test.each(['!', '1 < ', 'a::', 'f()', '1 in ', '"a" like ', 'a has ', 'a is '])(
    'a long run of %j is refused, and Cedar survives it',
    async (piece) => {
      await expect(loadRules(when(`${piece.repeat(10_000)}a`))).rejects.toThrow(/^Line \d: /)
      expect(await (await decider(chain(10))).effect('read 7')).toBe('deny')
    },
  )
})
