import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../support/gateway.ts'
import { launches } from '../support/kiro.ts'
import { addServers, notes, serverIn, SERVERS, statusIn } from '../support/mcp.ts'
import { approvedChat } from './features.ts'
import { kiroChat } from './support.ts'

const SILENT = { command: 'sleep', args: ['600'], waitForReady: true }

test('a server is added, used, approved, edited, disabled and removed, and its key never shown', async () => {
  const { gateway, chat } = await kiroChat()
  const call = (method, body) => gateway.call(`${method} ${SERVERS}/notes`, body)
  await chat.ask('say before')
  await addServers(gateway, { notes: { ...notes(), autoApprove: ['whoami'], later: { x: 1 } } })
  expect(await statusIn(chat, /connected/)).toBe('notes: connected (1 tool)')
  expect((await chat.askAndAllow('tool notes/whoami')).text).toBe('You are ada')
  const file = join(launches(gateway.userHome)[0].env.KIRO_HOME, 'settings/mcp.json')
  expect(JSON.parse(readFileSync(file, 'utf8')).mcpServers).toEqual({
    notes: { ...notes(), later: { x: 1 } },
  })
  expect(await chat.command('/status')).not.toContain('mcp.json')

  const rules = async () => (await gateway.json('/api/policy')).text
  await gateway.json('/api/policy/rules', { effect: 'deny', capability: 'shell', match: 'rm' })
  const before = await rules()
  expect((await call('PATCH', { autoApprove: true })).servers[0].autoApprove).toBe(true)
  expect((await chat.ask('tool notes/whoami')).text).toBe('You are ada')
  expect(chat.cards()).toHaveLength(1)
  await call('PATCH', { autoApprove: false })
  expect(await rules()).toBe(before)

  const { entry, live } = await serverIn(gateway, 'notes', 'connected')
  expect(live.prompts).toMatchObject([{ name: 'summarise', title: 'Summarise a topic' }])
  const ask = (part, body) => gateway.json(`${SERVERS}/notes/${part}`, body)
  expect(await ask('prompt', { name: 'summarise', values: { topic: 'tea' } })).toEqual({
    text: 'Summarise my notes on tea',
  })
  await expect(ask('prompt', { name: 'summarise' })).rejects.toThrow('topic is required')
  expect((await ask('resource', { uri: 'notes://index' })).text).toBe(
    '<b>Two</b> notes\n\n[Not text: image/png]',
  )

  const edited = await call('PUT', { entry: { ...entry, env: { ...entry.env, MORE: '${GONE}' } } })
  expect(edited.servers[0]).toMatchObject({ unset: ['${GONE}'], entry: { later: { x: 1 } } })
  await statusIn(chat, /connected/)
  expect((await chat.askAndAllow('tool notes/whoami')).text).toBe('You are ada')
  await call('PATCH', { disabled: true, autoApprove: true })
  await statusIn(chat, /notes: disabled/)
  expect((await call('DELETE')).servers).toEqual([])
  expect(await rules()).toBe(before)
  await statusIn(chat, /no MCP servers/)
  expect(JSON.stringify([entry, edited, gateway.output, chat.events])).not.toContain('key-of-ada')
})

test('broken and silent servers hold up no chat, and a change reaches one that is at work', async () => {
  const { gateway, chat } = await kiroChat()
  await addServers(gateway, { notes: notes('wrong-secret'), gone: { command: 'gone' }, SILENT })
  await chat.send('hang')
  const said = await statusIn(chat, /notes: failed/)
  expect(said).toMatch(/SILENT: connecting\ngone: failed \(.*ENOENT/)
  expect(said).toContain('The key [secret] is not valid')
  expect(
    chat
      .items('reply')
      .at(-1)
      .picks.map(({ label }) => label),
  ).toContain('Reconnect notes')
  expect(JSON.stringify(await serverIn(gateway, 'notes', 'failed'))).not.toContain('wrong-secret')

  await gateway.call(`DELETE ${SERVERS}/SILENT`)
  await gateway.call(`PUT ${SERVERS}/notes`, { entry: notes() })
  await statusIn(chat, /notes: connected/)
  expect(await chat.command('/mcp reconnect Notes')).toContain('notes: connected')
  expect(await chat.command('/mcp reconnect other')).toMatch(/no server called other/)
  expect(launches(gateway.userHome)).toHaveLength(1)
})

test('a malformed mcp.json is named with its position and left alone, and the rest goes on', async () => {
  const broken = '{\n  "mcpServers": {\n    "a": {"command": "x" "args": []}\n  }\n}'
  const userHome = scratch({ '.kiro/settings/mcp.json': broken })
  const { gateway, chat } = await kiroChat({ userHome, knobs: { noMcpMethods: true } })
  await addServers(gateway, { notes: notes() })
  const problem = 'mcp.json cannot be read as JSON: comma expected at line 3, column 26.'
  expect((await gateway.json(SERVERS)).problems).toEqual([expect.stringContaining(problem)])
  expect(await statusIn(chat, /notes: connected/)).toContain(problem)
  expect(await chat.command('/mcp reconnect notes')).toMatch(/does not offer reconnecting/)

  const file = join(launches(userHome)[0].env.KIRO_HOME, 'settings/mcp.json')
  writeFileSync(file, broken)
  await addServers(gateway, { more: notes() })
  expect((await chat.ask('say hi')).text).toBe('hi')
  expect(await chat.command('/mcp')).toContain(`This chat’s ~/.kiro/settings/${problem}`)
  for (const each of [file, join(userHome, '.kiro/settings/mcp.json')]) {
    expect(readFileSync(each, 'utf8')).toBe(broken)
  }
})

test('a key inside an address or an argument is hidden, and an edit keeps it', async () => {
  const args = ['-c', 'echo "$@" >&2', 'sh', '--api-key', 'hush-one', 'pg://me:hush-two@db/x']
  const entries = {
    local: { command: 'sh', args: [...args, '--token', 'hush-three', 'MY_TOKEN=hush-four'] },
    far: { url: 'http://127.0.0.1:1/s/hush5678901234567890123/mcp?apiKey=hush-six&mode=all' },
  }
  const mcpServers = { theirs: { url: 'http://me:hush-seven@127.0.0.1:1/' } }
  const { gateway, chat } = await approvedChat({
    files: { '.kiro/settings/mcp.json': JSON.stringify({ mcpServers }) },
  })
  await addServers(gateway, entries)
  const said = await statusIn(chat, /^(?=.*local: failed)(?=.*theirs: failed)/s)
  const { servers } = await gateway.json(SERVERS)
  expect(said).toContain('--api-key [secret] pg://me:[secret]@db/x')
  expect(said).toMatch(/theirs: .*\[address\]/)
  expect(JSON.stringify([said, servers])).not.toContain('hush')
  const [far, local] = servers.map(({ entry }) => entry)
  expect(far.url).toBe('http://127.0.0.1:1/s/••••••••/mcp?apiKey=••••••••&mode=all')

  const edit = (name, entry) => gateway.call(`PUT ${SERVERS}/${name}`, { entry })
  const moved = await edit('far', { url: far.url.replace(':1/', ':2/') })
  expect(moved.error).toMatch(/type its hidden part again/)
  await edit('far', far)
  await edit('local', { ...local, args: local.args.toSpliced(3, 2) })
  await statusIn(chat, /local/)
  const file = join(launches(gateway.userHome)[0].env.KIRO_HOME, 'settings/mcp.json')
  expect(JSON.parse(readFileSync(file, 'utf8')).mcpServers).toEqual({
    far: entries.far,
    local: { command: 'sh', args: entries.local.args.toSpliced(3, 2) },
  })
})
