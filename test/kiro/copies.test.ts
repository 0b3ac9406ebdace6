// Copies of a conversation, for /undo and /fork, and the account's usage.
import { expect, test } from 'vitest'
import { readQuota } from '../../plugins/kiro/v3/quota.ts'
import { directAgent, directWorkspace, startKiro } from './direct.ts'
import { recordedResult } from './recording.ts'

/** A session of three turns, whose process has gone. */
async function conversation(workspace) {
  const kiro = await startKiro(workspace)
  const id = await kiro.open()
  const prompts = []
  for (const texts of [['a note', 'say one'], ['say two'], [`say ${workspace.folder}/a.txt`]]) {
    prompts.push((await kiro.prompt(...texts)).id)
  }
  await kiro.stop()
  return { id, prompts }
}

async function recall(kiro, id) {
  await kiro.open(id)
  return (await kiro.prompt('recall')).text
}

test('a rewind ends just before its prompt, can be rewound again, and leaves the original', async () => {
  const workspace = directWorkspace()
  const { id, prompts } = await conversation(workspace)
  const first = await startKiro(workspace)
  const copy = await first.dialect.rewind(id, prompts[2])
  expect(first.updates).toEqual([])
  expect(await recall(first, copy)).toBe('I remember: a note | say one | say two')
  expect(first.dialect.gaps()).toEqual([])

  const second = await startKiro(workspace)
  const again = await second.dialect.rewind(copy, prompts[1])
  expect(await recall(second, again)).toBe('I remember: a note | say one')
  expect(await recall(await startKiro(workspace), id)).toMatch(/say two \| say \/.*a\.txt$/)
})

test('a rewind fails where there is nothing to keep, or the copy ends elsewhere', async () => {
  const workspace = directWorkspace({ knobs: { forksWhole: true } })
  const { id, prompts } = await conversation(workspace)
  const kiro = await startKiro(workspace)
  await expect(kiro.dialect.rewind('sess_none', prompts[1])).rejects.toThrow(/not found/)
  await expect(kiro.dialect.rewind(id, prompts[0])).rejects.toThrow(/nothing from before/)
  await expect(kiro.dialect.rewind(id, 'unknown')).rejects.toThrow(/nothing from before/)
  const copy = await kiro.dialect.rewind(id, prompts[1])
  await expect(kiro.open(copy)).rejects.toThrow(/ends at another message/)
})

test('a session is carried to another workspace, whose paths it then remembers', async () => {
  const from = directWorkspace({ name: 'my [old] pro.ject*$ "ü"' })
  const to = directWorkspace({ name: 'R&D \\1' })
  const { id } = await conversation(from)
  const carry = (sessionId) => directAgent(from).carry(from, to, sessionId)
  expect(await carry('sess_none')).toBe(false)
  expect(await carry(`../${id}`)).toBe(false)
  expect(await carry(id)).toBe(true)
  const remembered = ({ folder }) => `I remember: a note | say one | say two | say ${folder}/a.txt`
  expect(await recall(await startKiro(to), id)).toBe(remembered(to))
  expect(await recall(await startKiro(from), id)).toBe(remembered(from))
})

test('the quota needs no session, and a failure gives Kiro’s reason', async () => {
  const { dialect } = await startKiro(directWorkspace())
  expect((await dialect.quota()).meters[0]).toEqual({ name: 'Credits', used: 120.5, limit: 1000 })
  const expired = await startKiro(directWorkspace({ knobs: { expired: true } }))
  await expect(expired.dialect.quota()).rejects.toThrow(/Kiro reported: .*Authentication failed/)
})

test('a recorded quota', async (context) => {
  const result = recordedResult('_kiro/account/getUsage', context)
  expect(await readQuota({ request: async () => result })).toEqual({
    plan: 'KIRO PRO+',
    resets: '2026-08-01',
    meters: [
      { name: 'Credits', used: 0, limit: 2000 },
      { name: 'Welcome bonus', used: 79.35, limit: 500, bonus: true },
    ],
  })
})
