// Policy, late answers and usage as a chat with Kiro meets them.
import { expect, test } from 'vitest'
import { writeFiles } from '../support/gateway.ts'
import { decide, kiroChat, toolsOf } from './support.ts'

const files = { 'a.txt': 'one\n', '.env': 'KEY=hush\n' }
const NO_READS = '@id("no-reads") forbid (principal, action == Action::"read", resource);'

test.for(['auto', 'none'])('policy decides what v3 would do unasked: %s', async (confine) => {
  const { gateway, chat } = await kiroChat({ files, env: { POSTERN_CONFINE: confine } })
  await chat.ask('subagent read a.txt')
  expect([chat.cards(), toolsOf(chat).at(-1).output]).toEqual([[], 'one\n'])

  for (const prompt of ['read .env', 'subagent read .env', 'run pwd']) {
    await decide(chat, prompt, 'deny')
  }
  expect(JSON.stringify(chat.events)).not.toContain('hush')
  expect(await chat.command('/status')).not.toMatch(/cannot be enforced/)
  expect((await gateway.cli('doctor')).stdout).toContain('It asks before every call.')

  writeFiles(gateway.state, { 'policy.cedar': NO_READS })
  expect((await chat.ask('read a.txt')).text).toMatch(/^Denied/)
  expect(chat.notices().at(-1)).toMatch(/^Denied: a\.txt\n.*no-reads/)
})

test.for([
  ['v3', /did not take Postern’s ask rules.*cannot be enforced: .*no-reads/],
  ['v2', /v2 engine takes no ask rules.*cannot be enforced: .*no-reads/],
])('status and doctor name the rules that %s is not held to', async ([engine, gap]) => {
  const { gateway, chat } = await kiroChat({ engine, files, knobs: { ignoresRules: true } })
  writeFiles(gateway.state, { 'policy.cedar': NO_READS })
  await chat.ask('read a.txt')
  expect(toolsOf(chat).at(-1).output).toBe('one\n')
  expect(await chat.command('/status')).toMatch(gap)
  expect((await gateway.cli('doctor')).stdout).toMatch(gap)
})

test.for([
  ['v3', 'run echo ran >>log.txt'],
  ['v3', 'write log.txt ran'],
  ['v2', 'run echo ran >>log.txt'],
])('a late Allow grants that exact call once on %s: %s', async ([engine, call]) => {
  const { gateway, chat: before, got } = await kiroChat({ engine })
  await before.send(call)
  const card = await before.openCard()
  await gateway.crashAndRestart()

  const chat = gateway.chat(before.id)
  expect((await chat.openCard()).id).toBe(card.id)
  expect(await chat.file('log.txt')).toBeUndefined()
  await chat.answer(card, 'allow')
  await chat.turnEnd(2)
  expect([await chat.file('log.txt'), chat.cards().length]).toEqual(['ran\n', 1])
  expect([got('session/new').length, got('session/load').length]).toEqual([1, 1])
  const { text } = got('session/prompt').at(-1).params.prompt.at(-1)
  expect(text).toContain(card.command ?? card.diffs[0].patch)

  await decide(chat, call, 'deny')
  expect(await chat.file('log.txt')).toBe('ran\n')
})

test.for([
  ['the same call again', 'run echo one >>log.txt\nrun echo one >>log.txt', 'one', 'one\n'],
  ['another call', 'run echo two >>log.txt', 'two', undefined],
])('after a late Allow, %s gets a card', async ([, afterAllow, word, logged]) => {
  const { gateway, chat: before } = await kiroChat({ knobs: { afterAllow } })
  await before.send('run echo one >>log.txt')
  const card = await before.openCard()
  await gateway.stop()
  const chat = (await gateway.start()).chat(before.id)
  await chat.answer(card, 'allow')
  expect((await chat.openCard()).command).toBe(`echo ${word} >>log.txt`)
  expect(await chat.file('log.txt')).toBe(logged)
})

test.for([
  ['v3', /Account: KIRO PRO, resets 2027-02-01\nCredits: 120.5 of 1,?000/],
  ['v2', /tells of no quota/],
])('/usage shows credits, context and what %s tells of the quota', async ([engine, quota]) => {
  const { chat } = await kiroChat({ engine })
  expect(await chat.command('/usage')).toMatch(quota)
  await chat.ask('say one')
  await chat.ask('say two')
  const usage = await chat.command('/usage')
  expect(usage).toMatch(/chat: 0.50? credits[^]*Context: 4% used/i)
  expect(usage).toMatch(quota)
})
