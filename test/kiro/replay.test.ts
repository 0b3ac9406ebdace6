// Traffic that others recorded from the real kiro-cli, played to the built gateway.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT, scratch, writeFiles } from '../support/gateway.ts'
import { signInFolder } from '../support/kiro.ts'
import { sharedFolder } from '../support/shared.ts'
import { readRecording } from './recording.ts'
import { decide, kiroChat, promptOf, toolsOf } from './support.ts'

const allow = (chat) => decide(chat, 'go', 'allow')
const near = (amount) => expect.closeTo(amount, 3)

/** Loads the session in a new process, and expects its replay to add nothing. */
async function expectSilentLoad(chat) {
  const seen = () => structuredClone([chat.text(), toolsOf(chat), chat.transcript.credits])
  const before = seen()
  await chat.command('/drop')
  expect(await chat.command('/mode')).toContain('(current)')
  expect(seen()).toEqual(before)
}

const expectations = {
  async 'v2-2.18.1-shell-permission'(chat) {
    expect((await chat.ask('go')).text).toMatch(/^Let me work[^]*\*\*283\*\*\.$/)
    const { card, credits } = await allow(chat)
    expect([card.command, credits]).toEqual(['echo cyril-wire-check-2.18.0', near(0.0558)])
    expect(card.act).toEqual({ capability: 'shell', command: card.command })
    expect(toolsOf(chat)).toMatchObject([{ exitCode: 0, output: 'cyril-wire-check-2.18.0\n' }])
    expect(await chat.command('/model')).toContain('auto (current)')
  },

  async 'v2-2.18.1-subagent'(chat) {
    const { card, text, credits } = await allow(chat)
    expect(card).toMatchObject({
      title: 'Spawning agent crew',
      act: { capability: 'other', name: 'v2 subagent' },
      input: expect.stringMatching(/echoer/),
    })
    expect(text).toMatch(/^The subagent completed/)
    expect(chat.items('text')[0]).toMatchObject({ text: 'done', parent: expect.any(String) })
    expect([credits, chat.transcript.context]).toEqual([near(0.194), near(1.268)])
  },

  async 'v2-2.19.0-stream-error'(chat) {
    const { outcome, reason } = await chat.ask('go')
    expect(outcome).toBe('failed')
    expect(reason).toMatch(/^Kiro reported: Encountered an error.*timed out/)
    expect(chat.notices()).toContain('Kiro: Response timed out - retrying')
  },

  async 'v3-2.11.0-question-then-cancel'(chat) {
    await chat.send('go')
    const card = await chat.openCard('choice')
    expect(card.text).toContain('a new feature or a bugfix?')
    expect(card.choices.map(({ label }) => label)).toEqual([
      'Build a Feature',
      'Fix a Bug',
      'Quick Spec',
    ])
    await chat.send('/stop')
    expect(await chat.turnEnd(1)).toMatchObject({ outcome: 'stopped', credits: near(0.0463) })
    expect([chat.cards()[0].state, toolsOf(chat)]).toEqual(['withdrawn', []])
  },

  async 'v3-2.16.0-edit-write-delete'(chat) {
    const [edit, write, remove] = [await allow(chat), await allow(chat), await allow(chat)]
    const patch = expect.stringContaining(' bravo\n-charlie\n+CHARLIE-EDITED\n delta')
    expect(edit.card.diffs).toEqual([{ path: 'notes.txt', patch }])
    expect(write.card.diffs).toEqual([
      { path: 'fresh.txt', patch: '@@ -1,0 +1,1 @@\n+hello-from-kas' },
    ])
    expect(remove.card).toMatchObject({ title: 'Delete File', paths: ['scratch.txt'] })
    expect([edit, write, remove].map(({ card }) => card.act)).toEqual(
      ['notes.txt', 'fresh.txt', 'scratch.txt'].map((path) => ({
        capability: 'write',
        paths: [path],
      })),
    )
    expect(remove.text).toBe('Done. `scratch.txt` has been deleted.')
    expect(toolsOf(chat)).toMatchObject([
      { kind: 'read', status: 'completed', output: expect.stringMatching(/^<file/) },
      { kind: 'edit', status: 'completed', diffs: edit.card.diffs },
      { kind: 'edit', status: 'completed', diffs: write.card.diffs },
      { kind: 'delete', status: 'completed' },
    ])
  },

  async 'v3-2.16.0-extension-sweep'(chat) {
    expect(await chat.ask('go')).toMatchObject({ text: '4242', credits: near(0.1485) })
    await chat.send('/compact')
    // The recording goes on to run a workflow, whose result starts a turn.
    await chat.until(() => chat.notices().length === 2)
    expect(chat.notices().sort()).toEqual([
      'Kiro began a turn of its own.',
      expect.stringMatching(/^Owner.* compacted the conversation/),
    ])
    expect(chat.transcript.title).toBe('cyril audit sweep')
  },

  async 'v3-2.16.0-list-fork-load'(chat) {
    expect(await chat.ask('go')).toMatchObject({ text: 'ping', credits: near(0.0612) })
    await expectSilentLoad(chat)
  },

  async 'v3-2.18.0-read-shell-write-subagent'(chat) {
    await chat.ask('go')
    expect((await allow(chat)).card.command).toBe("sh -c 'exit 3'")
    expect((await allow(chat)).card.diffs).toMatchObject([{ path: 'summary.txt' }])
    await chat.ask('go')
    expect(chat.text()).toBe('4242\nThe exit code was 3.\nDone.\n4')
    const [, shell, , subagent, response] = toolsOf(chat)
    expect(shell).toMatchObject({ status: 'failed', exitCode: 3 })
    expect([subagent.output, response.parent]).toEqual(['4', subagent.id])
    expect(await chat.command('/model')).toContain('claude-opus-5')
  },

  async 'v3-2.19.1-shell-permission'(chat) {
    expect((await allow(chat)).card.command).toBe('echo hello')
    expect((await allow(chat)).card.command).toMatch(/^for f in .* done$/)
    expect(toolsOf(chat).map(({ output }) => output)).toEqual(['hello\n', ''])
    expect(chat.transcript.credits).toEqual(near(0.2329))
    expect(chat.transcript.context).toBeGreaterThan(0)
  },

  async 'v3-2.19.1-shell-streaming'(chat) {
    await allow(chat)
    const live = chat.events.filter(({ type }) => type === 'tool_output').map(({ text }) => text)
    expect(live.join('')).toMatch(/^tick 1[^]*done\n$/)
    expect(toolsOf(chat)).toMatchObject([{ status: 'completed', output: live.join('') }])
  },

  async 'v3-2.32.0-steering'(chat) {
    await chat.send('go')
    await chat.answer(await chat.openCard(), 'allow')
    // The recording stops short of the marker's second character, so that bracket is only text.
    expect((await chat.ask('and pineapple')).text).toMatch(/first-done\. pineapple\n\n\[$/)
    expect(promptOf(chat, 'and pineapple').state).toBe('joined')
    expect(toolsOf(chat)).toMatchObject([{ output: 'first-done\n' }])
  },

  async 'v3-2.34.0-mcp-tool-and-replay'(chat) {
    const { card, text } = await allow(chat)
    expect(card.title).toBe('@probe-a/probe_a_echo')
    expect(card.act).toEqual({ capability: 'mcp', server: 'probe-a', tool: 'probe_a_echo' })
    expect(JSON.parse(card.input).arguments).toEqual({ text: 'one' })
    expect([text, toolsOf(chat)[0].output]).toEqual(['A-ECHO:one', 'A-ECHO:one'])
    await expectSilentLoad(chat)
  },

  async 'v3-3.4.0-shell-permission'(chat) {
    const { card, text } = await allow(chat)
    expect([card.title, card.command, text]).toEqual([
      'Run a command',
      'echo afm-probe',
      'afm-probe',
    ])
    expect(card.act).toEqual({ capability: 'shell', command: 'echo afm-probe' })
    expect(toolsOf(chat)).toMatchObject([{ exitCode: 0, output: 'afm-probe\n' }])
  },

  async 'v3-3.4.0-signed-out'(chat) {
    await chat.send('go')
    expect((await chat.openCard('retry')).text).toMatch(/^Kiro is signed out\./)
  },

  async 'v3-kas0.66.104-token-unanswered'(chat) {
    await chat.send('go')
    expect((await chat.openCard('retry')).text).toMatch(/Sign in to Kiro.*\/login/)
    expect(promptOf(chat, 'go')).toBeDefined()
  },
}

test('every recording has expectations', (context) => {
  const names = readdirSync(sharedFolder('kiro-wire', context)).filter((name) =>
    name.endsWith('.jsonl'),
  )
  expect(names.sort()).toEqual(
    Object.keys(expectations)
      .map((name) => `${name}.jsonl`)
      .sort(),
  )
})

test.for(Object.keys(expectations))('%s', async (name, context) => {
  const replies = readRecording(join(sharedFolder('kiro-wire', context), `${name}.jsonl`))
  const userHome = scratch()
  writeFiles(signInFolder(userHome), { 'replies.json': JSON.stringify(replies) })
  const env = {
    POSTERN_KIRO_BIN: join(ROOT, 'test/stand-ins/kiro/player.js'),
    POSTERN_KIRO_ENGINE: name.slice(0, 2),
  }
  const files = { 'notes.txt': 'alpha\nbravo\ncharlie\ndelta\necho\n' }
  const { chat } = await kiroChat({ userHome, env, files })
  await expectations[name](chat)
  expect(chat.items('notice').filter(({ level }) => level !== 'info')).toEqual([])
})
