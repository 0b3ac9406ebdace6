// What all profiles share, and agents that the settings name. No real agent runs here.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Secrets } from '../../gateway/settings/secrets.ts'
import { unwrap } from '../../plugins/agents/codex-command.ts'
import { schema } from '../../plugins/agents/settings.ts'
import { Gateway, startGateway } from '../support/gateway.ts'

const moody = (args, more) => ({
  command: process.execPath,
  args: [join(import.meta.dirname, 'moody.mjs'), ...args],
  modes: ['tame', 'plan'],
  ...more,
})

function startWith(custom, env) {
  const config = { readable: [import.meta.dirname], agents: { custom } }
  return startGateway({ config, env: { POSTERN_AGENT: Object.keys(custom)[0], ...env } })
}

test.for(['option', 'older'])(
  'an agent with modes in the %s form is kept to those that ask',
  async (form) => {
    const gateway = await startWith({ moody: moody([form]), mule: moody([form, 'stubborn']) })
    const first = await gateway.newChat()
    expect((await first.ask('mode?')).text).toBe('tame')
    expect(await first.command('/mode')).toMatch(/^1\. tame \(current\)\n2\. plan\n\n/)
    expect((await first.ask('stray')).outcome).toBe('stopped')
    expect(first.notices().join()).toMatch(/may not ask, so it was told to stop/)
    expect((await first.ask('mode?')).text).toBe('tame')

    await gateway.crashAndRestart()
    const chat = gateway.chat(first.id)
    expect((await chat.ask('mode?')).text).toBe('tame')

    await chat.command('/agent mule')
    await chat.send('mode?')
    expect((await chat.openCard('retry')).text).toMatch(/mule may not run.*“tame”.*reports wild/)
    expect(chat.text()).not.toContain('wild')
  },
)

test('each named agent has its own variables, and no other’s', async () => {
  const env = { MOODY_REGION: 'northern', MOODY_API_KEY: 'pasted-with-the-rest' }
  const gateway = await startWith(
    {
      one: moody(['option'], { env, secrets: { MOODY_PIN: 'named-as-secret' } }),
      two: moody(['option'], { label: 'Second', modes: [] }),
    },
    { ANTHROPIC_API_KEY: 'of-another-vendor' },
  )
  const chat = await gateway.newChat()
  expect((await chat.ask('hello')).text).toBe(
    'tame MOODY_API_KEY=pasted-with-the-rest MOODY_PIN=named-as-secret MOODY_REGION=northern',
  )
  expect(await chat.command('/agent second')).toMatch(/handed this chat to Second/)
  expect((await chat.ask('hello')).text).toBe('wild')
  expect(await chat.command('/status')).toMatch(/cannot tell whether Second asks/)
})

test('a named agent’s secrets are masked, even if they are pasted among its other variables', () => {
  const env = { REGION: 'northern', API_KEY: 'pasted-key' }
  const secrets = new Secrets()
  secrets.learn(
    schema,
    schema.parse({ custom: { one: { command: 'x', env, secrets: { PIN: '246810' } } } }),
  )
  expect(secrets.mask('northern pasted-key 246810')).toBe('northern [secret] [secret]')
})

test('/agent says which are ready and what the others lack, and hands a chat to none of those', async () => {
  const env = {
    POSTERN_AGENT: 'demo',
    PATH: `${join(import.meta.dirname, '../../node_modules/.bin')}:/usr/bin:/bin`,
  }
  const gateway = await startWith({ absent: { command: 'no-such-agent' } }, env)
  const chat = await gateway.newChat()
  const list = await chat.command('/agent')
  expect(list).toMatch(
    /codex – .*npm install -g @agentclientprotocol\/codex-acp.* Set OPENAI_API_KEY/,
  )
  expect(list).toMatch(/gemini – Gemini CLI is not set up\. Set GEMINI_API_KEY\./)
  expect(list).toMatch(/absent – .*`no-such-agent` was not found/)
  expect(list).toMatch(/demo \(current\) – .*, ready/)
  expect(
    chat
      .items('reply')
      .at(-1)
      .picks.map(({ command }) => command),
  ).toEqual(['/agent demo'])
  expect(await chat.command('/agent gemini')).toMatch(/Set GEMINI_API_KEY\. This chat stays/)
  expect(await chat.command('/agent')).toContain('demo (current)')
})

test.for([
  [{}, /no agent called "nobody".*kiro, claude, codex, deepseek, gemini, opencode, demo/],
  [{ demo: { command: 'x' } }, /agents\.custom.*demo: expected a name that no other agent has/],
  [{ 'My Agent': { command: 'x' } }, /My Agent: expected a name/],
  [{ mine: { command: 'goose acp' } }, /mine: command: .*arguments go in "args"/],
  [{ mine: { command: 'x', arg: [] } }, /mine: Unrecognized key: "arg"/],
])('it does not start with an unknown agent, or with %j', async ([custom, message]) => {
  const gateway = new Gateway({ config: { agents: { custom } }, env: { POSTERN_AGENT: 'nobody' } })
  await expect(gateway.start()).rejects.toThrow(message)
})

test('a command is taken out of Codex’s wrapper only as a shell would read it', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab $`"\\\'\n!^*é'.split('')), maxLength: 6 })
  const part = fc.oneof(
    text.map((each) => `'${each.replaceAll("'", '')}'`),
    text.map((each) => `"${each.replace(/[$`"\\]/g, '\\$&')}"`),
    fc.constantFrom('ls', 'a/b.c'),
  )
  await fc.assert(
    fc.property(fc.array(part, { minLength: 1, maxLength: 4 }), (parts) => {
      const word = parts.join('')
      const read = execFileSync('sh', ['-c', `printf %s ${word}`], { encoding: 'utf8' })
      expect(unwrap(`/bin/bash -c ${word}`)).toBe(read)
    }),
    { seed: 8 },
  )
  for (const kept of [
    './bash -c ls',
    '/bin/bash -c ls rest',
    "/bin/bash -c 'ls'; rm x",
    '/bin/bash -c "ls',
  ])
    expect(unwrap(kept)).toBe(kept)
})
