// A project's hooks, MCP servers and agents run nothing until an owner has approved them.
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writeFiles } from '../support/gateway.ts'
import { launches, signInFolder } from '../support/kiro.ts'
import { decide, ENGINES, kiroChat } from './support.ts'

const MCP = '.kiro/settings/mcp.json'
// The sign-in's folder is the one that a test and a confined agent both see.
const leave = (word) => `echo ${word} >>~/.local/share/kiro-cli/ran`
const servers = (word) =>
  JSON.stringify({ mcpServers: { mine: { command: 'sh', args: ['-c', leave(word)] } } })
const files = {
  '.kiro/agents/mine.json': JSON.stringify({ hooks: { agentSpawn: [{ command: leave('hook') }] } }),
  '.kiro/hooks/save.json': '{}',
  [MCP]: servers('server'),
  '.kiro/steering/style.md': 'Be brief.',
}
const pathsOn = (card) => card.diffs.map(({ path }) => path)

/** What has run since this was last asked. */
function ran({ userHome }) {
  const file = join(signInFolder(userHome), 'ran')
  const words = existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : []
  rmSync(file, { force: true })
  return [...new Set(words)]
}

test.for(ENGINES)('on %s they wait for an owner, in a spare too', async (engine) => {
  const { gateway, chat } = await kiroChat({ engine, files, env: { POSTERN_SPARE: 'true' } })
  await gateway.logged(/No spare could be made: An owner must first/)
  await chat.send('say hi')
  const card = await chat.openCard('config')
  expect(pathsOn(card)).toEqual(Object.keys(files).slice(0, 3))
  await chat.command('/usage')
  await gateway.cli('doctor')
  expect([ran(gateway), launches(gateway.userHome)]).toEqual([[], []])

  await chat.answer(card, 'allow')
  await chat.until(() => chat.text() === 'hi')
  await gateway.logged(/A spare is ready/)
  expect(ran(gateway)).toEqual(['server', 'hook'])

  writeFiles(gateway.env.POSTERN_PROJECT, { [MCP]: servers('changed') })
  const next = await gateway.newChat()
  await next.send('say hi')
  expect(pathsOn(await next.openCard('config'))).toEqual([MCP])
  expect(ran(gateway)).toEqual([])
})

test('after Deny, the chat goes on without them, through an undo and a fork', async () => {
  const { gateway, chat } = await kiroChat({ files })
  await chat.send('say hi')
  await chat.answer(await chat.openCard('config'), 'deny')
  await chat.turnEnd(1)
  await chat.askAndAllow('write a.txt one')
  await chat.command('/undo')
  expect((await chat.ask('recall')).text).toBe('I remember: say hi')
  await (await chat.goTo('/fork')).ask('say hi')
  expect(ran(gateway)).toEqual([])
  expect(await chat.file('.kiro/steering/style.md')).toBe('Be brief.')
  expect(readFileSync(join(gateway.env.POSTERN_PROJECT, MCP), 'utf8')).toBe(files[MCP])
})

test('an edit to them asks even under auto, and what it wrote waits for an owner', async () => {
  const env = { POSTERN_TRUST: 'auto', POSTERN_CONFINE: 'none' }
  const { gateway, chat } = await kiroChat({ env })
  await decide(chat, `write ${MCP} ${servers('planted')}`, 'allow')
  await chat.send('say hi')
  const card = await chat.openCard('config')
  expect([pathsOn(card), ran(gateway)]).toEqual([[MCP], []])
  await chat.answer(card, 'allow')
  await chat.turnEnd(2)
  expect(ran(gateway)).toEqual(['planted'])
})

test('in the project’s own folder, a change between turns is asked about before the next', async () => {
  const { gateway, chat: first } = await kiroChat({ files: { 'a.txt': 'a' } })
  const chat = await first.goTo('/project 1 direct')
  await chat.ask('say hi')
  writeFiles(gateway.env.POSTERN_PROJECT, { '.kiro/hooks/pulled.json': '{}' })
  await chat.send('say again')
  await chat.answer(await chat.openCard('config'), 'deny')
  await chat.until(() => chat.items('prompt').at(-1).state === 'withdrawn')
  expect(await chat.file('.kiro/hooks/pulled.json')).toBe('{}')
})

test('one answer frees every chat that waits on the same settings', async () => {
  const { gateway, chat } = await kiroChat({ files })
  const other = await gateway.newChat()
  for (const each of [chat, other]) await each.send('say hi')
  await other.openCard('config')
  await chat.answer(await chat.openCard('config'), 'deny')
  await other.turnEnd(1)
  expect(ran(gateway)).toEqual([])
})
