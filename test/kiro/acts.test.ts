// What a call is taken to do. Policy decides on this, so a doubt must come out as `unclear`.
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readAct } from '../../gateway/agent/acts.ts'
import { askPermission } from '../../gateway/agent/permission.ts'
import { actOf } from '../../plugins/kiro/v3/acts.ts'

const UNCLEAR = { capability: 'other', name: expect.stringMatching(/^unclear: /) }
const reads = (...paths) => ({ capability: 'read', paths })
const writes = (...paths) => ({ capability: 'write', paths })
const ls = { capability: 'shell', command: 'ls' }

test.for([
  ['execute', { command: 'ls', description: 'rm -rf', timeout: 5 }, ls],
  ['execute', { command: 'ls', cwd: '/w' }, ls],
  ['execute', { command: 'ls', cwd: '/w/src' }, { ...ls, folder: 'src' }],
  ['execute', { command: 'ls', cwd: '/w2' }, { ...ls, folder: '/w2' }],
  ['execute', { command: 'ls', cwd: '~' }, UNCLEAR],
  ['execute', { command: 'ls', env: { PATH: '.' } }, UNCLEAR],
  ['execute', { command: 'ls', cwd: 'a', args: ['b'] }, UNCLEAR],
  ['execute', { description: 'ls' }, UNCLEAR],
  ['read', { path: '/w/a', offset: null }, reads('a')],
  ['read', { operations: [{ path: 'a' }, { image_paths: ['/etc/b'] }] }, reads('a', '/etc/b')],
  ['read', { path: '~/.ssh/id' }, UNCLEAR],
  ['read', { paths: ['a', '*.env'] }, UNCLEAR],
  ['read', { path: 'file:///etc/passwd' }, UNCLEAR],
  ['read', {}, UNCLEAR],
  ['search', { path: '.', include: '**/*.ts' }, { ...reads('.'), search: true }],
  ['search', { path: '.', include: '*' }, UNCLEAR],
  ['search', { path: '.', no_ignore: true }, UNCLEAR],
  ['edit', { command: 'create', path: 'a' }, writes('a')],
  ['delete', { targetFile: '/w/a', explanation: 'b' }, writes('a')],
  ['move', { source: 'a', destination: '../b' }, writes('a', '../b')],
  ['move', { source: 'a', into: 'b' }, UNCLEAR],
  ['fetch', { url: 'https://a.test/' }, { capability: 'fetch', url: 'https://a.test/' }],
  ['fetch', { query: 'a' }, { capability: 'fetch' }],
  ['fetch', { url: 'a.test', query: 'a' }, UNCLEAR],
  ['other', { command: 'ls', path: 'a' }, UNCLEAR],
])('plain ACP: %s %j', ([kind, input, act]) => {
  expect(readAct({ kind, input, paths: [] }, '/w')).toEqual(act)
})

test.for([
  ['shell', 'ls', 'execute', { command: 'ls', run_in_background: false }, ls],
  ['shell', 'ls', 'execute', { command: 'rm a' }, UNCLEAR],
  ['shell', 'ls', 'other', {}, UNCLEAR],
  ['fs_read', 'a', 'read', { path: '/w/a' }, reads('a')],
  ['fs_read', '.env', 'read', { path: '/w/a' }, reads('a', '.env')],
  ['fs_read', '.', 'search', { query: 'key' }, { ...reads('.'), search: true }],
  ['fs_read', 'a', 'edit', { path: 'a' }, UNCLEAR],
  ['fs_write', 'a', 'read', { path: 'a' }, UNCLEAR],
  ['web_fetch', 'a.test', 'fetch', { url: 'https://b.test/' }, UNCLEAR],
  ['web_search', '*', 'other', { query: 'a' }, { capability: 'fetch' }],
  [
    'mcp',
    'postern/send_file',
    'other',
    {},
    { capability: 'mcp', server: 'postern', tool: 'send_file' },
  ],
  ['mcp', 'postern/send_file/x', 'other', {}, UNCLEAR],
  ['subagent', 'a', 'other', { contextFiles: [] }, { capability: 'other', name: 'subagent' }],
  [
    'subagent',
    'a',
    'other',
    { contextFiles: [{ path: '.env' }] },
    { capability: 'other', name: 'subagent with files' },
  ],
  ['power', 'a', 'other', {}, { capability: 'other', name: 'power' }],
  ['all', 'ls', 'execute', { command: 'ls' }, UNCLEAR],
])('Kiro: %s for %s, as %s %j', ([capability, resource, kind, input, act]) => {
  const call = { kind, input, paths: input.path ? [input.path] : [] }
  expect(actOf({ consent: { capability, resource } }, call, '/w')).toEqual(act)
})

test('the agent’s own "always" is never offered or sent, whatever the answer', () => {
  const kinds = ['allow_once', 'allow_always', 'reject_once', 'reject_always']
  const tool = { id: 't', title: 'Read the manual', kind: 'execute', command: 'ls' }
  const choices = fc.constantFrom('allow', 'deny', 'always', 'allow_always', undefined)
  const property = fc.property(fc.shuffledSubarray(kinds), choices, (offered, choice) => {
    const options = offered.map((kind) => ({ kind, optionId: kind }))
    const asking = askPermission({ options }, tool, '/w')
    const { question } = asking
    const canAllow = offered.includes('allow_once')
    expect(question.choices.map(({ id }) => id)).toEqual(canAllow ? ['allow', 'deny'] : ['deny'])
    expect(question).toMatchObject({ title: 'Run a command', act: ls })
    const { optionId } = asking.reply(choice && { choice }).outcome
    if (choice === 'allow' && canAllow) expect(optionId).toBe('allow_once')
    else expect([undefined, 'reject_once']).toContain(optionId)
  })
  return fc.assert(property, { seed: 5 })
})
