import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { hideSecrets, restoreSecrets } from '../../plugins/kiro/mcp/hidden.ts'
import { readPasted } from '../../plugins/kiro/mcp/paste.ts'

const ENTRY = { command: 'npx', args: ['-y', '@acme/server-memory@1.2'], env: { PORT: '80' } }
const BODY = JSON.stringify(ENTRY, null, 2)
const read = (text, name?) => Object.fromEntries(readPasted(text, name))

test('every shape that READMEs give, however it was copied, is the same server', async () => {
  const shapes = [
    `{"mcpServers": {"memory": ${BODY}}}`,
    `{"inputs": [], "servers": {"memory": ${BODY}}}`,
    `{"editor.tabSize": 2, "mcp": {"servers": {"memory": ${BODY}}}}`,
    `"mcpServers": {"memory": ${BODY}}`,
    `{"memory": ${BODY}}`,
    `"memory": ${BODY},`,
    BODY,
    '{"command": "npx -y \'@acme/server-memory@1.2\'", "env": {"PORT": 80}}',
  ]
  const changes = [
    (text) => text.replace('"80"', '"80", /* a port */'),
    (text) => `// Add this\n${text}`,
    (text) => `\`\`\`json\n${text}\n\`\`\`\n`,
    (text) => text.replace(/"(.*?)"/g, '“$1”'),
    (text) => text.replaceAll('  ', '\u00a0\u00a0'),
    (text) => text.replaceAll('\n', '\r\n'),
    (text) => `\uFEFF${text}`,
  ]
  const same = fc.property(fc.constantFrom(...shapes), fc.subarray(changes), (shape, chosen) => {
    expect(read(chosen.reduce((text, change) => change(text), shape))).toEqual({ memory: ENTRY })
  })
  await fc.assert(same, { seed: 8, numRuns: 400 })
})

test('names are made fit for a rule, and values are left as they are', () => {
  expect(read('https://mcp.wiki.example/sse')).toEqual({
    wiki: { url: 'https://mcp.wiki.example/sse' },
  })
  expect(read('{"Café MCP/*": {"serverUrl": "http://a.example", "note": "“x”"}}')).toEqual({
    'Cafe-MCP': { url: 'http://a.example', note: '“x”' },
  })
  expect(read('{"command": "/opt/My Tools/run"}', 'a').a).toEqual({ command: '/opt/My Tools/run' })
})

test.for([
  ['{\r\n "a": {"command": "x"\r\n  "args": []}}', 'comma expected at line 3, column 3'],
  ['"a": {"command" "x"}', 'colon expected at line 1, column 17'],
  ['', 'holds no server'],
  ['[]', 'must hold one JSON object'],
  ['{"mcpServers": {"a": {}}}', 'The server a needs a "command" or a "url"'],
  ['{"a": {"command": "x", "args": "y"}}', 'The server a has a wrong "args"'],
  ['{"a": {"url": "file:///x"}}', 'expected an http or https address'],
  ['{"postern": {"command": "x"}}', 'Postern’s own'],
  ['{"a b": {"command": "x"}, "a/b": {"command": "x"}}', 'Two servers are called a-b'],
  [`{"a":${'['.repeat(100_000)}`, 'nested too deeply'],
])('a bad paste is refused with its cause: %#', ([text, cause]) => {
  expect(() => readPasted(text)).toThrow(cause)
})

test('a hidden secret is kept under its own name alone', () => {
  const stored = { headers: { Key: 'secret' }, oauth: { clientId: 'a', clientSecret: 'secret' } }
  const shown = hideSecrets(stored)
  expect(JSON.stringify(shown)).not.toContain('secret')
  expect(restoreSecrets(shown, stored)).toEqual(stored)
  const renamed = { headers: { Other: shown.headers.Key } }
  expect(() => restoreSecrets(renamed, stored)).toThrow('whole value of Other')
})

test('whatever is hidden in arguments comes back from an edit that leaves them alone', async () => {
  const pieces = ['--token', 'KEY=', 'pg://a:', '@', 'b', '&', ' ', '${A}', '1'.repeat(20), '"']
  const arg = fc.array(fc.constantFrom(...pieces), { maxLength: 4 }).map((each) => each.join(''))
  const property = fc.property(fc.array(arg), (args) => {
    expect(restoreSecrets(hideSecrets({ args }), { args })).toEqual({ args })
  })
  await fc.assert(property, { seed: 8, numRuns: 2000 })
})
