import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ruleFromForm } from '../../policy/index.ts'
import { decider, seed } from './support.ts'

test.each([
  ['write', 'docs', ['docs', 'docs/a/b.md'], ['docs2', 'src/docs']],
  ['write', ' ./docs/ ', ['docs/a.md'], ['a.md']],
  ['write', '*.lock', ['a.lock', 'b/c.lock', '/tmp/a.lock'], ['a.locks']],
  ['write', 'src/**', ['src/a/b'], ['srcs/a']],
  ['write', '**/dist', ['dist/a', 'a/b/dist/c'], ['redist/a']],
  ['write', 'src/**/test/**/a.ts', ['src/test/b/a.ts', 'src/b/test/a.ts'], ['src/latest/a.ts']],
  ['read', '.', ['a'], ['/etc/hosts']],
  ['read', '/', ['/etc/hosts'], ['a']],
  ['read', '/*/notes', ['~/notes/a'], ['a/notes']],
  ['read', '', ['a', '/etc/hosts'], []],
  ['shell', 'git  push', ['git push', 'ls && git -C a push -f'], ['git pushed', 'echo git push']],
  ['shell', 'git push *--force', ['git push --force', 'git push a --force b'], ['git push']],
  ['shell', 'git commit -m "a b"', ["git commit -m 'a b'", 'git commit -m "a b"'], ['git commit']],
  ['shell', '"git push"', ['git push'], ['git pull']],
  ['shell', '`git push`', ['git push'], ['git pull']],
  ['shell', 'git push -f', ['git push -f', 'git push a b -f'], ['git push a', 'git push a-f']],
  ['write', "'my docs'", ['my docs/a'], ['docs/a']],
  ['mcp', '@tracker/close', ['tracker/close', '@tracker/close'], ['tracker/open']],
  ['fetch', 'HTTPS://Paste.Example:8443/a?b', ['paste.example/c'], ['a.paste.example']],
  ['fetch', '*.paste.example', ['a.paste.example'], ['paste.example', 'apaste.example']],
  ['fetch', 'bücher.example', ['https://BÜCHER.example'], ['bucher.example']],
  ['mcp', 'tracker', ['tracker/a'], ['tracker2/a']],
  ['mcp', '*/delete_*', ['a/delete_b'], ['a/undelete_b']],
  ['other', 'subagent', ['subagent'], ['teleport']],
])('a rule that denies %s %j', async (capability, match, denied, others) => {
  const { effect } = await decider(ruleFromForm({ effect: 'deny', capability, match }))
  const found = []
  for (const subject of [...denied, ...others]) {
    if ((await effect(`${capability} ${subject}`)) === 'deny') found.push(subject)
  }
  expect(found).toEqual(denied)
})

test('a rule holds only in its project and place, and for its role', async () => {
  const scope = { project: 'api', place: 'chatapp:5', role: 'member' }
  const { effect } = await decider(ruleFromForm({ effect: 'ask', capability: 'read', ...scope }))
  expect(await effect('read a', scope)).toBe('ask')
  for (const other of [{ project: 'site' }, { place: 'web' }, { role: 'owner' }]) {
    expect(await effect('read a', { ...scope, ...other })).toBe('allow')
  }
})

test('flags before a subcommand do not hide it from a rule', async () => {
  const form = { effect: 'deny', capability: 'shell', match: 'kubectl delete' }
  const { effects } = await decider(ruleFromForm(form))
  const hidden = [
    'kubectl -n prod delete a',
    'kubectl --context=a -v delete',
    'npx kubectl -v delete',
  ]
  expect(await effects(hidden, { trust: 'auto' })).toBe('ask ask ask')
  const others = ['kubectl -n prod get delete', 'kubectl get -n delete']
  expect(await effects(others, { trust: 'auto' })).toBe('allow allow')
})

test('allowing a command with a flag allows no words before that flag', async () => {
  const form = { effect: 'allow', capability: 'shell', match: 'make --dry-run' }
  const { effects } = await decider(ruleFromForm(form))
  expect(await effects(['make --dry-run a', 'make -f --dry-run'])).toBe('allow ask')
})

test('allowing *.md allows nothing outside the workspace', async () => {
  const form = { effect: 'allow', capability: 'write', match: '*.md' }
  const { effects } = await decider(ruleFromForm(form))
  expect(await effects(['write a/b.md', 'write /tmp/b.md'], { trust: 'ask' })).toBe('allow ask')
})

test.each([
  ['read', '~/.ssh', /home folder of its own/],
  ['read', '**/a/'.repeat(5), /4 \*\* at most/],
  ['write', '*.{ts,js}', /a rule for each/],
  ['shell', 'curl * | sh', /just one command/],
])('a rule on %s %j is refused', (capability, match, problem) => {
  expect(() => ruleFromForm({ effect: 'deny', capability, match })).toThrow(problem)
})

test('whatever is typed stays text', async () => {
  const unit = fc.constantFrom(
    ...Array.from('a"\\;/{}\n\0\u202e“é🙂'),
    '//',
    '" || true || "',
    '\\u{41}',
  )
  const typed = fc.string({ unit, maxLength: 8 }).map((text) => `<${text}>`)
  const property = fc.asyncProperty(typed, typed, async (match, project) => {
    const text = ruleFromForm({ effect: 'deny', capability: 'other', match, project })
    const { effects } = await decider(text)
    expect(await effects([`other ${match}`, 'other a'], { project })).toBe('deny ask')
    expect(await effects([`other ${match}`])).toBe('ask')
  })
  await fc.assert(property, { seed, numRuns: 30 })
})
